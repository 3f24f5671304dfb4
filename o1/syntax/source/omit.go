package source

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A mode is how the gate will visit a term (SPEC §2.1).
type mode bool

const (
	synthesized mode = false
	checked     mode = true
)

// synthesizes reports whether t has a type of its own when every type argument
// that CHECK mode could infer is left out.
func (w *writer) synthesizes(t o1.Term) bool {
	ok, known := w.natural[t]
	if known {
		return ok
	}
	switch t := t.(type) {
	case *o1.Ctor:
		ok = w.inferable(t, synthesized)
	case *o1.App:
		// What even CHECK mode cannot infer is written out, and so synthesizes.
		ok = w.inferable(t, synthesized) || !w.inferable(t, checked)
	case *o1.Lam, *o1.Let:
		ok = w.allSynthesize(o1.Children(t))
	case *o1.If, *o1.Match:
		ok = w.allSynthesize(o1.Children(t)[1:])
	default:
		return true
	}
	w.natural[t] = ok
	return ok
}

func (w *writer) allSynthesize(ts []o1.Term) bool {
	return !slices.ContainsFunc(ts, func(t o1.Term) bool { return !w.synthesizes(t) })
}

// inferable reports whether the type arguments of a constructor or call may be
// left out: each must occur in the type of an argument that synthesizes, or in
// a result that is checked.
func (w *writer) inferable(t o1.Term, m mode) bool {
	if c, ok := t.(*o1.Ctor); ok {
		return m == checked || w.solves(make([]bool, len(c.TypeArgs)), w.data(c.Data).Ctors[c.Index], c.Args)
	}
	head, args := o1.Spine(t)
	switch head.(type) {
	case *o1.Ref, *o1.Self:
	default:
		return true
	}
	f := w.callee(head)
	params, result := o1.SplitArrow(f.Type)
	if len(args) == 0 || len(args) > len(params) {
		return f.TypeVars == 0
	}
	solved := make([]bool, f.TypeVars)
	if m == checked {
		mark(solved, o1.Arrow(params[len(args):], result))
	}
	return w.solves(solved, params, args)
}

func (w *writer) solves(solved []bool, params []o1.Type, args []o1.Term) bool {
	for i, arg := range args {
		if slices.Contains(solved, false) && w.synthesizes(arg) {
			mark(solved, params[i])
		}
	}
	return !slices.Contains(solved, false)
}

// mark notes the type variables that occur in t.
func mark(solved []bool, t o1.Type) {
	if v, ok := t.(o1.TypeVar); ok {
		solved[v] = true
	}
	for _, part := range o1.TypeChildren(t) {
		mark(solved, part)
	}
}
