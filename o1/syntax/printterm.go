package syntax

import (
	"slices"
	"strconv"

	"github.com/oath/oath/o1"
)

func (w *writer) term(t o1.Term) {
	switch t := t.(type) {
	case *o1.Lam:
		w.lambda(t, nil)
	case *o1.App:
		w.call(t)
	case *o1.Let:
		w.let(t)
	case *o1.Match:
		w.match(t)
	case *o1.Record:
		w.record(t)
	case *o1.If:
		w.text("(if")
		w.close(t.Cond, t.Then, t.Else)
	case *o1.Prim:
		w.text("(", string(t.Op))
		w.close(t.Args...)
	case *o1.Ctor:
		w.ctor(t)
	case *o1.Field:
		w.text("(. ")
		w.term(t.Record)
		w.text(" ", t.Name, ")")
	default:
		w.leaf(t)
	}
}

func (w *writer) leaf(t o1.Term) {
	switch t := t.(type) {
	case *o1.Var:
		if i := len(w.locals) - 1 - t.Index; 0 <= i && i < len(w.locals) {
			w.text(w.locals[i])
		} else {
			w.text("?", strconv.Itoa(t.Index))
		}
	case *o1.Int:
		w.text(t.Value.String())
	case *o1.Rat:
		w.text(t.Value.RatString())
	case *o1.Float:
		w.text(o1.FormatFloat(t.Value))
	case *o1.Bool:
		w.text(strconv.FormatBool(t.Value))
	case *o1.Ref:
		w.instance(w.label(t.ID), t.TypeArgs)
	case *o1.Self:
		w.instance(w.Name, t.TypeArgs)
	}
}

// close writes the rest of a list.
func (w *writer) close(terms ...o1.Term) {
	for _, t := range terms {
		w.text(" ")
		w.term(t)
	}
	w.text(")")
}

func (w *writer) ctor(t *o1.Ctor) {
	name := ctorName(w.Env, t.Data, t.Index)
	if len(t.TypeArgs) == 0 && len(t.Args) == 0 {
		w.text(name)
		return
	}
	w.text("(")
	w.instance(name, t.TypeArgs)
	w.close(t.Args...)
}

func (w *writer) instance(name string, typeArgs []o1.Type) {
	w.text(name)
	separator := " ["
	for _, t := range typeArgs {
		w.text(separator, w.typeText(t))
		separator = " "
	}
	if len(typeArgs) > 0 {
		w.text("]")
	}
}

func (w *writer) fresh() string {
	w.next++
	return "x" + strconv.Itoa(w.next-1)
}

// binder writes binder number i of a bracketed group, and brings it into scope.
func (w *writer) binder(i int, name string, t o1.Type) {
	if i > 0 {
		w.text(" ")
	}
	w.text("(", name, " ", w.typeText(t), ")")
	w.locals = append(w.locals, name)
}

// lambda writes a run of lambdas as one fn. The first have the given names.
func (w *writer) lambda(t *o1.Lam, names []string) {
	params, body := o1.Params(t)
	w.text("(fn [")
	for i, param := range params {
		if i < len(names) {
			w.binder(i, names[i], param)
		} else {
			w.binder(i, w.fresh(), param)
		}
	}
	w.text("]")
	w.close(body)
	w.locals = w.locals[:len(w.locals)-len(params)]
}

func (w *writer) let(t *o1.Let) {
	name := w.fresh()
	w.text("(let (", name, " ", w.typeText(t.Type))
	w.close(t.Bound)
	w.locals = append(w.locals, name)
	w.close(t.Body)
	w.locals = w.locals[:len(w.locals)-1]
}

func (w *writer) match(t *o1.Match) {
	w.text("(match ")
	w.term(t.Scrutinee)
	for i, arm := range t.Arms {
		outer := len(w.locals)
		w.text(" ((", ctorName(w.Env, t.Data, i))
		for range w.fieldCount(t.Data, i) {
			w.locals = append(w.locals, w.fresh())
			w.text(" ", w.locals[len(w.locals)-1])
		}
		w.text(")")
		w.close(arm)
		w.locals = w.locals[:outer]
	}
	w.text(")")
}

func (w *writer) fieldCount(id o1.ID, ctor int) int {
	if data, err := o1.LookupData(w.Env, id); err == nil && ctor < len(data.Ctors) {
		return len(data.Ctors[ctor])
	}
	return 0
}

func (w *writer) record(t *o1.Record) {
	w.text("{")
	for i, f := range t.Fields {
		if i > 0 {
			w.text(" ")
		}
		w.text(f.Name, " ")
		w.term(f.Value)
	}
	w.text("}")
}

// call writes a chain of applications. Its binders are numbered from the last
// argument to the head, as the reference kernel numbers them.
func (w *writer) call(t *o1.App) {
	head, args := o1.Spine(t)
	end := w.next + w.binderCount(t)
	start, separator := end, "("
	for _, part := range slices.Insert(args, 0, head) {
		start -= w.binderCount(part)
		w.next = start
		w.text(separator)
		w.term(part)
		separator = " "
	}
	w.text(")")
	w.next = end
}

// binderCount returns how many variables are bound within t.
func (w *writer) binderCount(t o1.Term) (n int) {
	if n, ok := w.counts[t]; ok {
		return n
	}
	for _, kid := range o1.Children(t) {
		n += w.binderCount(kid)
	}
	switch t := t.(type) {
	case *o1.Lam, *o1.Let:
		n++
	case *o1.Match:
		for i := range t.Arms {
			n += w.fieldCount(t.Data, i)
		}
	case *o1.App:
		if w.counts == nil {
			w.counts = map[o1.Term]int{}
		}
		w.counts[t] = n
	}
	return n
}
