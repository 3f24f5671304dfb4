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
// closure which goes through an unknown call comes out as an unknown array.
type closure func(arg *Expr, caller scope) (*Expr, error)

// lambda returns a constant that stands for t, and can be entered.
func (b *Build) lambda(t *o1.Lam, sc scope) (*Expr, error) {
	captured := slices.Clip(slices.Clone(sc.vars))
	enter := func(arg *Expr, caller scope) (*Expr, error) {
		caller.self, caller.types, caller.vars = sc.self, sc.types, captured
		return b.term(t.Body, caller.bind(arg))
	}
	param, err := b.use(t.Param, sc.types)
	if err != nil {
		return nil, err
	}
	// Only the sort of this result counts: making a closure runs nothing.
	result, err := enter(b.fresh(param), scope{watch: &watch{}, calls: sc.calls})
	if err != nil {
		return nil, err
	}
	s, err := b.use(&o1.FunType{Dom: o1.TypeVar(0), Cod: o1.TypeVar(1)}, []*Sort{param, result.Sort})
	if err != nil {
		return nil, err
	}
	f := b.fresh(s)
	f.enter, f.closures = enter, true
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
	return b.applyValue(f, values, sc)
}

// applyValue applies a function value, which is an array unless it is known.
func (b *Build) applyValue(f *Expr, args []*Expr, sc scope) (_ *Expr, err error) {
	for _, arg := range args {
		if !f.Sort.isArray() {
			return nil, errIllTyped()
		}
		f, err = b.eachCase(f, sc, func(f *Expr, sc scope) (*Expr, error) {
			if f.enter == nil {
				return Apply(f.Sort.parts[1], "select", f, arg), nil
			}
			return f.enter(arg, sc)
		})
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

// eachCase returns use(e), with use taken inside the choices and the data that
// a closure has gone through. Each case has the path on which e is that case.
func (b *Build) eachCase(e *Expr, sc scope, use func(*Expr, scope) (*Expr, error)) (*Expr, error) {
	if !e.closures {
		return use(e, sc)
	}
	if err := b.step(); err != nil {
		return nil, err
	}
	switch {
	case e.named != nil:
		return b.eachCase(e.named, sc, use)
	case e.selects != nil:
		c := e.selects
		i := slices.Index(c.selectors, e.head)
		return b.eachCase(e.args[0], sc, func(x *Expr, sc scope) (*Expr, error) {
			if x.head == c.Name {
				return b.eachCase(x.args[i], sc, use)
			}
			return use(c.Select(i, x), sc)
		})
	case e.head == "ite":
		cond := e.args[0]
		then, err := b.eachCase(e.args[1], sc.under(cond), use)
		if err != nil {
			return nil, err
		}
		otherwise, err := b.eachCase(e.args[2], sc.under(Not(cond)), use)
		if err != nil {
			return nil, err
		}
		return Apply(then.Sort, "ite", cond, then, otherwise), nil
	}
	return use(e, sc)
}
