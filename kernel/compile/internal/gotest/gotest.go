// Package gotest writes the tests of a generated package: calls that the
// evaluator has answered, and a fuzz target for each property.
package gotest

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/compile/internal/bytecode"
	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A Subject is an exported function.
type Subject struct {
	Name      string // in Go
	ID        o1.ID
	Def       *o1.Func
	PropNames []string
	Exact     int // its number in the package's interpreted program
}

// A writer writes the tests of one package.
type writer struct {
	types      *gotype.Set
	evaluator  *eval.Compiler
	machine    *eval.Machine
	subjects   map[*tree.Func]Subject
	properties bytecode.Program
	used       []*gotype.Type
	text       strings.Builder
}

// Write returns tests of subjects, with up to so many cases for each.
func Write(ctx context.Context, defs o1.Defs, types *gotype.Set, subjects []Subject, cases int) (string, error) {
	w := &writer{types: types, evaluator: eval.NewCompiler(defs), machine: eval.NewMachine(), subjects: map[*tree.Func]Subject{}}
	w.machine.Fuel, w.properties = 200_000, bytecode.Program{Source: types.Source, Native: w.shipped}
	for _, s := range subjects {
		w.subjects[types.Source.Func(s.ID)] = s
	}
	for _, s := range subjects {
		if err := w.test(ctx, s, cases); err != nil {
			return "", err
		}
		for i := range s.Def.Props {
			w.fuzz(s, i)
		}
	}
	fmt.Fprintf(&w.text, "// oathProperties holds the properties. They call the exported functions.\nvar oathProperties = %s\n\n", w.properties.Go())
	fmt.Fprintf(&w.text, "var oathTestCtors = oathCtors{%s}\n\n", gotype.CtorList(gotype.Reach(nil, w.used...)))
	return w.text.String() + types.Declare(), nil
}

// instantiate returns the exported function at the given type arguments, with
// the types of its parameters and then its result. It may panic with TooLarge.
func (w *writer) instantiate(s Subject, typeArgs []o1.Type) (name string, signature []*gotype.Type) {
	params, result := o1.SplitArrow(s.Def.Type)
	in := w.types.Instance(w.types.Instance().All(typeArgs)...)
	signature = in.All(append(params, result))
	gotype.Reach(nil, signature...)
	w.used = append(w.used, signature...)
	return s.Name + gotype.Brackets(in.Args), signature
}

// leaveOut ends a function that met a type too large for Go.
func leaveOut() {
	if r := recover(); r != nil && r != (gotype.TooLarge{}) {
		panic(r)
	}
}

func (w *writer) test(ctx context.Context, s Subject, n int) error {
	defer leaveOut()
	typeArgs := slices.Repeat([]o1.Type{o1.IntType}, s.Def.TypeVars)
	name, signature := w.instantiate(s, typeArgs)
	cases, err := w.cases(ctx, s, typeArgs, signature, n)
	if err != nil || len(cases) == 0 {
		return err
	}
	fmt.Fprintf(&w.text, "func %s(t *testing.T) {\noathTest(t, %s, &oathExact, oathTestCtors, %d, []oathCase{\n", w.types.Names.Unique("TestOath"+s.Name), name, s.Exact)
	for _, c := range cases {
		fmt.Fprintf(&w.text, "{%s, %s},\n", quote(c.args), quote(c.want))
	}
	w.text.WriteString("})\n}\n\n")
	return nil
}

func quote(s string) string {
	if strconv.CanBackquote(s) && !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

func (w *writer) fuzz(s Subject, prop int) {
	defer leaveOut()
	binders := w.types.Instance().All(s.Def.Props[prop].Binders)
	gotype.Reach(nil, binders...)
	w.used = append(w.used, binders...)
	fmt.Fprintf(&w.text, `func %s(f *testing.F) {
f.Add([]byte{})
f.Add([]byte("\x03\x02\x05\x01\x04\x07\x02\x09\x01\x06\x03\x08\x02\x01\x05\x04\x03\x02\x01"))
f.Fuzz(func(t *testing.T, data []byte) {
oathFuzz[func(%s)](t, &oathProperties, oathTestCtors, %d, data)
})
}

`, w.types.Names.Unique("Fuzz"+s.Name+"_"+boundary.GoName(s.PropNames[prop])), strings.Join(gotype.Strings(binders), ", "),
		w.properties.Add(w.types.Source.Property(s.ID, prop, s.PropNames[prop])))
}

// shipped returns the exported function that e names, if Go can call it there.
func (w *writer) shipped(e *tree.Expr) string {
	defer leaveOut()
	s, ok := w.subjects[e.Func]
	if !ok || len(e.Func.Params) == 0 || slices.ContainsFunc(e.TypeArgs, isOpenOrFunction) {
		return ""
	}
	name, _ := w.instantiate(s, e.TypeArgs)
	return "oathShipped(" + name + ")"
}

func isOpenOrFunction(t o1.Type) bool {
	switch t.(type) {
	case o1.TypeVar, *o1.FunType:
		return true
	}
	return slices.ContainsFunc(o1.TypeChildren(t), isOpenOrFunction)
}
