package logic

import (
	"errors"
	"slices"
)

var errIllSorted = errors.New("a term is ill sorted")

// Make builds a term from parts that come from outside, such as a stored
// proof, after checking them. It reads Op and Args, and of the other fields
// those that the form has; Sort only for Var and Num.
func (w *World) Make(t Term) (*Term, error) {
	var sorts []*Sort
	for _, a := range t.Args {
		sorts = append(sorts, a.Sort)
	}
	takes := func(want ...*Sort) bool { return slices.Equal(sorts, want) }
	alike := func(from int) bool { return len(slices.Compact(slices.Clone(sorts[from:]))) == 1 }
	n, a := len(sorts), t.Args
	numbers := n > 0 && sorts[0].Numeric() && alike(0)
	switch {
	case t.Op == Var && n == 0 && t.Sort != nil && t.N >= 0:
		return w.intern(Term{Op: Var, Sort: t.Sort, N: t.N}), nil
	case t.Op == Bool && n == 0:
		return w.Truth(t.N == 1), nil
	case t.Op == Int && n == 0:
		return w.Integer(t.N), nil
	case t.Op == Num && n == 0 && t.Value != nil && (t.Sort == w.Rat || t.Sort == w.Int && t.Value.IsInt()):
		return w.Number(t.Value, t.Sort), nil
	case t.Op == Ctor && t.Ctor != nil && takes(t.Ctor.Fields...):
		return w.Ctor(t.Ctor, a...), nil
	case t.Op == Sel && t.Ctor != nil && takes(t.Ctor.Sort) && 0 <= t.N && t.N < int64(len(t.Ctor.Fields)):
		return w.Sel(t.Ctor, int(t.N), a[0]), nil
	case t.Op == Case && n > 1 && n == 1+len(sorts[0].Ctors) && alike(1):
		return w.Case(a[0], a[1:]), nil
	case t.Op == Ite && n == 3 && sorts[0] == w.Bool && alike(1):
		return w.Ite(a[0], a[1], a[2]), nil
	case t.Op == Not && takes(w.Bool):
		return w.Not(a[0]), nil
	case t.Op == Eq && n == 2 && alike(0), t.Op == Le && n == 2 && numbers:
		return w.node(t.Op, w.Bool, a...), nil
	case t.Op == Add && numbers:
		return w.Add(a...), nil
	case t.Op == Scale && n == 1 && numbers:
		return w.Scale(t.N, a[0]), nil
	case (t.Op == Mul || t.Op == Div) && n == 2 && numbers, t.Op == Rem && takes(w.Int, w.Int):
		return w.Arith(t.Op, a[0], a[1]), nil
	case t.Op == ToRat && takes(w.Int), t.Op == Floor && takes(w.Rat):
		return w.Convert(a[0]), nil
	case (t.Op == Call || t.Op == Closure) && t.Fn != nil && takes(t.Fn.Operands()...):
		return w.Call(t.Fn, a...), nil
	case t.Op == Apply && n == 2 && sorts[0].Kind == FunSort && sorts[0].Args[0] == sorts[1]:
		return w.Apply(a[0], a[1]), nil
	}
	return nil, errIllSorted
}
