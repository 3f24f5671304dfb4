// Package call runs Oath functions on Go values and on JSON, by the table of
// package boundary. Every value is checked against its type on the way.
package call

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A Func is a named function.
type Func struct {
	*o1.Func
	Name   string
	ID     o1.ID
	Naming o1.Naming
}

// Lookup returns the function that name is bound to.
func Lookup(env o1.Env, name string) (*Func, error) {
	id, err := env.Resolve(name)
	if errors.Is(err, o1.ErrNotFound) {
		names, _ := env.Names()
		if near := text.Nearest(name, names); near != "" {
			err = fmt.Errorf("%w; did you mean %s?", err, near)
		}
	}
	if err != nil {
		return nil, err
	}
	return lookupID(env, name, id)
}

func lookupID(env o1.Env, name string, id o1.ID) (*Func, error) {
	def, err := env.Def(id)
	if err != nil {
		return nil, err
	}
	f, ok := def.(*o1.Func)
	if !ok {
		return nil, fmt.Errorf("%s is a datatype, and cannot be called", name)
	}
	meta, err := env.Meta(id)
	if err != nil {
		return nil, err
	}
	return &Func{f, name, id, meta.Naming(name)}, nil
}

// paramNames is never nil.
func (f *Func) paramNames() []string { return append([]string{}, f.Naming.Params...) }

// Signature returns the plan for f as a Go function type.
func (p *Planner) Signature(f *Func, goType reflect.Type) (*Plan, error) {
	if goType == nil || goType.Kind() != reflect.Func {
		return nil, fmt.Errorf("%s needs a func, not %v", f.Name, goType)
	}
	t, err := p.resolve(f.Type)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Kind: Function, Go: goType, oath: t}
	if err := p.planFunction(plan, t, f.paramNames()); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return plan, nil
}

// Bind returns the function name as a Go function of type goType.
func Bind(env o1.Env, name string, goType reflect.Type, variants ...any) (reflect.Value, error) {
	f, err := Lookup(env, name)
	if err != nil {
		return reflect.Value{}, err
	}
	planner := NewPlanner(env, f.Naming, variants...)
	plan, err := planner.Signature(f, goType)
	if err != nil {
		return reflect.Value{}, err
	}
	if !plan.hasError {
		return reflect.Value{}, fmt.Errorf("%s: %v must return an error too", name, goType)
	}
	plan.apply, err = f.application(planner.compiler, len(plan.Parts)-1)
	return plan.goFunction(context.Background(), eval.Value{}, f.paramNames()), err
}

// application compiles a call of f. Its first input is not used.
func (f *Func) application(c *eval.Compiler, arity int) (*eval.Program, error) {
	args := make([]o1.Term, arity)
	for i := range args {
		args[i] = &o1.Var{Index: arity - 1 - i}
	}
	return c.Compile(o1.Apply(&o1.Ref{ID: f.ID}, args...), arity+1, nil)
}

// No call lasts long enough to burn endlessFuel. Unlike unlimited fuel, it keeps the
// evaluator's bound on memory.
const endlessFuel = eval.Unlimited / 2

var machines = sync.Pool{New: func() any { return &eval.Machine{Fuel: endlessFuel, Depth: boundary.MaxDepth} }}

func run(ctx context.Context, p *eval.Program, inputs []eval.Value) (eval.Value, error) {
	m := machines.Get().(*eval.Machine)
	v, err := m.Run(ctx, p, inputs...)
	if m.Spent() < eval.DefaultFuel { // else it may hold a large stack
		machines.Put(m)
	}
	return v, err
}

// goFunction returns the Go function that applies f. ctx serves if it takes none.
func (p *Plan) goFunction(ctx context.Context, f eval.Value, names []string) reflect.Value {
	result := p.Parts[len(p.Parts)-1]
	call := func(ctx context.Context, args []reflect.Value) (none reflect.Value, err error) {
		if p.hasContext && args[0].IsNil() {
			return none, at("the context", errNil)
		} else if p.hasContext {
			ctx, args = args[0].Interface().(context.Context), args[1:]
		}
		inputs := append(make([]eval.Value, 0, len(p.Parts)), f)
		for i, arg := range args {
			input, err := p.Parts[i].FromGo(ctx, arg)
			if err != nil {
				return none, at(paramName(names, i), err)
			}
			inputs = append(inputs, input)
		}
		v, err := run(ctx, p.apply, inputs)
		if err != nil {
			return none, err
		}
		out, err := result.ToGo(ctx, v)
		return out, at(resultName(names), err)
	}
	return reflect.MakeFunc(p.Go, func(args []reflect.Value) []reflect.Value {
		out, err := call(ctx, args)
		if err != nil {
			return []reflect.Value{reflect.Zero(result.Go), reflect.ValueOf(&err).Elem()}
		}
		return []reflect.Value{out, reflect.Zero(errorType)}
	})
}

// hostFunction returns the Go function f as a value.
func (p *Plan) hostFunction(ctx context.Context, f reflect.Value) eval.Value {
	return Curry(len(p.Parts)-1, func(values []eval.Value) (eval.Value, error) {
		args, err := p.Arguments(ctx, values)
		if err != nil {
			return eval.Value{}, err
		}
		out, err := p.Invoke(ctx, f, args)
		if err != nil {
			return eval.Value{}, err
		}
		v, err := p.Parts[len(args)].FromGo(ctx, out)
		return v, at(resultName(nil), err)
	})
}

// Curry returns a function value that calls f once it has arity arguments, which
// is at least one.
func Curry(arity int, f func([]eval.Value) (eval.Value, error)) eval.Value {
	return eval.Host(func(arg eval.Value) (eval.Value, error) {
		if arity == 1 {
			return f([]eval.Value{arg})
		}
		return Curry(arity-1, func(rest []eval.Value) (eval.Value, error) { return f(slices.Insert(rest, 0, arg)) }), nil
	})
}

// Arguments returns the Go values for the parameters of a function.
func (p *Plan) Arguments(ctx context.Context, values []eval.Value) ([]reflect.Value, error) {
	args := make([]reflect.Value, len(values))
	for i, v := range values {
		arg, err := p.Parts[i].ToGo(ctx, v)
		if err != nil {
			return nil, at(paramName(nil, i), err)
		}
		args[i] = arg
	}
	return args, nil
}

// A PanicError reports a Go function that panicked.
type PanicError struct{ Value any }

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// Invoke calls the Go function f, whose plan is p.
func (p *Plan) Invoke(ctx context.Context, f reflect.Value, args []reflect.Value) (out reflect.Value, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &PanicError{cause}
		}
	}()
	if p.hasContext {
		args = slices.Concat([]reflect.Value{reflect.ValueOf(ctx)}, args)
	}
	results := f.Call(args)
	if p.hasError {
		err, _ = results[1].Interface().(error)
	}
	return results[0], err
}
