package oathtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/internal/call"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
)

// Agrees fails the test unless the Go function impl gives what the function name
// does, on every input that a search tries. impl may take a context first, and may
// return an error too. It must return one exactly where the model fails, or has a
// result that does not fit. A generic function is tried with Int for each type.
func (m *Model) Agrees(t TB, name string, impl any, opts ...Option) {
	t.Helper()
	report, err := m.agrees(name, impl, newOptions(opts))
	if err != nil {
		t.Fatalf("%v", err)
	} else if report != "" {
		t.Errorf("%s", report)
	}
}

func (m *Model) agrees(name string, impl any, o options) (report string, err error) {
	f, err := call.Lookup(m.env, name)
	if err != nil {
		return "", err
	}
	typeArgs := slices.Repeat([]o1.Type{o1.IntType}, f.TypeVars)
	s, err := m.newSubject(f, typeArgs, impl, o)
	if err != nil {
		return "", err
	}
	guard, err := m.guard(o.where, f.Naming.Params, s.params)
	if err != nil {
		return "", err
	}
	// The two binders before the parameters are the Go functions fits and apply.
	arity := len(s.params)
	fits, got, want := s.applied(&o1.Var{Index: arity + 1}), s.applied(&o1.Var{Index: arity}), s.applied(&o1.Ref{ID: f.ID, TypeArgs: typeArgs})
	failure, values, err := m.search(o1.Prop{
		Binders: append([]o1.Type{o1.Arrow(s.params, o1.BoolType), o1.Arrow(s.params, s.result)}, s.params...),
		Body:    provided(fits, provided(guard, &o1.Prim{Op: o1.OpEq, Args: []o1.Term{got, want}})),
	}, s, o, call.Curry(arity, s.fits), call.Curry(arity, s.apply))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if failure == nil {
		return "", nil
	}
	written, outcome := s.show(values, m.sources(failure.Inputs))
	return fmt.Sprintf("%s\n  Go:   %s\n  Oath: %s%s", written, outcome, describe(s.expected(values)), cutShort(failure)), nil
}

func provided(guard, claim o1.Term) o1.Term {
	return &o1.If{Cond: guard, Then: claim, Else: &o1.Bool{Value: true}}
}

var errNothingChecked = errors.New("no input met the guard and fitted Go's types, so nothing was checked")

// search returns an input on which prop fails, with its values, or nil. Its first
// binders are fixed.
func (m *Model) search(prop o1.Prop, s *subject, o options, fixed ...eval.Value) (*explore.Failure, []eval.Value, error) {
	o.search.Edges = s.edges()
	defs, ref, err := m.pose(prop)
	if err != nil {
		return nil, nil, err
	}
	o.search.Fixed, o.search.Builders = fixed, m.builders()
	result, err := explore.Search(context.Background(), defs, ref, o.search)
	switch {
	case err != nil:
		return nil, nil, err
	case result.Failure == nil && result.Reached == 0:
		return nil, nil, errNothingChecked
	case result.Failure == nil:
		return nil, nil, nil
	}
	values, err := m.evalAll(result.Failure.Inputs)
	return result.Failure, values, err
}

func (m *Model) sources(inputs []o1.Term) (all []string) {
	for _, input := range inputs {
		all = append(all, source.Value(m.env, input))
	}
	return all
}

func cutShort(f *explore.Failure) string {
	if f.Minimal {
		return ""
	}
	return "\n  shrinking was cut short, so a simpler input may fail too"
}

// Satisfies fails the test for each property of the function name that is false
// with the Go function impl in its place. That suits an implementation which may
// differ from the model where the properties allow. impl is as for [Model.Agrees].
func (m *Model) Satisfies(t TB, name string, impl any, opts ...Option) {
	t.Helper()
	f, err := call.Lookup(m.env, name)
	if err == nil && len(f.Props) == 0 {
		err = fmt.Errorf("%s has no properties", name)
	}
	if err != nil {
		t.Fatalf("%v", err)
		return
	}
	for i := range f.Props {
		report, err := m.satisfies(f, i, impl, newOptions(opts))
		if err != nil {
			report = "it cannot be checked: " + err.Error()
		}
		if report != "" {
			t.Errorf("%s.%s: %s", name, f.Naming.PropName(i), report)
		}
	}
}

// maxCalls is how many calls of the Go function a report lists.
const maxCalls = 10

func (m *Model) satisfies(f *call.Func, index int, impl any, o options) (report string, err error) {
	prop := f.Props[index]
	r := &selfReplacer{defs: m.env, typeArgs: slices.Repeat([]o1.Type{o1.IntType}, f.TypeVars)}
	body := r.replace(prop.Body, len(prop.Binders))
	if r.err != nil {
		return "", r.err
	}
	s, err := m.newSubject(f, r.typeArgs, impl, o)
	if err != nil {
		return "", err
	}
	prop = o1.Prop{Binders: append([]o1.Type{o1.Arrow(s.params, s.result)}, prop.Binders...), Body: body}
	failure, values, err := m.search(prop, s, o, call.Curry(len(s.params), s.apply))
	if failure == nil || err != nil {
		return "", err
	}

	outcome := "it is false"
	if failure.Fault != nil {
		outcome = failure.Fault.Error()
	}
	var bindings []string
	for i, text := range m.sources(failure.Inputs) {
		bindings = append(bindings, nameAt(m.binderNames(f, index), i)+" = "+text)
	}
	if bindings != nil {
		outcome += " for " + strings.Join(bindings, ", ")
	}
	lines := []string{outcome}
	recorded := call.Curry(len(s.params), func(args []eval.Value) (eval.Value, error) {
		written, outcome := s.show(args, nil)
		if line := "  " + written + " gives " + outcome; len(lines) <= maxCalls && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		return s.apply(args)
	})
	program, err := eval.NewCompiler(m.env).Compile(body, len(prop.Binders), nil)
	if err != nil {
		return "", err
	}
	_, _ = eval.NewMachine().Run(context.Background(), program, slices.Insert(values, 0, recorded)...) // it fails as before
	return strings.Join(lines, "\n") + cutShort(failure), nil
}

// binderNames returns those of a property, if the model has its source.
func (m *Model) binderNames(f *call.Func, index int) (names []string) {
	if m.project == nil {
		return nil
	}
	if d := m.project.ByNominal(f.ID); d != nil && d.Source != nil {
		_, names = d.Source.Prop(index)
	}
	return names
}

// A selfReplacer puts a variable, outside all the others, in the place of self.
type selfReplacer struct {
	defs     o1.Defs
	typeArgs []o1.Type // that self has
	seen     bool
	err      error
}

func (r *selfReplacer) replace(t o1.Term, locals int) o1.Term {
	kids := o1.Children(t)
	bound := make([]int, len(kids))
	switch t := t.(type) {
	case *o1.Self:
		if r.seen && !slices.EqualFunc(r.typeArgs, t.TypeArgs, o1.EqualTypes) {
			r.err = errors.New("it calls the function at several types")
		}
		r.typeArgs, r.seen = t.TypeArgs, true
		return &o1.Var{Index: locals}
	case *o1.Lam, *o1.Let:
		bound[len(kids)-1] = 1
	case *o1.Match:
		data, err := o1.LookupData(r.defs, t.Data)
		if err != nil {
			r.err = err
			return t
		}
		for i, fields := range data.Ctors {
			bound[1+i] = len(fields)
		}
	}
	for i, kid := range kids {
		kids[i] = r.replace(kid, locals+bound[i])
	}
	return o1.Rebuild(t, kids)
}
