package gen

import (
	"context"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// A Property is a property that is compiled and ready to test. It is safe for
// concurrent use.
type Property struct {
	inputs  *Generator
	program *eval.Program
}

// Prepare compiles prop, in which self stands for the given function.
func Prepare(c *eval.Compiler, prop o1.Prop, self *eval.Function, opts Options) (*Property, error) {
	inputs, err := NewGenerator(c.Defs(), prop.Binders, opts)
	if err != nil {
		return nil, err
	}
	program, err := c.Compile(prop.Body, len(prop.Binders), self)
	if err != nil {
		return nil, err
	}
	return &Property{inputs, program}, nil
}

// WithSelf returns p as a property of another function of the same type.
func (p *Property) WithSelf(self *eval.Function) (*Property, error) {
	program, err := p.program.WithSelf(self)
	if err != nil {
		return nil, err
	}
	return &Property{p.inputs, program}, nil
}

// A Trial says which cases to run.
type Trial struct {
	Owner   o1.ID // with Index, what the cases are seeded from: see [Seed]
	Index   int
	Cases   int
	Fuel    int64 // for each case
	Workers int   // the most goroutines to use; 0 is 1
}

// worthSharing is the work, in fuel and generated nodes, after which the
// remaining cases of a trial repay starting more goroutines.
const worthSharing = 1 << 20

// Test runs the cases of t. The result is that of running them in order, up to
// the first failure. An error is no verdict.
func (p *Property) Test(ctx context.Context, t Trial) (Result, error) {
	r := newRunner(ctx, p, t)
	defer r.release()
	for c := 0; c < t.Cases; c++ {
		if r.work > worthSharing && t.Workers > 1 {
			result, err := p.testInParallel(ctx, t, c)
			if err != errTooManyNodes {
				return result, err
			}
			c, t.Workers = result.Passed, 1
		}
		result, err := r.run(ctx, c, maxNodes)
		if err != nil || !result.OK() {
			return result, err
		}
		if len(p.inputs.types) == 0 {
			break // every case is the same
		}
	}
	return Result{Passed: t.Cases}, nil
}
