package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

	cutShort bool // shrinking began, and ran out of work
}

// A property is one as it is written, compiled for the plain evaluator, which
// has the last word on every input.
type property struct {
	o1.Prop               // with only the binders that inputs are for
	fixed    []eval.Value // the values of those before them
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

func newProperty(c *eval.Compiler, ref o1.PropRef, fixed ...eval.Value) (*property, error) {
	prop, err := lookupProp(c.Defs(), ref)
	if err != nil {
		return nil, err
	}
	if len(fixed) > len(prop.Binders) {
		return nil, fmt.Errorf("%w: %d are fixed, of %d binders", ErrInputs, len(fixed), len(prop.Binders))
	}
	p := &property{Prop: prop, fixed: fixed, ref: ref, compiler: c, machine: eval.NewMachine()}
	p.Binders, p.machine.DetectLoops = prop.Binders[len(fixed):], true
	p.self, err = c.Function(ref.Def)
	if err != nil {
		return nil, err
	}
	p.body, err = c.Compile(prop.Body, len(prop.Binders), p.self)
	if guard := Guard(c.Defs(), prop); guard != nil && err == nil {
		p.guard, err = c.Compile(guard, len(prop.Binders), p.self)
	}
	return p, err
}

// locals returns the values of all the binders, given those of an input.
func (p *property) locals(values []eval.Value) []eval.Value {
	if p.fixed == nil {
		return values
	}
	return slices.Concat(p.fixed, values)
}

// neverMet returns the claim that no input gets past the guards.
func (p *property) neverMet() o1.Prop {
	return o1.Prop{Binders: p.Binders, Body: prim(o1.OpNot, withSelf(Guard(p.compiler.Defs(), p.Prop), p.ref.Def))}
}

// eval evaluates a part of the property, whose free variables are locals.
func (p *property) eval(ctx context.Context, t o1.Term, locals ...eval.Value) (eval.Value, error) {
	program, err := p.compiler.Compile(t, len(locals), p.self)
	if err != nil {
		return eval.Value{}, err
	}
	return p.machine.Run(ctx, program, locals...)
}

func checkInputs(defs o1.Defs, binders []o1.Type, inputs []o1.Term) error {
	if len(inputs) != len(binders) {
		return fmt.Errorf("%w: there are %d, for %d binders", ErrInputs, len(inputs), len(binders))
	}
	for i, input := range inputs {
		if t, err := types.TypeOf(defs, types.Scope{}, input); err != nil || !o1.EqualTypes(t, binders[i]) {
			return fmt.Errorf("%w: number %d is not of its binder's type", ErrInputs, i+1)
		}
	}
	return nil
}

// values typechecks and evaluates inputs.
func (p *property) values(ctx context.Context, inputs []o1.Term) ([]eval.Value, error) {
	err := checkInputs(p.compiler.Defs(), p.Binders, inputs)
	values := make([]eval.Value, len(inputs))
	for i := 0; i < len(inputs) && err == nil; i++ {
		values[i], err = p.eval(ctx, inputs[i])
	}
	return values, err
}

// confirm returns the failure of the property on inputs, or nil. It finishes
// even if ctx has ended, so that a timeout loses no find.
func (p *property) confirm(ctx context.Context, inputs []o1.Term) *Failure {
	ctx = context.WithoutCancel(ctx)
	values, err := p.values(ctx, inputs)
	if err != nil {
		return nil
	}
	holds, err := p.machine.Run(ctx, p.body, p.locals(values)...)
	if eval.IsFault(err) || err == nil && !holds.Bool() {
		return &Failure{Inputs: inputs, Fault: err}
	}
	return nil
}
