// Package program runs a definition as a command-line program.
//
// An entry point has the type (-> (List Str) Str), optionally after a record of
// capabilities, each a (-> Str Str) named env, readfile or fetch. [Load] checks
// one, and [Program.Run] runs it with the capabilities that the caller grants.
// [System] has the real ones.
//
// [Build] makes a standalone executable: a copy of a runtime with the program's
// bundle attached. So a built program runs on the very evaluator that tested it,
// and building needs no compiler.
package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A Program is a function that has the type of an entry point.
type Program struct {
	// Needs names the capabilities that it takes, in ascending order.
	Needs []string

	defs      o1.Defs
	id        o1.ID
	hasRecord bool // it takes a record of capabilities, if only an empty one
	str, list *eval.Datatype
}

// ErrNotEntry refuses a definition that does not have the type of an entry point.
var ErrNotEntry = errors.New("an entry point is a function of type (-> (List Str) Str), optionally after a record of (-> Str Str) capabilities named env, fetch or readfile")

// Load returns the definition id as a program. It looks at its type alone.
func Load(defs o1.Defs, id o1.ID) (*Program, error) {
	def, err := defs.Def(id)
	if err != nil {
		return nil, err
	}
	f, ok := def.(*o1.Func)
	if !ok || f.TypeVars > 0 {
		return nil, ErrNotEntry
	}
	str := &o1.DataType{ID: sequence(o1.IntType)}
	list := &o1.DataType{ID: sequence(o1.TypeVar(0), o1.TypeVar(0)), Args: []o1.Type{str}}
	p := &Program{defs: defs, id: id, str: eval.NewDatatype(str.ID), list: eval.NewDatatype(list.ID)}

	main := f.Type
	if outer, ok := main.(*o1.FunType); ok {
		if record, ok := outer.Dom.(*o1.RecordType); ok {
			main, p.hasRecord = outer.Cod, true
			for _, field := range record.Fields {
				if !slices.Contains(Capabilities(), field.Name) || !o1.EqualTypes(field.Type, &o1.FunType{Dom: str, Cod: str}) {
					return nil, ErrNotEntry
				}
				p.Needs = append(p.Needs, field.Name)
			}
		}
	}
	if !o1.EqualTypes(main, &o1.FunType{Dom: list, Cod: str}) {
		return nil, ErrNotEntry
	}
	return p, nil
}

// sequence returns the hash of the datatype that is empty, or an element and more
// of itself. Str and List are known by this shape, whatever a store calls them.
func sequence(element o1.Type, params ...o1.Type) o1.ID {
	id, _ := o1.Hash(&o1.Data{TypeVars: len(params), Ctors: [][]o1.Type{{}, {element, &o1.RecType{Args: params}}}}) // it is well formed
	return id
}

// A DeniedError reports the capabilities that a program needs and was not granted.
type DeniedError struct{ Missing []string }

func (e *DeniedError) Error() string {
	return "the program needs capabilities that it was not granted: " + strings.Join(e.Missing, ", ")
}

// Run calls the program on args and returns its result. It does not start unless
// each of p.Needs is granted. A runtime error is an [eval.Error].
func (p *Program) Run(ctx context.Context, granted map[string]Capability, args []string) (string, error) {
	missing := slices.DeleteFunc(slices.Clone(p.Needs), func(name string) bool { return granted[name] != nil })
	if len(missing) > 0 {
		return "", &DeniedError{Missing: missing}
	}
	argv := p.list.New(0)
	for _, arg := range slices.Backward(args) {
		argv = p.list.New(1, boundary.ToStr(p.str, arg), argv)
	}
	call, inputs := o1.Apply(&o1.Ref{ID: p.id}, &o1.Var{Index: 0}), []eval.Value{argv}
	if p.hasRecord {
		call, inputs = o1.Apply(&o1.Ref{ID: p.id}, &o1.Var{Index: 1}, &o1.Var{Index: 0}), []eval.Value{p.record(ctx, granted), argv}
	}
	compiled, err := eval.NewCompiler(p.defs).Compile(call, len(inputs), nil)
	if err != nil {
		return "", err
	}
	machine := eval.NewMachine()
	machine.Fuel, machine.Depth = eval.Unlimited, boundary.MaxDepth
	result, err := machine.Run(ctx, compiled, inputs...)
	if err != nil {
		return "", err
	}
	return boundary.FromStr(result)
}

func (p *Program) record(ctx context.Context, granted map[string]Capability) eval.Value {
	fields := make([]eval.Value, len(p.Needs))
	for i, name := range p.Needs {
		fields[i] = p.function(ctx, name, granted[name])
	}
	return eval.NewRecordShape(p.Needs...).New(fields...)
}

// function returns a capability as a function of the language. Properties are
// tested and proven of functions, so the world is asked once for each argument,
// and its answer stands for the rest of the run.
func (p *Program) function(ctx context.Context, name string, ask Capability) eval.Value {
	answers := map[string]string{}
	return eval.Host(func(v eval.Value) (eval.Value, error) {
		arg, err := boundary.FromStr(v)
		if err != nil {
			return eval.Value{}, fmt.Errorf("%s: %w", name, err)
		}
		answer, asked := answers[arg]
		if !asked {
			answer, err = ask(ctx, arg)
			if errors.As(err, new(*o1.LimitError)) {
				return eval.Value{}, fmt.Errorf("%s: %w", name, err)
			} else if err != nil {
				answer = "" // the language has no other way to hear of it
			}
			answers[arg] = answer
		}
		return boundary.ToStr(p.str, answer), ctx.Err()
	})
}
