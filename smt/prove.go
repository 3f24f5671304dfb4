package smt

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/smtlib"
)

// Options say how hard [Prove] tries, and on what. The zero value tries every
// property at Normal effort.
type Options struct {
	Effort Effort
	// Workers is the most goals to work on at once. Results do not depend on it.
	Workers int
	// Standing lists the function's own properties that the caller knows to be
	// proven. They serve as lemmas, and only Full effort attempts them again.
	//
	// The function's own metadata is not consulted for this: two false
	// properties recorded there would each prove the other.
	Standing []int
	// Skip lists properties to leave alone.
	Skip []int
	// Tested says that the caller has seen the others pass their tests.
	Tested bool
}

// A Report is the outcome of [Prove].
type Report struct {
	// Results is keyed by property index. It has each that was to be attempted.
	Results map[int]Result
	// Proven is what SPEC §7.3 records in proven_props, in ascending order. It
	// includes those that fault, and standing proofs that still stand.
	Proven []int
}

// Prove tests the properties of a function, and tries to prove those that pass
// (SPEC §7.2). It records nothing.
//
// Below Full effort every strategy is tried on every goal at a small budget
// before any gets a larger one, and a new proof starts that over with one more
// lemma. A failure there is not final, so it never withdraws a proof.
//
// An attempt that the solver could not run makes a property Aborted, and is no
// error. With an error, such as that of ctx, the report still has what was
// settled by then, and the rest is Open.
func Prove(ctx context.Context, env o1.Env, solver Solver, id o1.ID, opts Options) (Report, error) {
	s, err := newSearch(env, solver, id)
	if err != nil {
		return Report{}, err
	}
	var goals []int
	for i := range s.def.Props {
		standing := slices.Contains(opts.Standing, i)
		if standing {
			s.proven = append(s.proven, i)
		}
		if !slices.Contains(opts.Skip, i) && (!standing || opts.Effort == Full) {
			goals = append(goals, i)
			s.results[i] = Result{}
		}
	}
	if !opts.Tested {
		goals, err = s.test(ctx, goals)
	}
	switch {
	case err != nil:
	case opts.Effort == Full:
		err = s.stabilise(ctx, goals)
	default:
		err = s.rise(ctx, goals, opts)
	}
	slices.Sort(s.proven)
	return Report{Results: s.results, Proven: s.proven}, err
}

// A search works on the properties of one function.
type search struct {
	*library
	asker  *asker
	runner *runner

	proven  []int
	results map[int]Result
}

func newSearch(env o1.Env, solver Solver, id o1.ID) (*search, error) {
	lib, err := newLibrary(env, id)
	if err != nil {
		return nil, err
	}
	return &search{library: lib, asker: newAsker(solver), runner: newRunner(env), results: map[int]Result{}}, nil
}

func (s *search) ref(goal int) o1.PropRef { return o1.PropRef{Def: s.id, Prop: goal} }

// test returns the goals that pass their tests. One that fails is no lemma.
func (s *search) test(ctx context.Context, goals []int) (passed []int, err error) {
	for _, goal := range goals {
		r, err := s.runner.test(ctx, s.env, s.ref(goal))
		if err != nil {
			return nil, err
		}
		if s.results[goal] = r; r.verdict == Open {
			passed = append(passed, goal)
		} else {
			s.proven = without(s.proven, goal)
		}
	}
	return passed, nil
}

func without(set []int, member int) []int {
	return slices.DeleteFunc(slices.Clone(set), func(i int) bool { return i == member })
}

// attack runs a schedule on one goal, with siblings as its function's lemmas.
func (s *search) attack(ctx context.Context, mode smtlib.Mode, goal int, siblings []int, plan schedule) (Result, error) {
	lemmas, err := s.lemmas(goal, siblings)
	if err != nil {
		return Result{}, err
	}
	p, err := newProblem(s.env, mode, s.ref(goal), lemmas)
	if err != nil {
		return unsupportedResult(err)
	}
	r, err := (&attack{asker: s.asker, runner: s.runner}).run(ctx, p, plan(p))
	if err != nil {
		return unsupportedResult(err)
	}
	return r, nil
}

// unsupportedResult turns an [UnsupportedError] into its verdict.
func unsupportedResult(err error) (Result, error) {
	if u := (*UnsupportedError)(nil); errors.As(err, &u) {
		return Result{verdict: Unsupported, Detail: u.Construct}, nil
	}
	return Result{}, err
}

// settle takes in the outcome of an attack, and reports whether §7 proves the
// goal. A fault that was seen earlier outlives any outcome but a refutation.
func (s *search) settle(ctx context.Context, goal int, r Result) (proved bool, err error) {
	before := s.results[goal]
	if r.verdict == Proven {
		if before.Certificate != nil {
			// The first proof is the one whose lemmas do not rest on it.
			r.Certificate = before.Certificate
		}
		if before.Certificate == nil || before.Certificate.Safety.Unasked {
			var safety Safety
			var w *Witness
			safety, w, err = s.checkFaults(ctx, goal)
			r = r.withSafety(safety, w)
		}
	}
	proved = r.Certificate != nil
	if before.verdict == Faults && r.verdict != Refuted {
		r = Result{verdict: Faults, Witness: before.Witness, Certificate: r.Certificate}
	}
	if r.Certificate == nil && r.verdict != Refuted {
		r.Certificate = before.Certificate
	}
	s.results[goal] = r
	return proved, err
}

// disproved reports whether a goal is known to be beyond every strategy.
func (s *search) disproved(goal int) bool {
	v := s.results[goal].verdict
	return v == Refuted || v == RealWitness
}
