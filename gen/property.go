package gen

import (
	"context"
	"errors"
	"slices"
	"sync"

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
	r := runners.Get().(*runner)
	defer runners.Put(r)
	r.work = 0
	for c := range t.Cases {
		if r.work > worthSharing && t.Workers > 1 {
			return p.testInParallel(ctx, t, c)
		}
		if result, err := r.run(ctx, p, t, c); err != nil || !result.OK() {
			return result, err
		}
		if len(p.inputs.types) == 0 {
			break // every case is the same
		}
	}
	return Result{Passed: t.Cases}, nil
}

// A runner is what one goroutine needs to run cases.
type runner struct {
	machine *eval.Machine
	drawing drawing
	work    int64
}

// runners keeps machines, whose stacks are costly to grow again.
var runners = sync.Pool{New: func() any { return &runner{machine: eval.NewMachine()} }}

// run runs case c. If it fails, the result is that of the whole trial, given
// that the cases before it pass.
func (r *runner) run(ctx context.Context, p *Property, t Trial, c int) (Result, error) {
	seed, size := Seed(t.Owner, t.Index, c)
	inputs, err := r.drawing.draw(p.inputs, seed, size)
	if err != nil {
		if noBase, ok := errors.AsType[*NoBaseCaseError](err); ok {
			return Result{Passed: c, NoBaseCase: noBase}, nil
		}
		return Result{}, err
	}
	r.machine.Fuel = t.Fuel
	verdict, err := r.machine.Run(ctx, p.program, inputs...)
	r.work += r.machine.Spent() + int64(r.drawing.nodes)
	if verdict.Bool() {
		return Result{}, nil
	}
	if _, fault := errors.AsType[eval.Error](err); err != nil && !fault {
		return Result{}, err
	}
	return Result{Passed: c, Failed: true, Inputs: slices.Clone(inputs), Fault: err}, nil
}
