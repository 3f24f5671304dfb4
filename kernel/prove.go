package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/oath/oath/journal"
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
	d, err := k.newDraft()
	if err != nil {
		return nil, err
	}
	targets, err := sel.Funcs(d.snap)
	if err != nil {
		return nil, err
	}
	return d.prove(ctx, targets, opts)
}

// prove is Prove for targets that may be in the draft alone, if opts is ReadOnly.
func (d *draft) prove(ctx context.Context, targets []Target, opts ProveOptions) ([]Proving, error) {
	r := &proofRun{draft: d, opts: opts, solver: &stickySolver{solver: d.k.solver}, jobs: map[o1.ID]*proofJob{}}
	r.opts.InFlight = cmp.Or(opts.InFlight, d.k.workers)
	r.extended = o1.NewMemory(d.env)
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

// Functions returns what selects the functions that a put stored: the name of
// each that is bound, and the hash of each that waits for its name or was denied
// it. Where a name was put twice, only the last counts.
func (r *PutResult) Functions() []string {
	var names []string
	for _, report := range r.Reports {
		names = slices.DeleteFunc(names, func(name string) bool { return report.Bound() && name == report.Name })
		switch {
		case report.Kind != journal.KindFunc || report.Hash.IsZero():
		case report.Bound():
			names = append(names, report.Name)
		default:
			names = append(names, report.Hash.String())
		}
	}
	return names
}

// A proofRun is one call of Prove.
//
// Its draft is the store as far as the run can vouch for it: the termination
// verdicts that it has checked, and the proofs that have certificates.
type proofRun struct {
	*draft
	opts   ProveOptions
	solver *stickySolver
	// extended is the draft with the proofs of the extended tier added.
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
		v := ev.verdict(j.meta, t.Name, i)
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
