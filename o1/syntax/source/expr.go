package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Binding gives a free variable a closed term as its value.
type Binding struct {
	Name  string
	Type  o1.Type
	Value o1.Term
}

// Expr returns one line that evaluates body, which has no self, with its free
// variables bound by let, the first outermost. The line is read back, as
// [ReadExpr] would, and compared before it is returned.
func Expr(env o1.Env, bindings []Binding, body o1.Term) (string, error) {
	whole := body
	for _, b := range slices.Backward(bindings) {
		whole = &o1.Let{Type: b.Type, Bound: b.Value, Body: whole}
	}
	constant := &o1.Func{Type: o1.BoolType, Body: whole}
	w := newExprWriter(env, constant)
	for _, b := range bindings {
		w.write("(let (")
		v := local{word: len(w.words)}
		w.write(w.fresh(b.Name), " ", w.typ(b.Type))
		w.close(synthesized, b.Value)
		w.locals = append(w.locals, v)
		w.write(" ")
	}
	w.term(body, synthesized)
	line := w.line() + strings.Repeat(")", len(bindings))

	read, err := ReadExpr(env, func() ([]o1.ID, error) { return o1.Deps(constant), nil }, line)
	if err != nil {
		return "", err
	}
	want, wantErr := o1.Hash(constant)
	got, gotErr := o1.Hash(&o1.Func{Type: o1.BoolType, Body: read.Term})
	if err := errors.Join(wantErr, gotErr); err != nil {
		return "", err
	}
	if got != want {
		return "", &UnspellableError{Name: "the expression", ID: want, Reason: "the nearest source gives #" + got.Short()}
	}
	return line, nil
}

// Value returns the closed term t on one line, as it is written where its type
// is known.
func Value(env o1.Env, t o1.Term) string {
	w := newExprWriter(env, &o1.Func{Type: o1.BoolType, Body: t})
	w.term(t, checked)
	for i := 1; i+1 < len(w.words); i++ {
		if w.words[i-1] == "(" && w.words[i] == "Nil" && w.words[i+1] == ")" && !w.sugar["Cons"].data.IsZero() {
			w.words[i] = "list"
		}
	}
	return w.line()
}

// ReadValues reads one closed expression of each of the given types from text.
// A mistake in one is a [*syntax.Error].
func ReadValues(env o1.Env, objects func() ([]o1.ID, error), text string, types []o1.Type) ([]o1.Term, error) {
	file, err := syntax.Parse("", []byte(text))
	if err != nil {
		return nil, err
	}
	if len(file.Forms) != len(types) {
		return nil, fmt.Errorf("expected one expression for each binder (%d), found %d", len(types), len(file.Forms))
	}
	terms := make([]o1.Term, len(types))
	for i, t := range types {
		// Only the body of a definition is checked against a type (SPEC §2.1).
		w := newExprWriter(env, &o1.Func{Type: t, Body: &o1.Bool{}})
		def := fmt.Sprintf("(defn <value> [] [] %s\n%s\n)", w.typ(t), file.Source(file.Forms[i].Span))
		scope, err := withHashNames(env, objects, def)
		if err != nil {
			return nil, err
		}
		defs, err := syntax.Load(scope, def)
		if located, ok := errors.AsType[*syntax.Error](err); ok {
			located.Line--
		}
		if err != nil {
			return nil, err
		}
		terms[i] = defs[0].Def.(*o1.Func).Body
		if mentionsSelf(terms[i]) {
			return nil, errors.New(`unknown name "<value>"`)
		}
	}
	return terms, nil
}

func mentionsSelf(t o1.Term) bool {
	_, isSelf := t.(*o1.Self)
	return isSelf || slices.ContainsFunc(o1.Children(t), mentionsSelf)
}

// newExprWriter returns a writer for the parts of f, in a store that is as env is.
func newExprWriter(env o1.Env, f *o1.Func) *writer {
	v := vocabulary{defs: map[o1.ID]string{}, ctors: map[ctorID]string{}, used: map[string]bool{}}
	for _, id := range o1.Deps(f) {
		v.defs[id] = nameIn(env, id)
		v.used[v.defs[id]] = true
	}
	for _, c := range ctorsUsed(f) {
		v.ctors[c] = ctorNameIn(env, c)
		v.used[v.ctors[c]] = true
	}
	w := &writer{vocabulary: v, store: env, natural: map[o1.Term]bool{}, literals: map[o1.Term]literal{}}
	w.newScope()
	w.unused = w.fresh("_")
	return w
}

// line returns what has been written, with no space after an opening bracket.
func (w *writer) line() string {
	for i := 1; i < len(w.words); i++ {
		if before := w.words[i-1]; before == " [" || before == "{" {
			w.words[i] = strings.TrimPrefix(w.words[i], " ")
		}
	}
	return strings.Join(w.words, "")
}
