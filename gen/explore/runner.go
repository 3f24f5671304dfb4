package explore

import (
	"context"
	"errors"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// Work is counted in units of fuel, never in time, so that it is repeatable.
const (
	workPerNode = 10 // building an input
	workPerCase = 60 // all else around a run
)

// A runner runs a property under a tracer.
type runner struct {
	*property
	*space
	*instrumenter
	program  *eval.Program
	observed *eval.Machine
}

func newRunner(p *property) (r *runner, err error) {
	r = &runner{property: p, observed: eval.NewMachine()}
	r.space, err = newSpace(p.compiler.Defs(), p.Binders)
	if err != nil {
		return nil, err
	}
	r.program, r.instrumenter, err = p.traced()
	if err != nil {
		return nil, err
	}
	r.observed.Observer = r.tracer
	return r, nil
}

// An outcome is how one run ended.
type outcome struct {
	decided bool // it met no bound
	reached bool // it got past the guards; only a search sets this
	failed  bool
	fault   error
	work    int64
}

// run evaluates the property on the input root. The error is no verdict on it.
func (r *runner) run(ctx context.Context, root *node, fuel int64, detectLoops bool) (outcome, error) {
	r.observed.DetectLoops = detectLoops
	holds, work, err := r.observe(ctx, r.program, r.locals(root.value.Fields()), fuel)
	o := outcome{work: work + int64(root.size)}
	switch {
	case err == nil || eval.IsFault(err):
		o.decided, o.failed, o.fault = true, !holds.Bool(), err
	case !metBound(err):
		return o, err
	}
	return o, nil
}

// observe runs a program under the tracer. The work includes that of building
// inputs since the last run.
func (r *runner) observe(ctx context.Context, p *eval.Program, inputs []eval.Value, fuel int64) (v eval.Value, work int64, err error) {
	r.tracer.reset(2 * fuel)
	building := workPerNode * r.built
	r.calls, r.built, r.observed.Fuel = r.calls[:0], 0, fuel
	defer func() {
		cause := recover()
		if cause == (tooCostly{}) {
			err = eval.ErrFuel
		} else if cause != nil {
			panic(cause)
		}
		work = workPerCase + building + r.observed.Spent() + min(r.tracer.work, 2*fuel)
	}()
	v, err = r.observed.Run(ctx, p, inputs...)
	return v, 0, err
}

func metBound(err error) bool {
	return err == eval.ErrFuel || err == eval.ErrDepth || errors.As(err, new(*o1.LimitError))
}

// reaches reports whether an input, on which the property has returned, got
// past the guards.
func (r *runner) reaches(ctx context.Context, root *node) bool {
	if r.guard == nil {
		return true
	}
	calls := len(r.calls)
	reached, _ := r.machine.Run(ctx, r.guard, r.locals(root.value.Fields())...)
	r.calls = r.calls[:calls]
	return reached.Bool()
}
