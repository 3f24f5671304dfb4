package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Close has the Rewriter keep a program's parts whole, so that lemmas can speak
// of them. Calls of funcs, which do not recur, stay as they are until [Rewriter.Open].
// A field of a record that a call returns is a value like any other, and needs no cases.
func (r *Rewriter) Close(funcs map[*logic.Func]bool) { r.closed = funcs }

// Open says which of the closed functions unfold in what follows.
func (r *Rewriter) Open(funcs []*logic.Func) {
	r.opened = funcs
	r.epoch++
}

// Closed reports whether the calls of f are kept whole.
func (r *Rewriter) Closed(f *logic.Func) bool {
	return r.closed[f] && !Peeks(f) && !slices.Contains(r.opened, f)
}

// Peeks reports whether f only looks at the top of a recursive value, as for a list's
// head or a node's height. If f is closed, it unfolds just where that top is known:
// cases on it would let a recursive caller unfold again, without end.
func Peeks(f *logic.Func) bool {
	return f.Kind == logic.Defined && len(f.Sites) == 0 && len(f.Params) == 1 && f.Body.Op == logic.Case && f.Body.Args[0] == f.Params[0] &&
		f.Params[0].Sort.Recursive() && !slices.ContainsFunc(f.Body.Args[1:], func(arm *logic.Term) bool { return arm.Size > 6 })
}

// Whole reports whether values of s are records that are kept whole.
func (r *Rewriter) Whole(s *logic.Sort) bool { return r.closed != nil && len(s.Ctors) == 1 }

// rebuilt returns the record whose fields the constructor term t puts together again, or nil.
func (r *Rewriter) rebuilt(t *logic.Term) *logic.Term {
	if !r.Whole(t.Sort) || len(t.Args) == 0 || t.Args[0].Op != logic.Sel || t.Args[0].Ctor != t.Ctor {
		return nil
	}
	record := t.Args[0].Args[0]
	for i, field := range t.Args {
		if record.Op == logic.Var || field != r.w.Sel(t.Ctor, i, record) {
			return nil
		}
	}
	return record
}

// SplitPoint returns the first term on whose case the normal term t depends
// openly, or nil. It is a Bool or a value of a datatype.
func (r *Rewriter) SplitPoint(t *logic.Term) (point *logic.Term) {
	for inner := r.tested(t); inner != nil; inner = r.tested(inner) {
		point = inner
	}
	if point != nil && point.Op == logic.Not {
		return point.Args[0]
	}
	return point
}

// tested returns the first of the outermost terms whose case t asks for, or nil.
func (r *Rewriter) tested(t *logic.Term) *logic.Term {
	const maxSize = 1 << 12 // a larger term may share its parts exponentially
	if !t.Branches {
		return nil
	}
	first := t.Args[0]
	switch {
	case t.Op == logic.Ite, t.Op == logic.Case, t.Op == logic.Eq && first.Sort.Kind == logic.BoolSort:
		return first
	case t.Op == logic.Sel && first.Op != logic.Ctor && (!r.Whole(first.Sort) || first.Op == logic.Var):
		return first
	}
	for _, a := range t.Args {
		if found := r.tested(a); found != nil || a.Branches && a.Size > maxSize {
			return found
		}
	}
	return nil
}
