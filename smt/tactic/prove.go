package tactic

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/finite"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/internal/work"
	"github.com/oath/oath/smt/theorem"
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

// Options say how hard [Search] tries, and with which theorems of its ledger.
type Options struct {
	Effort smt.Effort
	// Lemmas are used where they share a function with the goal, and Hints always.
	Lemmas, Hints []*theorem.Theorem
	// Claims are used as Lemmas are, though the ledger may only know what they say.
	// Supply, if set, is then asked to add those that a proof has used.
	Claims []theorem.Key
	Supply func(context.Context, []theorem.Key) error
	// Again says that a search at this effort has failed with fewer lemmas. This one
	// then tests nothing, and stops early: a lemma that helps usually does so at once.
	Again bool
}

// A run is the work on one property.
type run struct {
	env    o1.Env
	ledger *theorem.Ledger
	solver smt.Solver
	goal   o1.PropRef
	key    theorem.Key
	budget budget
	lemmas []*theorem.Theorem
	supply func(context.Context, []theorem.Key) error

	w       *logic.World
	claim   logic.Claim
	meter   *work.Meter
	machine *trial.Machine
	spec    *smt.Goal

	realWitness string
	aborted     string // why some attempt was not valid
	stopped     bool   // whether a clock decided some attempt
	err         error  // from the solver, if there is none
}

func newRun(ctx context.Context, env o1.Env, l *theorem.Ledger, goal o1.PropRef, effort smt.Effort) (r *run, err error) {
	r = &run{env: env, ledger: l, goal: goal, budget: budgets[effort], w: logic.New(l.Claims())}
	r.key, err = l.Key(env, goal)
	if err != nil {
		return nil, err
	}
	r.claim, err = check.Instantiate(r.w, l.Claims(), r.key, nil)
	if err != nil {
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

// Search tries to prove or refute a property. It adds nothing to the ledger.
//
// The verdict is Proven, Refuted or Faults if the property is decided. Otherwise
// it is RealWitness, Unsupported, Aborted if the solver was disturbed, or Open.
func Search(ctx context.Context, env o1.Env, s smt.Solver, l *theorem.Ledger, goal o1.PropRef, opts Options) (Result, error) {
	r, err := newRun(ctx, env, l, goal, opts.Effort)
	if err != nil {
		return untranslated(err)
	}
	if opts.Effort != smt.Full {
		s = propose.Bounded{Solver: s}
	}
	r.solver, r.lemmas, r.supply = solver.NewMemo(s), slices.Concat(opts.Hints, opts.Lemmas), opts.Supply
	r.spec, err = smt.NewGoal(env, l, r.solver, goal)
	if err != nil {
		return Result{}, err
	}
	// Lemmas about other functions can lead a search astray, so they get one of their own.
	hints, lemmas := r.keys(opts.Hints), r.keys(opts.Lemmas)
	lemmas = append(lemmas, slices.DeleteFunc(slices.Clone(opts.Claims), func(k theorem.Key) bool { return k == r.key })...)
	near, all := search.Near(r.w, l.Claims(), r.claim.Body, hints, lemmas), search.Relevant(r.w, l.Claims(), r.claim.Body, hints, lemmas)
	main, wider := r.newProver(ctx, r.claim, near), (*search.Prover)(nil)
	first := r.budget.proof * 2 / 5
	if len(all) > len(near) {
		wider, first = r.newProver(ctx, r.claim, all), first/2
	}

	// Cheap tries of each kind come before the long ones.
	stages := []func(context.Context) (Result, error){
		r.byTesting(r.budget.refutation / 30),
		r.byRelaxation,
		r.byCases,
		r.bySearch(wider, r.budget.proof/40),
		r.bySearch(main, first),
		r.bySearch(wider, r.budget.proof/5),
		r.byUnrolling,
		r.bySearch(main, r.budget.proof*3/5),
		r.bySearch(wider, r.budget.proof/5),
		r.byTesting(r.budget.refutation),
	}
	if opts.Again {
		stages = []func(context.Context) (Result, error){r.byRelaxation, r.bySearch(wider, r.budget.proof/5), r.bySearch(main, r.budget.proof*3/10)}
	}
	for _, stage := range stages {
		result, err := guard(ctx, stage)
		err = errors.Join(err, r.err)
		if err != nil || result.Verdict() != smt.Open {
			return result, err
		}
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
	}
	var result Result
	switch {
	case r.aborted != "":
		result = failed(smt.Aborted, r.aborted)
	case r.realWitness != "":
		result = failed(smt.RealWitness, r.realWitness)
	}
	result.Stopped = r.stopped
	return result, nil
}

func (r *run) newProver(ctx context.Context, goal logic.Claim, known []search.Known) *search.Prover {
	p := search.New(r.w, r.meter, goal.Body, known, func(script string) bool { return r.ask(ctx, script).Finding == smt.Unsat })
	p.Guide(search.Guidance{Recursion: r.recursion, Modular: true, Effects: goal.Effects})
	return p
}

// recursion returns the argument for f, if one of the lemmas says that it ends.
func (r *run) recursion(f *logic.Func) (*rewrite.Recursion, bool) {
	key := claim.Terminates(f.ID)
	if i := slices.IndexFunc(r.lemmas, func(t *theorem.Theorem) bool { return t.Key() == key }); i >= 0 {
		return search.Cited(r.w, f, r.lemmas[i].Certificate().Tree), true
	}
	return nil, false
}

// keys returns those of some theorems, but for the goal's own.
func (r *run) keys(theorems []*theorem.Theorem) (keys []theorem.Key) {
	for _, t := range theorems {
		if t.Key() != r.key {
			keys = append(keys, t.Key())
		}
	}
	return keys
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

// bySearch returns the stage that searches on for a number of steps.
func (r *run) bySearch(prover *search.Prover, steps int64) func(context.Context) (Result, error) {
	return func(ctx context.Context) (Result, error) {
		if prover == nil {
			return Result{}, nil
		}
		proof := prover.Prove(steps)
		if proof == nil || ctx.Err() != nil {
			return Result{}, nil
		}
		return r.certify(ctx, proof, nil)
	}
}

// certify has the checker judge a tree, the cases of a domain, or both.
func (r *run) certify(ctx context.Context, steps []*check.Step, cases *finite.Domain) (Result, error) {
	c := &theorem.Certificate{Format: theorem.Format, Name: propose.PropName(r.env, r.goal), Claim: r.key, Unasked: true}
	if steps != nil {
		if r.supply != nil {
			if err := r.supply(ctx, propose.Cited(steps)); err != nil {
				return Result{}, err
			}
		}
		namer := propose.NewNamer(r.env, r.ledger, nil)
		namer.FromProps(r.goal)
		namer.FromLemmas(r.lemmas...)
		if err := namer.Tree(c, steps); err != nil {
			return Result{}, err
		}
	}
	c.Cases = cases
	result, err := r.spec.Check(ctx, c)
	if _, limit := errors.AsType[*o1.LimitError](err); limit || errors.Is(err, smt.ErrBadCertificate) {
		return Result{}, nil // the search went wrong, which decides nothing
	}
	if result.Stopped && result.Theorem == nil {
		r.stopped, result = true, smt.Result{}
	}
	return Result{Result: result}, err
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
	case errors.Is(err, smt.ErrOverran):
		r.stopped, judgement = true, smt.Judgement{}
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
