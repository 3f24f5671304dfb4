package prover

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// A Request says what to prove, and how.
type Request struct {
	// Goals are the properties to decide. Their siblings, and the properties of
	// what they depend on or have hints at, are proven too while that may help.
	Goals []o1.PropRef
	// Known, if set, is asked once about each of those properties.
	Known func(o1.PropRef, theorem.Key) (Known, error)
	// Lemmas are certificates for claims that are no property, as those of a proof
	// file. Each that is accepted enters the ledger, and is offered to every goal.
	Lemmas []*theorem.Certificate
	// Library, if set, has the proofs of its own properties, and laws for the goals.
	Library Library

	Effort smt.Effort
	// SpecOnly keeps to the methods of SPEC §4 and §7.
	SpecOnly bool
	// PreferSpec goes on looking for a proof by SPEC §7 when another tier has one.
	PreferSpec bool
	// ReplayOnly searches for no proof, and adapts no certificate.
	ReplayOnly bool
	// Tested says that the caller has run the cases of SPEC §4, and gives
	// [Known.False] for each property that failed them.
	Tested bool

	// Checker, if set, is the only solver that is believed. It replays the known
	// certificates, and those that the search finds with the other solver.
	Checker smt.Solver
	// Workers bounds the work done at once. The default is one per CPU.
	Workers int

	// OnResult hears of a property whenever there is news of it, and last with
	// [Result.Final]. OnProgress hears how many steps have ended, of those known so
	// far. No two calls of them overlap.
	OnResult   func(Result)
	OnProgress func(done, total int)
}

// Known is what a caller has on one property. None of it can make a proof.
type Known struct {
	// Certificates are replayed in order, until one is accepted. One for another
	// claim, such as the property before a body changed, is adapted first.
	Certificates []*theorem.Certificate
	// Inputs are run before any others: earlier counterexamples, and inputs that
	// are meant to satisfy the guard. Each has a closed term for each binder.
	Inputs [][]o1.Term
	// Searched is that of an earlier [Result].
	Searched string
	// Skip leaves the property out of every search. Its certificates are replayed,
	// and a theorem that the ledger has already is not examined again.
	Skip bool
	// Untested says that its cases of SPEC §4 were inconclusive. SPEC §7 does not try
	// it then, and it is proven only by a theorem which shows that evaluation returns.
	Untested bool
	// False leaves it alone altogether, so that it is no lemma.
	False bool
}

// A Result is what was found out about one property.
type Result struct {
	Prop    o1.PropRef
	Key     theorem.Key
	Verdict smt.Verdict
	// Theorem is set if the property is proven. One that faults may have one too,
	// and so may one on which the work was cut short.
	Theorem *theorem.Theorem
	// Vacuous says that it is proven because its guard can never hold.
	// Unwitnessed says only that no input is known to satisfy it.
	Vacuous, Unwitnessed bool

	// Test is the failed case of a property that is falsified.
	Test *gen.Result
	// Witness is the input of one that is refuted or faults, and FoundBy the tier
	// whose methods found it.
	Witness *smt.Witness
	FoundBy theorem.Tier

	// Detail and Stuck are as in [smt.Result].
	Detail string
	Stuck  *smt.Case
	// Rejected says why each known certificate for its claim proves nothing.
	Rejected []error
	// Searched identifies a long search that failed. Given back in [Known], it
	// spares that search until the effort or the lemmas change.
	Searched string
	// Err is set if a lookup failed or a limit was met. The verdict is then aborted.
	Err error
	// Final says that this run will not change the result.
	Final bool
}

// Proven reports whether the property holds, and not vacuously.
func (r Result) Proven() bool { return r.Verdict == smt.Proven && !r.Vacuous }

// Prove works on the goals of req, and adds what it proves to the ledger. Of the
// metadata in env it reads only names and hints.
//
// The results are complete even with an error. When ctx ends, what had not
// settled is open and the error is that of ctx. If a solver was needed and there
// is none, those properties are aborted and the error matches [smt.ErrNoSolver].
func Prove(ctx context.Context, env o1.Env, ledger *theorem.Ledger, solver smt.Solver, req Request) (map[o1.PropRef]Result, error) {
	if req.Workers < 1 {
		req.Workers = runtime.GOMAXPROCS(0)
	}
	r := &run{
		Request: req, env: env, ledger: ledger, compiler: eval.NewCompiler(env), solver: &stickySolver{solver: solver},
		searching: make(chan struct{}, req.Workers), results: map[o1.PropRef]Result{},
	}
	r.checker = r.solver
	if req.Checker != nil {
		r.checker = &stickySolver{solver: req.Checker}
	}
	r.methods = r.chooseMethods()
	r.plan(ctx)
	r.schedule(ctx)
	r.conclude(ctx)

	missing := r.checker.missing()
	if missing == nil {
		missing = r.solver.missing()
	}
	if missing == nil {
		return r.results, ctx.Err()
	}
	return r.results, errors.Join(missing, ctx.Err())
}

// A run is one call of Prove.
type run struct {
	Request
	env             o1.Env
	ledger          *theorem.Ledger
	compiler        *eval.Compiler
	solver, checker *stickySolver // the same, unless the request has a Checker
	methods         []*method     // from the cheapest

	jobs      map[o1.ID]*job
	order     []*job                  // each after its dependencies
	claimants map[theorem.Key][]*goal // those with each claim, in that order
	shared    []*theorem.Theorem      // those of Request.Lemmas that were accepted
	// foundations remembers what [run.founded] has found of each lemma.
	foundations map[theorem.Key]bool

	supplying sync.Mutex    // held while certificates of the library are replayed
	searching chan struct{} // holds a token for each search of the extended tier

	mu          sync.Mutex // guards what follows, and the callbacks
	results     map[o1.PropRef]Result
	done, total int
}

// conclude makes every result final.
func (r *run) conclude(ctx context.Context) {
	r.foundations = map[theorem.Key]bool{}
	for _, j := range r.order {
		for _, g := range j.goals {
			if ctx.Err() == nil {
				r.rejectUnfounded(g)
			}
			if !r.results[g.ref].Final {
				r.report(r.result(g, true))
			}
		}
	}
	for _, ref := range r.Goals {
		if _, planned := r.results[ref]; !planned {
			r.report(Result{Prop: ref, Final: true})
		}
	}
}

func (r *run) report(result Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results[result.Prop] = result
	if r.OnResult != nil {
		r.OnResult(result)
	}
}

// progress adds to the steps that have ended, and to those that are known.
func (r *run) progress(done, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done, r.total = r.done+done, r.total+total
	if r.OnProgress != nil {
		r.OnProgress(r.done, r.total)
	}
}
