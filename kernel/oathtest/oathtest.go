// Package oathtest holds hand-written Go to a model that is written in Oath.
//
// [Load] a project in a test. [Model.Agrees] checks that a Go function gives what an
// Oath function does, and [Model.Satisfies] that it has that function's properties.
// Both search as `oath explore` does, shrink what fails, and print it as Go. A panic
// is a failure. [Values] is a rapid generator for any Oath type, and [Frozen] checks
// the model's own proofs.
//
// Values cross between the languages as they do for kernel.Bind. An input that the
// Go types cannot hold is passed over. The same seed tries the same inputs.
package oathtest

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// TB is the part of a test or a benchmark that this package reports to.
type TB interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// A Model is the definitions that tests refer to. It is safe for concurrent use.
type Model struct {
	env     *shorthand.Env
	project *project.Project // nil unless it was loaded
}

// Load reads folders and files as one project. A mistake in it ends the test.
func Load(t TB, paths ...string) *Model {
	t.Helper()
	p, err := project.Load(paths...)
	if err == nil {
		err = p.Err()
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	return &Model{env: p.Nominal, project: p}
}

// New returns the model of a store's snapshot, or of a project's Nominal view.
func New(env o1.Env) *Model {
	withAliases, ok := env.(*shorthand.Env)
	if !ok {
		withAliases = &shorthand.Env{Env: env}
	}
	return &Model{env: withAliases}
}

// An Option configures one check or generator.
type Option func(*options)

type options struct {
	search   explore.Options
	where    string
	variants []any
}

const defaultCases = 10_000

func newOptions(given []Option) options {
	o := options{search: explore.Options{Cases: defaultCases}, where: "true"}
	for _, set := range given {
		set(&o)
	}
	return o
}

// Cases sets the number of inputs to try. The default is 10,000.
func Cases(n int) Option { return func(o *options) { o.search.Cases = n } }

// Seed picks other inputs.
func Seed(seed uint64) Option { return func(o *options) { o.search.Seed = seed } }

// Where keeps to the inputs of which an Oath expression is true. For [Model.Agrees]
// its variables are the function's parameters, and for [Values] the value is called
// it. [Model.Satisfies] goes by each property's own guard.
func Where(guard string) Option { return func(o *options) { o.where = guard } }

// Variants gives a value of each struct of the interfaces that stand for datatypes,
// such as &Circle{}.
func Variants(structs ...any) Option {
	return func(o *options) { o.variants = append(o.variants, structs...) }
}

// parseForm reads a type or an expression.
func parseForm(text string) (*syntax.File, *syntax.Form, error) {
	file, err := syntax.Parse("", []byte(text))
	if err != nil {
		return nil, nil, err
	}
	if len(file.Forms) != 1 {
		return nil, nil, errors.New("it must be one form")
	}
	return file, file.Forms[0], nil
}

// guard returns the condition of Where, over variables of the given names and types.
func (m *Model) guard(where string, names []string, types []o1.Type) (o1.Term, error) {
	file, form, err := parseForm(where)
	if err != nil {
		return nil, fmt.Errorf("the guard %s: %w", where, err)
	}
	var scope syntax.Scope
	for i, t := range types {
		scope.Locals = append(scope.Locals, syntax.Local{Name: nameAt(names, i), Type: t})
	}
	expr, err := m.env.Expr(file, form, scope, o1.BoolType)
	if err != nil {
		return nil, fmt.Errorf("the guard %s: %w", where, err)
	}
	return expr.Term, nil
}

func nameAt(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("x%d", i)
}

// pose returns definitions in which a made-up property can be searched.
func (m *Model) pose(prop o1.Prop) (o1.Defs, o1.PropRef, error) {
	env := o1.NewMemory(m.env)
	id, err := env.Define("the check", &o1.Func{Type: o1.BoolType, Body: &o1.Bool{}, Props: []o1.Prop{prop}}, o1.Naming{})
	return env, o1.PropRef{Def: id}, err
}

// builders returns every function of the model, for getting past guards.
func (m *Model) builders() (ids []o1.ID) {
	names, _ := m.env.Names() // without them a search is only weaker
	for _, name := range names {
		if id, err := m.env.Resolve(name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// evalAll returns the values of closed terms.
func (m *Model) evalAll(terms []o1.Term) (values []eval.Value, err error) {
	for _, t := range terms {
		v, err := eval.Eval(context.Background(), m.env, t)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}
