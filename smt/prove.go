package smt

import (
	"context"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/theorem"
)

// Options say how hard [Prove] tries, and on what. The zero value tries every
// property at Normal effort.
type Options struct {
	Effort Effort
	// Ledger has the lemmas, and gets the new theorems. Only Full effort searches
	// again for a proof that it has already.
	Ledger *theorem.Ledger
	// Standing is for a caller with no Ledger. It lists the function's own
	// properties that were proven before, which are proven again to serve as lemmas.
	Standing []int
	// Withdrawn, if set, picks theorems of the Ledger that are not to be lemmas, as
	// Full effort has failed to derive them again.
	Withdrawn func(o1.PropRef) bool
	// Skip lists properties to leave alone.
	Skip []int
	// Tested says that the caller has seen the others pass their tests.
	Tested bool
	// Workers is not used. Package smt/prover works on goals side by side.
	Workers int
}

// A Report is the outcome of [Prove].
type Report struct {
	// Results is keyed by property index. It has each that was to be attempted.
	Results map[int]Result
	// Proven is what SPEC §7.3 records in proven_props, in ascending order. It
	// includes those that fault, and earlier proofs that still stand.
	Proven []int
}

// Prove tests the properties of one function, and tries to prove those that pass
// by the strategies of SPEC §7.2. It records nothing in env. With no Ledger, it
// first proves again the lemmas that env records.
//
// Below Full effort every strategy is tried on every goal at a small budget
// before any gets a larger one, and a new proof starts that over with one more
// lemma. A failure there is not final, so it never withdraws a proof.
//
// An attempt that the solver could not run makes a property Aborted, and is no
// error. With an error, such as that of ctx, the report still has what was
// settled by then, and the rest is Open.
func Prove(ctx context.Context, env o1.Env, s Solver, id o1.ID, opts Options) (Report, error) {
	f, err := o1.LookupFunc(env, id)
	if err != nil {
		return Report{}, err
	}
	s = solver.NewMemo(s)
	if opts.Ledger == nil {
		opts.Ledger, err = recordedLedger(ctx, env, s, id, opts.Standing, opts.Effort)
		if err != nil {
			return Report{}, err
		}
	}
	if opts.Withdrawn == nil {
		opts.Withdrawn = func(o1.PropRef) bool { return false }
	}
	run := &search{Options: opts, results: map[int]Result{}}
	var goals []*Goal
	for i := range f.Props {
		g, err := NewGoal(env, opts.Ledger, s, o1.PropRef{Def: id, Prop: i})
		if err != nil {
			return Report{}, err
		}
		t := opts.Ledger.Lookup(g.key)
		standing := t != nil && t.Tier() == theorem.Spec && !opts.Withdrawn(g.ref)
		if standing {
			run.proven = append(run.proven, i)
		}
		if !slices.Contains(opts.Skip, i) && !(standing && slices.Contains(opts.Standing, i) && opts.Effort != Full) {
			goals, run.results[i] = append(goals, g), Result{}
		}
	}
	if !opts.Tested {
		goals, err = run.test(ctx, goals)
	}
	switch {
	case err != nil:
	case opts.Effort == Full:
		err = run.stabilise(ctx, goals)
	default:
		err = run.rise(ctx, goals)
	}
	slices.Sort(run.proven)
	return Report{Results: run.results, Proven: run.proven}, err
}

// A search works on the properties of one function.
type search struct {
	Options
	proven  []int
	results map[int]Result
}

// test returns the goals that pass their tests. One that fails is no lemma.
func (s *search) test(ctx context.Context, goals []*Goal) (passed []*Goal, err error) {
	for _, g := range goals {
		r, err := g.Test(ctx)
		if err != nil {
			return nil, err
		}
		s.results[g.ref.Prop] = r
		if r.verdict == Open {
			passed = append(passed, g)
		} else {
			s.proven = without(s.proven, g.ref.Prop)
		}
	}
	return passed, nil
}

func without[T comparable](set []T, member T) []T {
	return slices.DeleteFunc(slices.Clone(set), func(x T) bool { return x == member })
}

// rise proves goals at rising budgets, until nothing changes at the highest.
func (s *search) rise(ctx context.Context, goals []*Goal) error {
	budgets := slices.Insert(Budgets(s.Effort), 2, 0) // 0 looks for failing inputs
	for level := 0; level < len(budgets); level++ {
		for _, g := range goals {
			r, err := s.visit(ctx, g, budgets[level])
			if budgets[level] > 0 || r.Witness != nil || r.Theorem != nil {
				s.settle(g, r)
			}
			if err != nil {
				return err
			}
			if r.Theorem != nil || s.disproved(g) {
				goals = without(goals, g)
			}
			if r.Theorem != nil {
				s.proven, level = append(without(s.proven, g.ref.Prop), g.ref.Prop), -1
				break
			}
		}
	}
	return nil
}

func (s *search) visit(ctx context.Context, g *Goal, rlimit uint64) (Result, error) {
	if t := s.Ledger.Lookup(g.key); t != nil && t.Tier() == theorem.Spec {
		return g.AskFaults(ctx, t, nil)
	}
	if rlimit == 0 {
		return g.Probe(ctx)
	}
	lemmas, err := g.Lemmas()
	if err != nil {
		return Result{}, err
	}
	return g.Try(ctx, rlimit, lemmas)
}

// settle takes in a result. A fault that was seen earlier, and a proof, outlive any
// outcome but a refutation.
func (s *search) settle(g *Goal, r Result) {
	before := s.results[g.ref.Prop]
	if before.verdict == Faults && r.verdict != Refuted {
		r.verdict, r.Witness, r.Detail, r.Stuck = Faults, before.Witness, "", nil
	}
	if r.Theorem == nil && r.verdict != Refuted {
		r.Theorem, r.Certificate = before.Theorem, before.Certificate
	}
	s.results[g.ref.Prop] = r
	s.Ledger.Add(r.Theorem)
}

// disproved reports whether a goal is known to be beyond every strategy.
func (s *search) disproved(g *Goal) bool {
	v := s.results[g.ref.Prop].verdict
	return v == Refuted || v == RealWitness
}
