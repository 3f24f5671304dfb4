package source

import (
	"maps"
	"reflect"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
)

// An Excerpter shows changes to the body of one function as its source would
// read. The text is for people: it need not put.
type Excerpter struct {
	env        o1.Env
	name       string
	f          *o1.Func
	naming     o1.Naming
	vocabulary vocabulary
}

// NewExcerpter returns an Excerpter for f, which is called name and has the
// given vocabulary. env must hold all that f depends on.
func NewExcerpter(env o1.Env, name string, f *o1.Func, naming o1.Naming) (*Excerpter, error) {
	v := vocabulary{defs: map[o1.ID]string{}, ctors: map[ctorID]string{}, used: map[string]bool{}}
	mentioned := o1.RefSet{}
	mentioned.AddBody(f)
	for id := range mentioned {
		o, err := loadObject(env, id)
		if err != nil {
			return nil, err
		}
		label := o1.Label(env, id)
		v.defs[id], v.used[label] = label, true
		for i, ctor := range o.meta.Naming(label).Ctors {
			v.ctors[ctorID{id, i}], v.used[ctor] = ctor, true
		}
	}
	return &Excerpter{env, name, f, naming, v}, nil
}

// Change returns the expression that holds the difference between the
// function's body and changed, as it reads before and after. changed must be
// well typed, and share all other nodes with the body, as a mutant does.
func (e *Excerpter) Change(changed o1.Term) (before, after string) {
	w := &writer{
		vocabulary: e.vocabulary, store: e.env, finder: &o1.CtorFinder{Env: e.env}, name: e.name,
		self: e.f, natural: map[o1.Term]bool{}, literals: map[o1.Term]literal{},
	}
	w.heading("defn", e.f.TypeVars, e.naming)
	w.newScope()
	was, is := w.narrow(e.f.Body, changed, e.naming.Params)
	for i := range w.locals {
		w.variable(len(w.locals) - 1 - i) // name it now, so that both sides agree
	}
	twin := *w
	twin.bound, twin.suffixes = maps.Clone(w.bound), maps.Clone(w.suffixes)
	return w.excerpt(was), twin.excerpt(is)
}

// narrow follows two trees down for as long as they differ in one child only.
// It returns the last pair that can be read alone, with its variables in scope.
func (w *writer) narrow(a, b o1.Term, params []string) (was, is o1.Term) {
	was, is = a, b
	scope := 0
	for depth := 0; ; depth++ {
		i, kidA, kidB := onlyDifference(a, b)
		if i < 0 {
			w.locals = w.locals[:scope]
			return was, is
		}
		w.enter(a, i, params[min(depth, len(params)):])
		if standsAlone(a, kidA) {
			was, is, scope = kidA, kidB, len(w.locals)
		}
		a, b = kidA, kidB
	}
}

// onlyDifference returns the one child in which two like nodes differ, or -1.
func onlyDifference(a, b o1.Term) (index int, kidA, kidB o1.Term) {
	as, bs := o1.Children(a), o1.Children(b)
	if reflect.TypeOf(a) != reflect.TypeOf(b) || len(as) != len(bs) {
		return -1, nil, nil
	}
	index = -1
	for i := range as {
		if as[i] == bs[i] {
			continue
		} else if index >= 0 {
			return -1, nil, nil
		}
		index, kidA, kidB = i, as[i], bs[i]
	}
	return index, kidA, kidB
}

// enter brings into scope what t binds in its child i. A lambda's parameter
// takes the first of names, if there are any.
func (w *writer) enter(t o1.Term, i int, names []string) {
	switch t := t.(type) {
	case *o1.Lam:
		w.binders([]o1.Type{t.Param}, names)
	case *o1.Let:
		w.binders([]o1.Type{t.Type}[:i], nil)
	case *o1.Match:
		if i > 0 {
			w.binders(w.data(t.Data).Ctors[i-1], nil)
		}
	}
}

// standsAlone reports whether a reader can place child without its parent. An
// operand or a bare number could be anywhere.
func standsAlone(parent, child o1.Term) bool {
	switch parent.(type) {
	case *o1.Lam:
		return true
	case *o1.Let, *o1.If, *o1.Match:
		_, isNumber := child.(*o1.Int)
		return !isNumber
	}
	return false
}

// excerpt returns t laid out, or on one line if its names do not read back.
func (w *writer) excerpt(t o1.Term) string {
	start := len(w.words)
	w.term(t, checked)
	flat := strings.Join(w.words[start:], "")
	file, err := syntax.Parse("", []byte(flat))
	if err != nil {
		return flat
	}
	text, err := layout.Format(file)
	if err != nil {
		return flat
	}
	return strings.TrimSuffix(text, "\n")
}
