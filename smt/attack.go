package smt

import (
	"context"
	"strings"

	"github.com/oath/oath/smt/internal/smtlib"
)

// An attack runs a schedule of strategies on one problem.
type attack struct {
	*asker
	runner *runner

	fault    *Witness // an input on which evaluation faults
	invalid  string   // the cause of the first attempt that was not valid
	overran  string   // the reason, if some attempt was stopped at its allowance
	stuck    *Case
	progress int // obligations discharged before stuck
}

// run returns the result of the first step that settles the problem. A fault
// does not: §7 may still prove the property wherever evaluation returns.
func (a *attack) run(ctx context.Context, p *problem, steps []step) (Result, error) {
	for _, s := range steps {
		r, err := a.try(ctx, p, s)
		switch {
		case smtlib.IsUnsupported(err) && s.Kind == Direct:
			return Result{}, err
		case smtlib.IsUnsupported(err):
		case err != nil || r.verdict != Open:
			return r, err
		}
	}
	switch {
	case a.fault != nil:
		return a.fault.result(), nil
	case a.invalid != "":
		return Result{verdict: Aborted, Detail: a.invalid}, nil
	}
	return Result{Stuck: a.stuck, Detail: a.overran}, nil
}

// try stops at the first obligation that is not unsat.
func (a *attack) try(ctx context.Context, p *problem, s step) (Result, error) {
	p, obligations, err := p.obligations(s.Strategy)
	if err != nil {
		return Result{}, err
	}
	var replies []reply
	for i, o := range obligations {
		script, err := p.build.Script(o.query)
		if err != nil {
			return Result{}, err
		}
		r := a.ask(ctx, s.attempt(script))
		if r.Finding == Unsat {
			replies = append(replies, r)
			continue
		}
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		if r.Finding == Invalid && a.invalid == "" {
			a.invalid = r.Reason
		}
		if r.overran {
			a.overran = r.Reason
		}
		if a.stuck == nil || i > a.progress {
			a.stuck, a.progress = &o.Case, i
		}
		if r.Finding == Sat {
			return a.examine(ctx, p, o, s.attempt(script), r)
		}
		return Result{}, nil
	}
	return proven(p.proof(s), replies), nil
}

// examine runs the property on the model of an obligation that was sat.
func (a *attack) examine(ctx context.Context, p *problem, o obligation, asked Attempt, r reply) (Result, error) {
	if !strings.HasSuffix(asked.Script, smtlib.GetModel) {
		r = a.ask(ctx, Attempt{asked.Script + smtlib.GetModel, r.rlimit, asked.Allowance})
	}
	model := smtlib.ReadModel(r.Model)
	w, err := a.runner.confirmModel(ctx, p.ref, model, o.point)
	switch {
	case err != nil:
		return Result{}, err
	case w != nil && w.Fault == nil:
		return w.result(), nil
	case w != nil && a.fault == nil:
		a.fault = w
	case w == nil && model.Irrational != "" && p.mode == smtlib.Sound && p.build.Exact():
		return Result{verdict: RealWitness, Detail: "false over the reals, at the irrational " + model.Irrational}, nil
	}
	return Result{}, nil
}
