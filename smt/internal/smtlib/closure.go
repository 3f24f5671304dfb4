package smtlib

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A closure translates the body of a known function at one argument, under the
// path of its caller.
//
// §7 has no function values but the inputs, so only the mode Unrolled makes
// these. Its models are guesses for the evaluator, so it does no harm that a
// closure which goes through an ite or a datatype comes out as an unknown array.
type closure func(arg *Expr, caller scope) (*Expr, error)

// lambda returns a constant that stands for t, and can be entered.
func (b *Build) lambda(t *o1.Lam, sc scope) (*Expr, error) {
	captured := slices.Clip(slices.Clone(sc.vars))
	enter := func(arg *Expr, caller scope) (*Expr, error) {
		caller.self, caller.types, caller.vars = sc.self, sc.types, captured
		return b.term(t.Body, caller.bind(arg))
	}
	param, err := b.intern(t.Param, typeScope{vars: sc.types})
	if err == nil {
		err = b.touch(param)
	}
	if err != nil {
		return nil, err
	}
	// Only the sort of this result counts: making a closure runs nothing.
	result, err := enter(b.fresh(param), scope{watch: &watch{}, calls: sc.calls})
	if err != nil {
		return nil, err
	}
	s, err := b.compound(&o1.FunType{}, []*Sort{param, result.Sort})
	if err == nil {
		err = b.touch(s)
	}
	if err != nil {
		return nil, err
	}
	f := b.fresh(s)
	f.enter = enter
	return f, nil
}

// curried applies a term to any number of values. The lambdas that it starts
// with take theirs by substitution.
func (b *Build) curried(t o1.Term, values []*Expr, sc scope) (*Expr, error) {
	if lam, ok := t.(*o1.Lam); ok && len(values) > 0 {
		return b.curried(lam.Body, values[1:], sc.bind(values[0]))
	}
	f, err := b.term(t, sc)
	if err != nil {
		return nil, err
	}
	return applyValue(f, values, sc)
}

// applyValue applies a function value, which is an array unless it is known.
func applyValue(f *Expr, args []*Expr, sc scope) (_ *Expr, err error) {
	for _, arg := range args {
		switch {
		case !f.Sort.isArray():
			return nil, errIllTyped()
		case f.enter == nil:
			f = Apply(f.Sort.parts[1], "select", f, arg)
		default:
			if f, err = f.enter(arg, sc); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}
