package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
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
func Value(env o1.Env, t o1.Term) string { return value(env, t, false) }

// Result is [Value] kept as near to SPEC §3.2 as source can be: a constructor with no
// fields has no brackets, and a fraction is no decimal.
func Result(env o1.Env, t o1.Term) string { return value(env, t, true) }

func value(env o1.Env, t o1.Term, terse bool) string {
	w := newExprWriter(env, &o1.Func{Type: o1.BoolType, Body: t})
	w.terse = terse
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
	scope, err := withHashNames(env, objects, text)
	if err != nil {
		return nil, err
	}
	terms := make([]o1.Term, len(types))
	for i, t := range types {
		expr, err := (&shorthand.Env{Env: scope}).Expr(file, file.Forms[i], syntax.Scope{}, t)
		if err != nil {
			return nil, err
		}
		terms[i] = expr.Term
	}
	return terms, nil
}

// newExprWriter returns a writer for the parts of d, in a store that is as env is.
func newExprWriter(env o1.Env, d o1.Def) *writer {
	v := vocabulary{defs: map[o1.ID]string{}, ctors: map[ctorID]string{}, used: map[string]bool{}}
	finder := &o1.CtorFinder{Env: env}
	for _, id := range o1.Deps(d) {
		v.defs[id] = nameIn(finder, id)
		v.used[v.defs[id]] = true
	}
	for _, c := range ctorsUsed(d) {
		v.ctors[c] = ctorNameIn(finder, c)
		v.used[v.ctors[c]] = true
	}
	w := &writer{vocabulary: v, store: env, finder: finder, natural: map[o1.Term]bool{}, literals: map[o1.Term]literal{}}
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
