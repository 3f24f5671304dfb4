package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// ProveOptions configure [Kernel.Prove].
type ProveOptions struct {
	Effort smt.Effort
	// SpecOnly keeps to the strategies of SPEC §7.
	SpecOnly bool
	// ReadOnly records nothing.
	ReadOnly bool
	// Afresh takes no stored certificate on trust, and finds each proof again.
	// One that is not found stays on record.
	Afresh bool
	// InFlight is how many attempts to keep under way, for a solver that has
	// more cores than this machine. The default is the kernel's workers.
	InFlight int

	// OnResult hears each result as soon as it and all before it have settled.
	// OnProgress hears how many steps have ended, of those known so far. Neither
	// is called twice at once.
	OnResult   func(Proving)
	OnProgress func(done, total int)
}

// A Proving is the outcome of proving one function.
type Proving struct {
	Target
	// Level is that of SPEC §7.3, which counts only proofs of the spec tier.
	Level o1.Level      `json:"level"`
	Props []PropVerdict `json:"props"`
}

// Prove tests and proves the properties of the selected functions, and records
// what it finds (SPEC §7.3). What they depend on, and what their hints name, is
// proved first for its lemmas. The results are those of the selection alone, by
// dependency and then by name, and do not depend on the number of workers.
//
// It trusts no verdict that it did not reach: termination is worked out again,
// and a recorded proof becomes a lemma only once it has a certificate.
//
// When ctx ends, what has settled is kept, the rest is open, and the full
// results come with the error of ctx. With no solver, whatever needed one is
// aborted and the error matches [smt.ErrNoSolver].
func (k *Kernel) Prove(ctx context.Context, sel Selection, opts ProveOptions) ([]Proving, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	targets, err := sel.Funcs(snap)
	if err != nil {
		return nil, err
	}
	return k.prove(ctx, snap, o1.NewMemory(snap), targets, opts)
}

// prove is Prove for targets that may be in env alone, if opts is ReadOnly.
func (k *Kernel) prove(ctx context.Context, snap *store.Snapshot, env *o1.Memory, targets []Target, opts ProveOptions) ([]Proving, error) {
	r := &proofRun{k: k, snap: snap, env: env, opts: opts, solver: &stickySolver{solver: k.config.Solver}, jobs: map[o1.ID]*proofJob{}}
	r.compiler, r.binders = eval.NewCompiler(env), binder.NewIndex(snap)
	r.shrinker = shrink.Shrinker{Env: env, Compiler: r.compiler, Command: k.config.Command}
	r.opts.InFlight = cmp.Or(opts.InFlight, k.config.Workers)
	r.extended = o1.NewMemory(env)
	r.results = []Proving{}
	r.plan(targets)

	stages := r.stages()
	for i, s := range stages {
		r.sweep(ctx, s, stages[i+1:])
	}
	for _, j := range r.order {
		r.settle(j)
	}
	if missing := r.solver.missing.Load(); missing != nil {
		r.failures = append(r.failures, *missing)
	}
	if len(r.failures) == 0 {
		return r.results, ctx.Err()
	}
	return r.results, errors.Join(append(r.failures, ctx.Err())...)
}

// A proofRun is one call of Prove.
//
// Its env is the store as far as the run can vouch for it: the termination
// verdicts that it has checked, and the proofs that have certificates.
type proofRun struct {
	k        *Kernel
	snap     *store.Snapshot
	env      *o1.Memory
	compiler *eval.Compiler
	binders  *binder.Index
	shrinker shrink.Shrinker

	opts   ProveOptions
	solver *stickySolver
	// extended is env with the proofs of the extended tier added.
	extended *o1.Memory

	jobs  map[o1.ID]*proofJob
	order []*proofJob

	mu          sync.Mutex // guards what follows, and changes to metadata
	reported    int        // jobs of order
	done, total int
	results     []Proving
	failures    []error
}

// settle marks j as final, and reports every job whose turn has come.
func (r *proofRun) settle(j *proofJob) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.settled = true
	for ; r.reported < len(r.order) && r.order[r.reported].settled; r.reported++ {
		next := r.order[r.reported]
		if next.err != nil {
			r.failures = append(r.failures, fmt.Errorf("%s: %w", next.name, next.err))
			continue
		}
		for _, t := range next.targets {
			result := r.proving(next, t)
			r.results = append(r.results, result)
			if r.opts.OnResult != nil {
				r.opts.OnResult(result)
			}
		}
	}
}

func (r *proofRun) proving(j *proofJob, t Target) Proving {
	p := Proving{Target: t, Level: j.meta.Guarantee.Level, Props: []PropVerdict{}}
	for i, ev := range j.props {
		if r.opts.SpecOnly {
			ev.Extended = nil
		}
		v := ev.Verdict(j.meta, t.Name, i)
		v.Shrunk = r.shrunk(j, i, v.Verdict)
		p.Props = append(p.Props, v)
	}
	return p
}

// progress adds to the steps that have ended, and to those that are known.
func (r *proofRun) progress(done, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done, r.total = r.done+done, r.total+total
	if r.opts.OnProgress != nil {
		r.opts.OnProgress(r.done, r.total)
	}
}

// A stickySolver stops asking once it has learnt that there is no solver.
type stickySolver struct {
	solver  smt.Solver // may be nil
	missing atomic.Pointer[error]
}

func (s *stickySolver) Solve(ctx context.Context, a smt.Attempt) (answer smt.Answer, err error) {
	if missing := s.missing.Load(); missing != nil {
		return answer, *missing
	}
	if err = smt.ErrNoSolver; s.solver != nil {
		answer, err = s.solver.Solve(ctx, a)
	}
	if errors.Is(err, smt.ErrNoSolver) {
		s.missing.CompareAndSwap(nil, &err)
	}
	return answer, err
}
