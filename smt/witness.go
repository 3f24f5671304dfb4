package smt

import (
	"context"
	"errors"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/model"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/types"
)

// A Witness is an input on which the evaluator has seen a property fail.
type Witness struct {
	// Inputs has one closed term for each binder.
	Inputs []o1.Term
	// Fault is the runtime error, or nil if the property was false.
	Fault error
}

// Verdict returns Refuted or Faults.
func (w *Witness) Verdict() Verdict {
	if w.Fault != nil {
		return Faults
	}
	return Refuted
}

func (w *Witness) result() Result { return Result{verdict: w.Verdict(), Witness: w} }

// Confirm runs a property on inputs, one closed term for each binder, and
// returns a Witness if it is false or faults there. Inputs of the wrong types
// confirm nothing, and neither does running out of fuel, depth or a limit.
func Confirm(ctx context.Context, defs o1.Defs, goal o1.PropRef, inputs []o1.Term) (*Witness, error) {
	return newRunner(defs).confirm(ctx, goal, inputs)
}

// A runner evaluates properties. It is safe for concurrent use.
type runner struct {
	defs     o1.Defs
	compiler *eval.Compiler
}

func newRunner(defs o1.Defs) *runner { return &runner{defs, eval.NewCompiler(defs)} }

func (r *runner) lookup(goal o1.PropRef) (o1.Prop, *eval.Function, error) {
	prop, err := claim.Detach(r.defs, goal)
	if err != nil {
		return prop, nil, err
	}
	self, err := r.compiler.Function(goal.Def)
	return prop, self, err
}

// test runs the cases of SPEC §4. The result is Falsified or Open.
func (r *runner) test(ctx context.Context, metas o1.Metas, goal o1.PropRef) (Result, error) {
	prop, self, err := r.lookup(goal)
	if err != nil {
		return Result{}, err
	}
	prepared, err := gen.Prepare(r.compiler, prop, self, gen.Options{})
	if err != nil {
		return Result{}, err
	}
	outcome, err := prepared.Test(ctx, gen.Trial{Owner: goal.Def, Index: goal.Prop, Cases: gen.Cases, Fuel: eval.DefaultFuel})
	switch {
	case err != nil || outcome.OK():
		return Result{}, err
	case outcome.NoBaseCase != nil:
		return Result{verdict: Falsified, Detail: outcome.NoBaseCase.Error()}, nil
	}
	text, err := outcome.Counterexample(metas)
	return Result{verdict: Falsified, Detail: text}, err
}

func (r *runner) confirmModel(ctx context.Context, goal o1.PropRef, m *model.Model, point []*smtlib.Expr) (*Witness, error) {
	inputs, ok := m.Terms(point)
	if !ok {
		return nil, nil
	}
	return r.confirm(ctx, goal, inputs)
}

func (r *runner) confirm(ctx context.Context, goal o1.PropRef, inputs []o1.Term) (*Witness, error) {
	prop, self, err := r.lookup(goal)
	if err != nil || len(inputs) != len(prop.Binders) {
		return nil, err
	}
	machine := eval.NewMachine()
	machine.DetectLoops = true
	run := func(t o1.Term, self *eval.Function, values ...eval.Value) (eval.Value, error) {
		program, err := r.compiler.Compile(t, len(values), self)
		if err != nil {
			return eval.Value{}, err
		}
		return machine.Run(ctx, program, values...)
	}

	values := make([]eval.Value, len(inputs))
	for i, input := range inputs {
		if t, err := types.TypeOf(r.defs, types.Scope{}, input); err != nil || !o1.EqualTypes(t, prop.Binders[i]) {
			return nil, nil
		}
		values[i], err = run(input, nil)
		if err != nil {
			return nil, unlessSkipped(err)
		}
	}
	holds, err := run(prop.Body, self, values...)
	switch {
	case eval.IsFault(err) || err == nil && !holds.Bool():
		return &Witness{Inputs: inputs, Fault: err}, nil
	case err != nil:
		return nil, unlessSkipped(err)
	}
	return nil, nil
}

// unlessSkipped drops the errors that only say that a run decided nothing.
func unlessSkipped(err error) error {
	var runtime eval.Error
	var limit *o1.LimitError
	if errors.As(err, &runtime) || errors.As(err, &limit) {
		return nil
	}
	return err
}
