package syntax

import (
	"slices"

	"github.com/oath/oath/o1"
)

const (
	dataShape = "(data Name [tyvars] (Ctor fieldType ...) ...)"
	defnShape = "(defn name [tyvars] [(param Type) ...] ResultType body (prop ...) ...)"
	propShape = "(prop name [(x Type) ...] body)"
)

func (e *elaborator) topLevel(f *Form) o1.Def {
	switch f.Head() {
	case "data":
		return e.data(f)
	case "defn":
		return e.defn(f)
	}
	panic(e.notTopLevel(f))
}

func (e *elaborator) declareTypeVars(f *Form) int {
	var names []string
	for _, item := range f.Items {
		names = append(names, e.name(item, "a type variable"))
	}
	e.setTypeVars(names)
	return len(names)
}

// setTypeVars brings type variables into scope. A name given twice means the first.
func (e *elaborator) setTypeVars(names []string) {
	e.naming.TypeVars, e.typeVars = names, make(map[string]o1.TypeVar, len(names))
	for i, name := range slices.Backward(names) {
		e.typeVars[name] = o1.TypeVar(i)
	}
}

func (e *elaborator) data(f *Form) *o1.Data {
	if len(f.Items) < 3 || f.Items[2].Kind != Brack {
		panic(e.errorf(f, "data needs a name and [type variables], which may be []").hint("write %s", dataShape))
	}
	e.dataName = e.name(f.Items[1], "a datatype")
	e.recForms = map[o1.Type]*Form{}
	d := &o1.Data{TypeVars: e.declareTypeVars(f.Items[2])}
	for _, ctor := range f.Items[3:] {
		if ctor.Kind != List || len(ctor.Items) == 0 {
			panic(e.notConstructor(ctor))
		}
		e.naming.Ctors = append(e.naming.Ctors, e.name(ctor.Items[0], "a constructor"))
		d.Ctors = append(d.Ctors, e.types(ctor.Items[1:]))
	}
	return d
}

func (e *elaborator) defn(f *Form) *o1.Func {
	if len(f.Items) < 6 || f.Items[2].Kind != Brack || f.Items[3].Kind != Brack {
		panic(e.notDefn(f))
	}
	e.funcName = e.name(f.Items[1], "a function")
	e.funcVars = e.declareTypeVars(f.Items[2])
	fn := &o1.Func{TypeVars: e.funcVars}
	names, params := e.binders(f.Items[3])
	e.naming.Params = names
	if f.Items[5].Head() == "prop" && !e.isBound(f.Items[5].Items[0]) {
		panic(e.notDefn(f))
	}
	fn.Type = o1.Arrow(params, e.typ(f.Items[4]))
	if len(e.mistakes) == 0 {
		e.signature = &o1.Func{TypeVars: fn.TypeVars, Type: fn.Type}
	}
	fn.Body = e.lambdas(f, names, params, f.Items[5])

	e.typeVars, e.inProp = nil, true
	for _, prop := range f.Items[6:] {
		fn.Props = append(fn.Props, e.prop(prop))
	}
	return fn
}

// prop elaborates a property in a scope that holds only its binders.
func (e *elaborator) prop(f *Form) o1.Prop {
	if f.Head() != "prop" || len(f.Items) != 4 || f.Items[2].Kind != Brack {
		panic(e.notProp(f))
	}
	e.naming.Props = append(e.naming.Props, e.name(f.Items[1], "a property"))
	names, binders := e.binders(f.Items[2])
	e.source.props = append(e.source.props, propSource{f, names})
	return o1.Prop{Binders: binders, Body: e.under(names, f.Items[3])}
}

// binders reads [(name Type) ...].
func (e *elaborator) binders(f *Form) (names []string, types []o1.Type) {
	for _, b := range f.Items {
		if b.Kind != List || len(b.Items) != 2 {
			panic(e.errorf(b, "a parameter is written (name Type)").hint("every parameter has its type beside it, as in [(x Int) (xs (List Int))]"))
		}
		names = append(names, e.name(b.Items[0], "a parameter"))
		types = append(types, e.typ(b.Items[1]))
	}
	return names, types
}

// lambdas wraps body in one lambda per parameter, the first outermost.
func (e *elaborator) lambdas(f *Form, names []string, params []o1.Type, body *Form) o1.Term {
	e.descend(f, len(params))
	t := e.under(names, body)
	e.descend(f, -len(params))
	for i, param := range slices.Backward(params) {
		t = e.source.note(&o1.Lam{Param: param, Body: t}, f, names[i:i+1])
	}
	return t
}
