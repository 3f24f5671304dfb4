package syntax

import (
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/oath/oath/o1"
)

// ctorBytes is the least that a constructor node takes in an object.
const ctorBytes = 45

func (e *elaborator) term(f *Form) o1.Term {
	if e.tolerant {
		return tolerate(e, f, e.strictTerm, o1.Term(&o1.Var{Index: hole}))
	}
	return e.strictTerm(f)
}

func (e *elaborator) strictTerm(f *Form) o1.Term {
	e.descend(f, 1)
	var t o1.Term
	switch f.Kind {
	case Atom:
		t = e.atom(f)
	case String:
		t = e.str(f)
	case Brace:
		t = e.record(f)
	case List:
		t = e.compound(f)
	default:
		panic(e.notTerm(f))
	}
	e.descend(f, -1)
	return t
}

func (e *elaborator) terms(forms []*Form) []o1.Term {
	terms := make([]o1.Term, len(forms))
	for i, f := range forms {
		terms[i] = e.term(f)
	}
	return terms
}

func (e *elaborator) atom(f *Form) o1.Term {
	t, err := number(f.Text)
	switch t := t.(type) {
	case *o1.Int:
		e.grow(f, t.Value.BitLen()/8)
	case *o1.Rat:
		e.grow(f, (t.Value.Num().BitLen()+t.Value.Denom().BitLen())/8)
	}
	switch {
	case err != nil:
		panic(e.file.wrap(f.Span, err))
	case t != nil:
		return e.source.note(t, f)
	case f.Text == "true" || f.Text == "false":
		return e.source.note(&o1.Bool{Value: f.Text == "true"}, f)
	}
	e.name(f, "a value")
	return e.named(f, f, nil, nil)
}

// compound elaborates a list. A special form or primitive at its head wins
// over any variable or definition of that name.
func (e *elaborator) compound(f *Form) o1.Term {
	if len(f.Items) == 0 {
		panic(e.notTerm(f))
	}
	switch f.Head() {
	case "fn":
		return e.lambda(f)
	case "let":
		return e.let(f)
	case "if":
		return e.conditional(f)
	case "match":
		return e.match(f)
	case "list":
		return e.list(f)
	case ".":
		return e.field(f)
	}
	head, args := f.Items[0], f.Items[1:]
	switch op := o1.Op(f.Head()); {
	case op.Arity() > 0:
		if len(args) != op.Arity() {
			panic(e.operandCount(f, op))
		}
		return e.source.note(&o1.Prim{Op: op, Args: e.terms(args)}, f)
	case !isName(head):
		e.descend(f, len(args)-1)
		fn := e.term(head)
		e.descend(f, 1-len(args))
		return e.apply(f, fn, args)
	case len(args) > 0 && args[0].Kind == Brack:
		return e.named(f, head, args[0], args[1:])
	}
	return e.named(f, head, nil, args)
}

// named elaborates a name with its [type arguments] and arguments, if any. It
// is a local variable, the function being defined, a constructor or a stored
// function, in that order.
func (e *elaborator) named(f, head, group *Form, args []*Form) o1.Term {
	if index, ok := e.scope.index(head.Text); ok {
		if group != nil {
			panic(e.errorf(group, "%s is a local variable, which takes no type arguments", head.Text).hint(bracketsHint))
		}
		return e.apply(f, e.source.note(&o1.Var{Index: index}, head), args)
	}
	if head.Text == e.funcName {
		self := &o1.Self{TypeArgs: e.typeGroup(head, group, e.funcVars)}
		return e.apply(f, e.source.note(self, head), args)
	}
	if c := e.findCtor(head, head.Text); c != nil {
		return e.ctor(f, c, e.typeGroup(head, group, c.data.TypeVars), e.terms(args))
	}
	id, def := e.findDef(head)
	fn, ok := def.(*o1.Func)
	if !ok {
		panic(e.unknownValue(f, head, def))
	}
	return e.apply(f, e.source.note(&o1.Ref{ID: id, TypeArgs: e.typeGroup(head, group, fn.TypeVars)}, head), args)
}

// typeGroup reads [type arguments], which are all there or all omitted.
func (e *elaborator) typeGroup(head, group *Form, typeVars int) []o1.Type {
	if group == nil {
		return nil
	}
	if len(group.Items) != typeVars {
		panic(e.errorf(group, "%s takes %s, got %d", head.Text, count(typeVars, "type argument"), len(group.Items)).hint(bracketsHint))
	}
	return e.types(group.Items)
}

func (e *elaborator) apply(f *Form, fn o1.Term, args []*Form) o1.Term {
	for i, arg := range args {
		above := len(args) - 1 - i
		e.descend(f, above)
		fn = e.source.note(&o1.App{Fn: fn, Arg: e.term(arg)}, f)
		e.descend(f, -above)
	}
	return fn
}

func (e *elaborator) ctor(f *Form, c *ctorRef, typeArgs []o1.Type, args []o1.Term) o1.Term {
	e.grow(f, ctorBytes)
	return e.source.note(&o1.Ctor{Data: c.id, Index: c.index, TypeArgs: typeArgs, Args: args}, f)
}

// sugarCtor finds a constructor that a literal stands for. Any datatype with a
// constructor of that name may capture it.
func (e *elaborator) sugarCtor(f *Form, name string) *ctorRef {
	c := e.findCtor(f, name)
	if c == nil {
		panic(e.missingSugar(f, name))
	}
	return c
}

// chain links elements with the constructor cons, and ends them with nil.
func (e *elaborator) chain(f *Form, nilName, consName string, elements []o1.Term) o1.Term {
	t := e.ctor(f, e.sugarCtor(f, nilName), nil, nil)
	if len(elements) > 0 {
		cons := e.sugarCtor(f, consName)
		for _, element := range slices.Backward(elements) {
			t = e.ctor(f, cons, nil, []o1.Term{element, t})
		}
	}
	return t
}

func (e *elaborator) list(f *Form) o1.Term {
	items := f.Items[1:]
	if len(items) > MaxLiteral {
		panic(e.file.overLimit(f.Span, "the length of a literal", MaxLiteral, "elements"))
	}
	elements := make([]o1.Term, len(items))
	for i, item := range items {
		elements[i] = e.term(item)
		e.descend(f, 1)
	}
	e.descend(f, -len(items))
	return e.chain(f, "Nil", "Cons", elements)
}

func (e *elaborator) str(f *Form) o1.Term {
	n := utf8.RuneCountInString(f.Text)
	if n > MaxLiteral {
		panic(e.file.overLimit(f.Span, "the length of a literal", MaxLiteral, "characters"))
	}
	e.descend(f, n)
	e.descend(f, -n)
	elements := make([]o1.Term, 0, n)
	for _, r := range f.Text {
		elements = append(elements, e.source.note(&o1.Int{Value: big.NewInt(int64(r))}, f))
	}
	return e.chain(f, "SNil", "SCons", elements)
}

func (e *elaborator) lambda(f *Form) o1.Term {
	if len(f.Items) != 3 || f.Items[1].Kind != Brack {
		panic(e.errorf(f, "fn needs [parameters] and one body").hint("write (fn [(x Type) ...] body)"))
	}
	names, params := e.binders(f.Items[1])
	e.descend(f, -1) // the first lambda is f's own node
	t := e.lambdas(f, names, params, f.Items[2])
	e.descend(f, 1)
	return t
}

func (e *elaborator) let(f *Form) o1.Term {
	if len(f.Items) != 3 || f.Items[1].Kind != List || len(f.Items[1].Items) != 3 || f.Items[1].Items[0].Kind == List {
		panic(e.errorf(f, "let needs its variables and one body").hint("write (let (x Type value) body), or (let [(x Type value) ...] body)"))
	}
	binding := f.Items[1].Items
	names := []string{e.name(binding[0], "a variable")}
	return e.source.note(&o1.Let{Type: e.typ(binding[1]), Bound: e.term(binding[2]), Body: e.under(names, f.Items[2])}, f, names)
}

func (e *elaborator) conditional(f *Form) o1.Term {
	if len(f.Items) != 4 {
		panic(e.errorf(f, "if needs a condition and two branches, got %s", count(len(f.Items)-1, "part")).
			hint("write (if condition when-true when-false), with no then or else"))
	}
	return e.source.note(&o1.If{Cond: e.term(f.Items[1]), Then: e.term(f.Items[2]), Else: e.term(f.Items[3])}, f)
}

func (e *elaborator) record(f *Form) o1.Term {
	t := new(o1.Record)
	for _, field := range e.fields(f, "{field value ...}") {
		t.Fields = append(t.Fields, o1.FieldValue{Name: field.name.Text, Value: e.term(field.value)})
	}
	return e.source.note(t, f)
}

func (e *elaborator) field(f *Form) o1.Term {
	if len(f.Items) != 3 {
		panic(e.errorf(f, ". needs a record and a field name").hint("write (. record field), and nest it for an inner field"))
	}
	return e.source.note(&o1.Field{Record: e.term(f.Items[1]), Name: e.name(f.Items[2], "a field")}, f)
}
