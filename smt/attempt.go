package smt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/model"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/strategy"
	"github.com/oath/oath/smt/theorem"
)

// An outcome is a proof that has yet to be checked, or else a Result.
type outcome struct {
	Result
	proof *theorem.Proof
	names map[o1.ID][]string
}

// An attempt runs a schedule of strategies on one problem.
type attempt struct {
	*Goal
	namer   *propose.Namer
	library []theorem.Citation

	fault    *Witness // an input on which evaluation faults
	invalid  string   // the cause of the first answer that was not valid
	stopped  bool     // whether a clock decided some answer
	stuck    *Case
	progress int // obligations discharged before stuck
}

// attempt returns the outcome of the first step that settles the goal. A fault
// does not: §7 may still prove the property wherever evaluation returns. In the
// mode Faults, given is the theorem that the goal has already.
func (g *Goal) attempt(ctx context.Context, mode smtlib.Mode, given *theorem.Theorem, library []theorem.Citation, plan schedule) (outcome, error) {
	a := &attempt{Goal: g, namer: g.namer(given, library), library: library}
	p, err := g.problem(g.ledger.Program(ctx, g.solver, a.namer.Names, given), mode, library)
	var found outcome
	if err == nil {
		found, err = a.run(ctx, p, plan(p))
	}
	if err != nil {
		found.Result, err = failure(err)
	}
	return found, err
}

// problem translates the goal under a library.
func (g *Goal) problem(program smtlib.Program, mode smtlib.Mode, library []theorem.Citation) (*strategy.Problem, error) {
	goal := strategy.Goal{Program: program, Mode: mode, Prop: g.prop, Along: g.owner}
	for _, cited := range library {
		stated, err := g.ledger.Claims().Claim(cited.Claim)
		if err != nil {
			return nil, err
		}
		goal.Library = append(goal.Library, strategy.Lemma{Prop: stated.AtInt(), Admitted: !cited.Unused})
	}
	return strategy.New(goal)
}

func (a *attempt) run(ctx context.Context, p *strategy.Problem, steps []step) (outcome, error) {
	for _, s := range steps {
		found, err := a.try(ctx, p, s)
		switch {
		case smtlib.IsUnsupported(err) && s.Kind != Direct, errors.Is(err, strategy.ErrInapplicable):
		case err != nil || found.proof != nil || found.verdict != Open:
			return found, err
		}
	}
	r := Result{Stuck: a.stuck}
	switch {
	case a.fault != nil:
		r = a.fault.result()
	case a.invalid != "":
		r = Result{verdict: Aborted, Detail: a.invalid}
	case a.stopped:
		r.Detail = ErrOverran.Error()
	}
	r.Stopped = a.stopped
	return outcome{Result: r}, nil
}

// try stops at the first obligation that is not unsat.
func (a *attempt) try(ctx context.Context, p *strategy.Problem, s step) (found outcome, err error) {
	p, obligations, err := p.Obligations(s.Strategy)
	if err != nil {
		return found, err
	}
	for i, o := range obligations {
		script, err := p.Script(o)
		if err != nil {
			return found, err
		}
		j := a.ask(ctx, s.attempt(script))
		if j.Finding == Unsat {
			continue
		}
		if a.stuck == nil || i > a.progress {
			a.stuck, a.progress = &o.Case, i
		}
		if j.Finding == Sat {
			found.Result, err = a.examine(ctx, p, o, s.attempt(script), j.Model)
		}
		return found, cmp.Or(ctx.Err(), err)
	}
	return outcome{proof: a.proof(p, s), names: a.namer.Used}, nil
}

// ask notes the attempts that decide nothing. An unsat that the next run may not
// reach is one of those, as its certificate would fail now and then.
func (a *attempt) ask(ctx context.Context, asked Attempt) Judgement {
	answer, err := a.solver.Solve(ctx, asked)
	j := Judge(asked, answer)
	if err == nil && j.Finding == Unsat && answer.Unrepeatable {
		err = ErrOverran
	}
	if err != nil {
		j = Judgement{Reason: err.Error()}
	}
	stopped := errors.Is(err, ErrOverran)
	a.stopped = a.stopped || stopped
	if j.Finding == Invalid && a.invalid == "" && !(stopped && asked.Allowance > 0) {
		a.invalid = j.Reason
	}
	return j
}

// proof describes a step on p, with the lemmas that left a trace in its scripts.
func (a *attempt) proof(p *strategy.Problem, s step) *theorem.Proof {
	proof := &theorem.Proof{Strategy: s.Strategy, Rlimit: s.rlimit}
	if s.Kind == Recursion {
		proof.Along = a.owner
		a.namer.Names(a.owner)
	}
	for _, i := range p.Traced {
		cited := a.namer.Cite(a.library[i].Claim)
		_, asserted := slices.BinarySearch(p.Asserted, i)
		cited.Unused = !asserted || s.Kind == LemmaFree
		cited.Hinted = a.library[i].Hinted && !cited.Unused
		proof.Lemmas = append(proof.Lemmas, cited)
	}
	return proof
}

// examine runs the property on the model of an obligation that was sat.
func (a *attempt) examine(ctx context.Context, p *strategy.Problem, o strategy.Obligation, asked Attempt, reply string) (Result, error) {
	if !strings.HasSuffix(asked.Script, smtlib.GetModel) {
		asked.Script += smtlib.GetModel
		if answer, err := a.solver.Solve(ctx, asked); err == nil {
			reply = Judge(asked, answer).Model
		}
	}
	m := model.Read(reply)
	w, err := a.runner.confirmModel(ctx, a.ref, m, o.Point)
	switch {
	case err != nil:
		return Result{}, err
	case w != nil && w.Fault == nil:
		return w.result(), nil
	case w != nil && a.fault == nil:
		a.fault = w
	case w == nil && m.Irrational != "" && p.Mode == smtlib.Sound && p.Build.Exact():
		return Result{verdict: RealWitness, Detail: "false over the reals, at the irrational " + m.Irrational}, nil
	}
	return Result{}, nil
}
