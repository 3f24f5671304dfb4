package smt

import (
	"context"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/smtlib"
)

// probeRlimit is the budget of one probe.
const probeRlimit = 50_000

// probe looks for an input on which a property is false or faults. Without
// one the result is Open, or Aborted.
//
// Under quantified axioms a solver seldom finds a model, so a probe has none:
// recursion is unrolled a few times instead. It asks first for inputs that need
// no more than that, and last for any, with the deeper calls left unknown.
func (s *search) probe(ctx context.Context, goal int) (Result, error) {
	var none Result
	for _, try := range []struct {
		depth   int
		shallow bool
	}{{2, true}, {5, true}, {1, false}} {
		script, binders, err := probeScript(smtlib.NewUnrolled(s.env, try.depth), s.ref(goal), s.def.Props[goal], try.shallow)
		if smtlib.IsUnsupported(err) {
			continue
		} else if err != nil {
			return Result{}, err
		}
		switch r := s.asker.ask(ctx, Bounded(script, probeRlimit)); r.Finding {
		case Invalid:
			none = Result{verdict: Aborted, Detail: r.Reason}
		case Sat:
			w, err := s.runner.confirmModel(ctx, s.ref(goal), smtlib.ReadModel(r.Model), binders)
			if err != nil {
				return Result{}, err
			} else if w != nil {
				return w.result(), nil
			}
		}
	}
	return none, ctx.Err()
}

// probeMeetsHazard reports whether a probe would see a way for goal to fault. It
// looks inside lambdas, where no proof of §7 can.
func (s *search) probeMeetsHazard(goal int) bool {
	_, run, err := runOnConstants(smtlib.NewUnrolled(s.env, 2), s.ref(goal), s.def.Props[goal])
	return err == nil && len(run.Hazards) > 0
}

func probeScript(b *smtlib.Build, goal o1.PropRef, prop o1.Prop, shallow bool) (string, []*smtlib.Expr, error) {
	binders, run, err := runOnConstants(b, goal, prop)
	if err != nil {
		return "", nil, err
	}
	query := smtlib.Query{Goal: smtlib.And(run.Returns, run.Value), Model: true}
	if shallow {
		query.Assume = run.Shallow
	}
	script, err := b.Script(query)
	return script, binders, err
}

// runOnConstants declares a property's binders and translates its evaluation.
func runOnConstants(b *smtlib.Build, goal o1.PropRef, prop o1.Prop) ([]*smtlib.Expr, smtlib.Run, error) {
	sorts, err := b.Sorts(prop.Binders)
	if err != nil {
		return nil, smtlib.Run{}, err
	}
	binders := smtlib.Symbols("b", sorts)
	b.Declare(binders...)
	run, err := b.Run(goal, binders)
	return binders, run, err
}
