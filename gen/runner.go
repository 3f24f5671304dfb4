package gen

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/budget"
)

// A runner runs cases of one trial on one goroutine.
type runner struct {
	*Property
	trial   Trial
	machine *eval.Machine
	drawing drawing
	budget  *budget.Budget // may be nil
	work    int64          // fuel and generated nodes so far

	// passed holds the inputs of costly cases, by hash. Inputs come round
	// again: 200 cases draw an Int from only 41 values.
	passed map[uint64][]eval.Value
}

// costly is the fuel from which a case is slower to run than to remember.
const costly = 400

// runners keeps machines, whose stacks are slow to grow again.
var runners = sync.Pool{New: func() any {
	return &runner{machine: eval.NewMachine(), passed: map[uint64][]eval.Value{}}
}}

func newRunner(ctx context.Context, p *Property, t Trial) *runner {
	r := runners.Get().(*runner)
	r.Property, r.trial, r.work, r.machine.Fuel = p, t, 0, t.Fuel
	r.budget = budget.Of(ctx)
	return r
}

func (r *runner) release() {
	clear(r.passed)
	runners.Put(r)
}

// run runs case c. If it fails, the result is that of the whole trial, given
// that the cases before it pass.
func (r *runner) run(ctx context.Context, c, maxNodes int) (Result, error) {
	seed, size := caseSeed(r.trial.Owner, r.trial.Index, c)
	inputs, err := r.drawing.draw(r.inputs, seed, size, maxNodes, r.room(budget.Light))
	if err == errNoRoom {
		var turnOver func()
		ctx, turnOver, err = r.budget.Turn(ctx)
		if err != nil {
			return Result{}, err
		}
		defer turnOver()
		defer func() { r.drawing = drawing{} }()
		inputs, err = r.drawing.draw(r.inputs, seed, size, maxNodes, r.room(r.budget.Bytes))
	}
	if err == errNoRoom {
		return Result{}, r.budget.Exceeded()
	}
	if err != nil {
		if noBase, ok := errors.AsType[*NoBaseCaseError](err); ok {
			return Result{Passed: c, NoBaseCase: noBase}, nil
		}
		return Result{}, err
	}
	r.work += int64(r.drawing.nodes)
	if r.hasPassed(inputs) {
		return Result{}, nil
	}
	verdict, err := r.machine.Run(ctx, r.program, inputs...)
	r.work += r.machine.Spent()
	if verdict.Bool() {
		r.remember(inputs)
		return Result{}, nil
	}
	if _, fault := errors.AsType[eval.Error](err); err != nil && !fault {
		return Result{}, err
	}
	return Result{Passed: c, Failed: true, Inputs: slices.Clone(inputs), Fault: err, nodes: r.drawing.nodes}, nil
}

// nodeBytes is the size of an object, and of the field that leads to it.
const nodeBytes = 56

// room returns how many generated nodes fit in the given part of the budget.
func (r *runner) room(bytes int) int {
	if r.budget == nil {
		return math.MaxInt
	}
	return bytes / nodeBytes
}

func (r *runner) hasPassed(inputs []eval.Value) bool {
	return len(r.passed) > 0 && r.drawing.small() && slices.EqualFunc(r.passed[hash(inputs)], inputs, eval.Same)
}

func (r *runner) remember(inputs []eval.Value) {
	if r.machine.Spent() >= costly && r.drawing.small() {
		r.passed[hash(inputs)] = slices.Clone(inputs)
	}
}

func hash(values []eval.Value) (h uint64) {
	for _, v := range values {
		h = 31*h + v.Hash()
	}
	return h
}
