package tactic

import (
	"context"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/model"
	"github.com/oath/oath/smt/theorem"
)

// Refute is the part of [Search] that needs no solver: it only tests. The verdict
// is Refuted or Faults if that finds an input.
func Refute(ctx context.Context, env o1.Env, goal o1.PropRef, effort smt.Effort) (Result, error) {
	r, err := newRun(ctx, env, theorem.NewLedger(), goal, effort)
	if err != nil {
		return untranslated(err)
	}
	return guard(ctx, r.byTesting(r.budget.refutation))
}

// confirm has the evaluator run the property on each of some inputs, until it fails.
func (r *run) confirm(ctx context.Context, candidates ...[]o1.Term) (Result, error) {
	for _, inputs := range candidates {
		if witness, err := smt.Confirm(ctx, r.env, r.goal, inputs); witness != nil || err != nil {
			return Result{Result: smt.Result{Witness: witness}}, err
		}
	}
	return Result{}, nil
}

// byTesting returns the stage that tries inputs for a number of steps.
func (r *run) byTesting(steps int64) func(context.Context) (Result, error) {
	return func(ctx context.Context) (Result, error) {
		in := r.machine.Refute(r.claim, steps)
		if in == nil {
			return Result{}, nil
		}
		return r.confirm(ctx, r.machine.Literals(r.claim, in))
	}
}

// byUnrolling asks the solver for an input on which recursion is shallow, and then deeper.
func (r *run) byUnrolling(ctx context.Context) (Result, error) {
	found, err := r.spec.ProbeDeep(ctx, r.budget.rlimit)
	r.stopped = r.stopped || found.Stopped
	if found.Verdict() == smt.Aborted {
		r.aborted = found.Detail
	}
	return Result{Result: smt.Result{Witness: found.Witness}}, err
}

// byRelaxation looks for a counterexample to a polynomial goal near a point
// where it is false over the reals.
func (r *run) byRelaxation(ctx context.Context) (Result, error) {
	relaxation := model.Relax(r.w, r.claim)
	if relaxation == nil {
		return Result{}, nil
	}
	var points [][]o1.Term
	points, r.realWitness = relaxation.Round(r.ask(ctx, relaxation.Script).Model)
	return r.confirm(ctx, points...)
}
