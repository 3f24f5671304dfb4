package tactic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic/internal/check"
	"github.com/oath/oath/smt/tactic/internal/logic"
	"github.com/oath/oath/smt/tactic/internal/search"
	"github.com/oath/oath/smt/tactic/internal/trial"
	"github.com/oath/oath/smt/tactic/internal/work"
)

// A budget is the work that one effort allows.
type budget struct {
	proof, refutation int64  // steps of the search and of testing
	rlimit            uint64 // for each question that the search puts to the solver
	questions         int    // of those, how many may fail
}

var budgets = map[smt.Effort]budget{
	smt.Quick:  {proof: 8e6, refutation: 1.5e6, rlimit: 50_000, questions: 3},
	smt.Normal: {proof: 25e6, refutation: 12e6, rlimit: 250_000, questions: 8},
	smt.Full:   {proof: 1200e6, refutation: 600e6, rlimit: 4_000_000, questions: 30},
}

// A run is the work on one property.
type run struct {
	env    o1.Env
	solver smt.Solver
	goal   o1.PropRef
	budget budget

	w       *logic.World
	claim   logic.Claim
	meter   *work.Meter
	machine *trial.Machine
	prover  *search.Prover

	realWitness string
	aborted     string // why some attempt was not valid
	err         error  // from the solver, if there is none
}

func newRun(ctx context.Context, env o1.Env, goal o1.PropRef, effort smt.Effort) (r *run, err error) {
	r = &run{env: env, goal: goal, budget: budgets[effort], w: logic.New(env)}
	if r.claim, err = r.w.Property(goal); err != nil {
		return nil, err
	}
	// Each stage has its own limit. This one only bounds what they overshoot by.
	r.meter = work.New(ctx, 2*r.budget.proof+10*r.budget.refutation)
	r.machine = trial.NewMachine(r.w, r.meter, r.claim.Body)
	return r, nil
}

// untranslated is the outcome for a property whose translation failed.
func untranslated(err error) (Result, error) {
	if unsupported, ok := errors.AsType[*logic.UnsupportedError](err); ok {
		return failed(smt.Unsupported, unsupported.What), nil
	}
	return Result{}, err
}

// Prove tries to prove or refute a property. It may assume those that env
// records as proven, and trusts nothing else in the metadata. It records nothing.
//
// The verdict is Proven, Refuted or Faults if the property is decided. Otherwise
// it is RealWitness, Unsupported, Aborted if the solver was disturbed, or Open.
func Prove(ctx context.Context, env o1.Env, solver smt.Solver, goal o1.PropRef, effort smt.Effort) (Result, error) {
	r, err := newRun(ctx, env, goal, effort)
	if err != nil {
		return untranslated(err)
	}
	r.solver = solver
	known, err := smt.Lemmas(env, goal)
	if err != nil {
		return Result{}, err
	}
	r.prover = search.New(r.w, r.meter, r.claim.Body, known, func(script string) bool {
		return r.ask(ctx, script).Finding == smt.Unsat
	})

	// Cheap tries of each kind come before the long ones.
	for _, stage := range []func(context.Context) (Result, error){
		r.byTesting(r.budget.refutation / 30),
		r.byRelaxation,
		r.bySearch(r.budget.proof * 2 / 5),
		r.byUnrolling,
		r.byTesting(r.budget.refutation),
		r.bySearch(r.budget.proof * 3 / 5),
	} {
		result, err := guard(ctx, stage)
		if err = errors.Join(err, r.err); err != nil || result.Verdict() != smt.Open {
			return result, err
		}
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
	}
	switch {
	case r.aborted != "":
		return failed(smt.Aborted, r.aborted), nil
	case r.realWitness != "":
		return failed(smt.RealWitness, r.realWitness), nil
	}
	return Result{}, nil
}

// guard runs a stage. The search is a large body of heuristics that nothing
// trusts, so a fault in it is reported on its one goal and ends no program.
func guard(ctx context.Context, stage func(context.Context) (Result, error)) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			result, err = failed(smt.Aborted, fmt.Sprint("internal error in the extended tier: ", cause)), nil
		}
	}()
	return stage(ctx)
}

// bySearch returns the stage that searches on for a number of steps. A proof
// counts only as [Replay] reads it back.
func (r *run) bySearch(steps int64) func(context.Context) (Result, error) {
	return func(ctx context.Context) (Result, error) {
		proof := r.prover.Prove(steps)
		if proof == nil || ctx.Err() != nil {
			return Result{}, nil
		}
		tree, err := json.Marshal(check.Encode(proof))
		if err != nil {
			return Result{}, err
		}
		result, err := Replay(ctx, r.env, r.solver, r.goal, tree)
		if _, limit := errors.AsType[*o1.LimitError](err); limit || errors.Is(err, smt.ErrBadCertificate) {
			return Result{}, nil // the search went wrong, which decides nothing
		}
		return result, err
	}
}

// ask puts one of the search's questions to the solver, unless too many have
// gone unanswered.
func (r *run) ask(ctx context.Context, script string) smt.Judgement {
	if r.budget.questions <= 0 || r.err != nil {
		return smt.Judgement{}
	}
	attempt := smt.Attempt{Script: script, Rlimit: r.budget.rlimit}
	answer, err := r.solver.Solve(ctx, attempt)
	judgement := smt.Judge(attempt, answer)
	switch {
	case errors.Is(err, smt.ErrNoSolver):
		r.err = err
	case err != nil:
		r.aborted, judgement = err.Error(), smt.Judgement{}
	case judgement.Finding == smt.Invalid:
		r.aborted = judgement.Reason
	}
	r.meter.Spend(questionSteps + stepsPerUnit*int(min(judgement.Consumed, attempt.Rlimit)))
	if judgement.Finding != smt.Sat && judgement.Finding != smt.Unsat {
		r.budget.questions--
	}
	return judgement
}

// A question costs about what the search could do while the solver answers.
const (
	questionSteps = 50_000
	stepsPerUnit  = 8 // of rlimit
)
