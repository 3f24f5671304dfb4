package analysis

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// The conditions of a mutation score (SPEC §6.3), which its campaign names
// (SPEC §11).
const (
	MutationEngine = "mutants-1" // the revision of the catalogue
	MutantCases    = 60
	MutantFuel     = 500_000
)

// A Mutant is a function with one node of its body replaced, and what became
// of it.
type Mutant struct {
	ID          o1.ID  // zero if it is too large to have one
	Description string // such as "< → <="

	// Killed says that property number By failed on the mutant, or that the
	// mutant passed Limit.
	Killed bool
	By     int
	Limit  *o1.LimitError

	original *o1.Func
	at       *position
	change   change
}

// Func builds the mutant's definition. It shares all but the path to the changed
// node with the original.
func (m Mutant) Func() *o1.Func {
	f := *m.original
	f.Body = m.at.replace(m.change())
	return &f
}

// Killed returns how many of the mutants were killed.
func Killed(mutants []Mutant) (n int) {
	for _, m := range mutants {
		if m.Killed {
			n++
		}
	}
	return n
}

// Mutate tests the properties of the function id on each of its distinct
// well-typed mutants (SPEC §6.3), on up to workers goroutines. It returns them
// in the catalogue's order. A function with no mutants has no score, and one
// with no properties is given none.
func Mutate(ctx context.Context, c *eval.Compiler, id o1.ID, workers int) ([]Mutant, error) {
	return MutateWithout(ctx, c, id, workers, nil)
}

// Unpassed returns the properties of the function id that fail on the function
// itself, when they are run as on a mutant. One whose inputs cannot be generated is
// among them, though it may be true. SPEC §6.3 lets each of them kill every mutant.
func Unpassed(ctx context.Context, c *eval.Compiler, id o1.ID) (props []int, _ error) {
	f, err := o1.LookupFunc(c.Defs(), id)
	if err != nil {
		return nil, err
	}
	j, err := newJudge(c, id, f)
	if err != nil {
		return nil, err
	}
	for i, prop := range j.props {
		result, err := prop.Test(ctx, gen.Trial{Owner: id, Index: i, Cases: MutantCases, Fuel: MutantFuel})
		_, tooLarge := errors.AsType[*o1.LimitError](err)
		if err != nil && !tooLarge {
			return nil, err
		}
		if tooLarge || !result.OK() {
			props = append(props, i)
		}
	}
	return props, nil
}

// MutateWithout is [Mutate] with some properties left out. If any are, the score is
// not that of SPEC §6.3.
func MutateWithout(ctx context.Context, c *eval.Compiler, id o1.ID, workers int, leftOut []int) ([]Mutant, error) {
	f, err := o1.LookupFunc(c.Defs(), id)
	if err != nil || len(f.Props) == 0 {
		return nil, err
	}
	list := catalog{defs: c.Defs(), original: f}
	err = list.visit(&position{term: f.Body})
	if err != nil || len(list.candidates) == 0 {
		return nil, err
	}
	j, err := newJudge(c, id, f)
	if err != nil {
		return nil, err
	}
	j.leftOut = leftOut
	err = j.judgeAll(ctx, list.candidates, workers)
	if err != nil {
		return nil, err
	}
	return j.distinct(list.candidates), nil
}

// A judge runs the properties of one function on its mutants.
type judge struct {
	compiler *eval.Compiler
	original o1.ID
	props    []*gen.Property
	leftOut  []int
	// judged maps a hash to the *Mutant that was tested for it. The outcome
	// depends on the hash alone, so any of its candidates will do.
	judged sync.Map
}

func newJudge(c *eval.Compiler, id o1.ID, f *o1.Func) (*judge, error) {
	self, err := c.Function(id)
	if err != nil {
		return nil, err
	}
	j := &judge{compiler: c, original: id, props: make([]*gen.Property, len(f.Props))}
	for i, prop := range f.Props {
		j.props[i], err = gen.Prepare(c, prop, self, gen.Options{})
		if err != nil {
			return nil, err
		}
	}
	return j, nil
}

func (j *judge) judgeAll(ctx context.Context, candidates []candidate, workers int) error {
	return parallel.Each(ctx, workers, len(candidates), func(ctx context.Context, i int) error {
		m := &candidates[i]
		err := j.judge(ctx, m)
		if limit, ok := errors.AsType[*o1.LimitError](err); ok {
			m.Killed, m.Limit = true, limit
			return nil
		}
		return err
	})
}

// judge settles whether m is well typed, and tests it if it is new.
func (j *judge) judge(ctx context.Context, m *candidate) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	f := m.Func()
	if m.typing == undecided {
		// The properties see only the declared type, which is as it was.
		err := types.Check(j.compiler.Defs(), &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: f.Body})
		if _, refused := errors.AsType[*types.Error](err); refused {
			m.typing = illTyped
			return nil
		} else if err != nil {
			return err
		}
	}
	m.ID, err = o1.Hash(f)
	if err != nil || m.ID == j.original {
		return err
	}
	_, duplicate := j.judged.LoadOrStore(m.ID, &m.Mutant)
	if duplicate {
		return nil
	}
	return j.test(ctx, &m.Mutant, f.Body)
}

// test runs the properties in order, until one kills m.
func (j *judge) test(ctx context.Context, m *Mutant, body o1.Term) error {
	self, err := j.compiler.CompileBody(body)
	if err != nil {
		return err
	}
	for i, prop := range j.props {
		if slices.Contains(j.leftOut, i) {
			continue
		}
		prop, err = prop.WithSelf(self)
		if err != nil {
			return err
		}
		result, err := prop.Test(ctx, gen.Trial{Owner: m.ID, Index: i, Cases: MutantCases, Fuel: MutantFuel})
		if err != nil || !result.OK() {
			m.Killed, m.By = true, i
			return err
		}
	}
	return nil
}

// distinct returns the first candidate for each hash, with its outcome.
func (j *judge) distinct(candidates []candidate) []Mutant {
	mutants := make([]Mutant, 0, len(candidates))
	for _, c := range candidates {
		tested, first := j.judged.LoadAndDelete(c.ID)
		if first {
			outcome := tested.(*Mutant)
			c.Killed, c.By, c.Limit = outcome.Killed, outcome.By, outcome.Limit
			mutants = append(mutants, c.Mutant)
		} else if c.ID.IsZero() && c.Limit != nil {
			mutants = append(mutants, c.Mutant)
		}
	}
	return slices.Clip(mutants)
}
