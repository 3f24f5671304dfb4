package smt

import (
	"cmp"
	"context"

	"github.com/oath/oath/smt/internal/model"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
)

// probeRlimit is the budget of one probe.
const probeRlimit = 50_000

// Probe looks for an input on which the property is false or faults. Without one
// the verdict is Open, or Aborted.
//
// Under quantified axioms a solver seldom finds a model, so a probe has none:
// recursion is unrolled a few times instead. It asks first for inputs that need
// no more than that, and last for any, with the deeper calls left unknown.
func (g *Goal) Probe(ctx context.Context) (Result, error) {
	var none Result
	for _, u := range []unrolling{{2, true}, {5, true}, {1, false}} {
		r, _, err := g.probe(ctx, u, probeRlimit)
		if err != nil || r.Witness != nil {
			return r, err
		}
		if r.verdict == Aborted || r.Stopped && none.verdict == Open {
			none = r
		}
	}
	return none, nil
}

// ProbeDeep is Probe for inputs that need ever more recursion, for as long as the
// solver can rule out those that need less. That finds the numbers which testing
// would never hit on.
func (g *Goal) ProbeDeep(ctx context.Context, rlimit uint64) (r Result, err error) {
	for depth, more := 2, true; more && depth <= 32; depth *= 2 {
		r, more, err = g.probe(ctx, unrolling{depth, true}, rlimit)
	}
	return r, err
}

type unrolling struct {
	depth   int
	shallow bool // whether to ask only for inputs that need no more
}

// probe also reports whether a deeper unrolling could find what this has ruled out.
func (g *Goal) probe(ctx context.Context, u unrolling, rlimit uint64) (r Result, deeper bool, err error) {
	b := g.unrolled(ctx, u.depth)
	binders, run, err := b.RunOnConstants(g.prop)
	var script string
	if err == nil {
		query := smtlib.Query{Goal: smtlib.And(run.Returns, run.Value), Model: true}
		if u.shallow {
			query.Assume = run.Shallow
		}
		script, err = b.Script(query)
	}
	if smtlib.IsUnsupported(err) {
		return r, false, nil
	} else if err != nil {
		r, err = failure(err)
		return r, false, err
	}
	a := attempt{Goal: g}
	j := a.ask(ctx, Bounded(script, rlimit))
	r.Stopped = a.stopped
	if a.invalid != "" {
		r.verdict, r.Detail = Aborted, a.invalid
	}
	if j.Finding == Sat {
		var w *Witness
		w, err = g.runner.confirmModel(ctx, g.ref, model.Read(j.Model), binders)
		if w != nil {
			return w.result(), false, nil
		}
	}
	return r, j.Finding == Unsat && len(run.Shallow) > 0, cmp.Or(ctx.Err(), err)
}

func (g *Goal) unrolled(ctx context.Context, depth int) *smtlib.Build {
	return smtlib.NewUnrolled(g.ledger.Program(ctx, g.solver, g.namer(nil, nil).Names, nil), depth)
}
