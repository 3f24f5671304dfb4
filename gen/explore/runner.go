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

// A runner runs a property under a watcher.
type runner struct {
	*property
	*space
	*instrumenter
	program  *eval.Program
	observed *eval.Machine
}

func newRunner(p *property) (r *runner, err error) {
	r = &runner{property: p, observed: eval.NewMachine()}
	if r.space, err = newSpace(p.compiler.Defs(), p.Binders); err != nil {
		return nil, err
	}
	if r.program, r.instrumenter, err = p.watched(newDictionary()); err != nil {
		return nil, err
	}
	r.observed.Observer = r.watcher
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
func (r *runner) run(ctx context.Context, root *node, fuel int64, detectLoops bool) (o outcome, err error) {
	r.watcher.reset(2 * fuel)
	building := workPerNode*r.built + int64(root.size)
	r.calls, r.built = r.calls[:0], 0
	r.observed.Fuel, r.observed.DetectLoops = fuel, detectLoops
	defer func() {
		if cause := recover(); cause != nil && cause != (tooCostly{}) {
			panic(cause)
		}
		o.work = workPerCase + building + r.observed.Spent() + min(r.watcher.work, 2*fuel)
	}()
	holds, err := r.observed.Run(ctx, r.program, root.value.Fields()...)
	switch {
	case err == nil:
		return outcome{decided: true, failed: !holds.Bool()}, nil
	case eval.IsFault(err):
		return outcome{decided: true, failed: true, fault: err}, nil
	case metBound(err):
		return outcome{}, nil
	}
	return outcome{}, err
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
	reached, _ := r.machine.Run(ctx, r.guard, root.value.Fields()...)
	r.calls = r.calls[:calls]
	return reached.Bool()
}
