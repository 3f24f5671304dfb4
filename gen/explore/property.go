package explore

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// ErrInputs is wrapped by the error for inputs that do not fit a property's
// binders.
var ErrInputs = errors.New("the inputs do not fit the property")

// A Failure is an input on which the evaluator has seen a property fail.
type Failure struct {
	// Inputs has one closed term for each binder.
	Inputs []o1.Term
	// Fault is the runtime error, or nil if the property was false.
	Fault error
	// Minimal says that shrinking ended because no simpler input near this one
	// fails in the same way, and not because it ran out of work.
	Minimal bool
}

// A property is one as it is written, compiled for the plain evaluator, which
// has the last word on every input.
type property struct {
	o1.Prop
	ref      o1.PropRef
	compiler *eval.Compiler
	self     *eval.Function
	body     *eval.Program
	guard    *eval.Program // nil if there is none
	machine  *eval.Machine
}

func lookupProp(defs o1.Defs, ref o1.PropRef) (o1.Prop, error) {
	f, err := o1.LookupFunc(defs, ref.Def)
	if err != nil {
		return o1.Prop{}, err
	}
	if ref.Prop < 0 || ref.Prop >= len(f.Props) {
		return o1.Prop{}, fmt.Errorf("property %d of #%s: %w", ref.Prop, ref.Def.Short(), o1.ErrNotFound)
	}
	return f.Props[ref.Prop], nil
}

func newProperty(c *eval.Compiler, ref o1.PropRef) (p *property, err error) {
	p = &property{ref: ref, compiler: c, machine: eval.NewMachine()}
	p.machine.DetectLoops = true
	if p.Prop, err = lookupProp(c.Defs(), ref); err != nil {
		return nil, err
	}
	if p.self, err = c.Function(ref.Def); err != nil {
		return nil, err
	}
	if p.body, err = c.Compile(p.Body, len(p.Binders), p.self); err != nil {
		return nil, err
	}
	if guard := Guard(c.Defs(), p.Prop); guard != nil {
		p.guard, err = c.Compile(guard, len(p.Binders), p.self)
	}
	return p, err
}

// eval evaluates a part of the property, whose free variables are locals.
func (p *property) eval(ctx context.Context, t o1.Term, locals ...eval.Value) (eval.Value, error) {
	program, err := p.compiler.Compile(t, len(locals), p.self)
	if err != nil {
		return eval.Value{}, err
	}
	return p.machine.Run(ctx, program, locals...)
}

// values typechecks and evaluates inputs.
func (p *property) values(ctx context.Context, inputs []o1.Term) ([]eval.Value, error) {
	if len(inputs) != len(p.Binders) {
		return nil, fmt.Errorf("%w: there are %d, for %d binders", ErrInputs, len(inputs), len(p.Binders))
	}
	values := make([]eval.Value, len(inputs))
	for i, input := range inputs {
		t, err := types.TypeOf(p.compiler.Defs(), types.Scope{}, input)
		if err != nil || !o1.EqualTypes(t, p.Binders[i]) {
			return nil, fmt.Errorf("%w: number %d is not of its binder's type", ErrInputs, i+1)
		}
		if values[i], err = p.eval(ctx, input); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// confirm returns the failure of the property on inputs, or nil. It finishes
// even if ctx has ended, so that a timeout loses no find.
func (p *property) confirm(ctx context.Context, inputs []o1.Term) *Failure {
	ctx = context.WithoutCancel(ctx)
	values, err := p.values(ctx, inputs)
	if err != nil {
		return nil
	}
	if holds, err := p.machine.Run(ctx, p.body, values...); eval.IsFault(err) || err == nil && !holds.Bool() {
		return &Failure{Inputs: inputs, Fault: err}
	}
	return nil
}
