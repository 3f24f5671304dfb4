package smtlib

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A Site is one self-call in a function's body (SPEC §6.1.1, step 2).
type Site struct {
	Guard *Expr   // the conjunction of the conditions that lead to it
	Args  []*Expr // one for each parameter
}

// GenericSites declares the parameters of f, which need not be stored, and
// returns them with its self-calls. Type variables stay unknown.
func (b *Build) GenericSites(f *o1.Func) (params []*Expr, sites []Site, err error) {
	self, err := b.newOwner(o1.ID{}, f)
	if err != nil {
		return nil, nil, err
	}
	types := make([]*Sort, f.TypeVars)
	for i := range types {
		types[i] = b.placeholder(i)
	}
	paramTypes, _ := o1.Params(f.Body)
	sorts, err := b.internAll(paramTypes, types)
	if err != nil {
		return nil, nil, err
	}
	if err := b.touch(sorts...); err != nil {
		return nil, nil, err
	}
	params = Symbols("b", sorts)
	b.Declare(params...)
	sites, err = b.sites(self, types, params)
	return params, sites, err
}

// Sites returns the self-calls of a stored function, at the given type
// arguments and with the given values for its parameters.
func (b *Build) Sites(id o1.ID, typeArgs []o1.Type, params []*Expr) ([]Site, error) {
	self, err := b.owner(id)
	if err != nil {
		return nil, err
	}
	b.steps = 0
	types, err := b.internAll(typeArgs, nil)
	if err != nil {
		return nil, err
	}
	return b.sites(self, types, params)
}

func (b *Build) sites(self *owner, types []*Sort, params []*Expr) ([]Site, error) {
	_, body := o1.Params(self.def.Body)
	w := siteWalk{Build: b, arity: len(params)}
	err := w.walk(body, scope{self: self, types: types}.bind(params...), nil)
	return w.found, err
}

// A siteWalk finds every self-call or fails: one that it cannot describe in
// full would escape the measure.
type siteWalk struct {
	*Build
	arity int
	found []Site
}

func (w *siteWalk) walk(t o1.Term, sc scope, guards []*Expr) error {
	switch t := t.(type) {
	case *o1.If:
		return w.branches(t, sc, guards)
	case *o1.Match:
		return w.arms(t, sc, guards)
	case *o1.Let:
		if err := w.walk(t.Bound, sc, guards); err != nil {
			return err
		}
		bound, err := w.term(t.Bound, sc)
		if IsUnsupported(err) {
			return w.walkUnknown(t.Type, t.Body, sc, guards)
		} else if err != nil {
			return err
		}
		return w.walk(t.Body, sc.bind(bound), guards)
	case *o1.Lam:
		return w.walkUnknown(t.Param, t.Body, sc, guards)
	case *o1.App, *o1.Self:
		head, args := o1.Spine(t)
		if _, ok := head.(*o1.Self); !ok {
			return w.walkAll(append([]o1.Term{head}, args...), sc, guards)
		}
		if err := w.site(args, sc, guards); err != nil {
			return err
		}
		return w.walkAll(args, sc, guards)
	}
	return w.walkAll(o1.Children(t), sc, guards)
}

func (w *siteWalk) walkAll(ts []o1.Term, sc scope, guards []*Expr) error {
	for _, t := range ts {
		if err := w.walk(t, sc, guards); err != nil {
			return err
		}
	}
	return nil
}

// walkUnknown walks body with a new variable that may have any value.
func (w *siteWalk) walkUnknown(t o1.Type, body o1.Term, sc scope, guards []*Expr) error {
	s, err := w.use(t, sc.types)
	if err != nil {
		return poisoned(err, body)
	}
	return w.walk(body, sc.bind(w.fresh(s)), guards)
}

func (w *siteWalk) branches(t *o1.If, sc scope, guards []*Expr) error {
	if err := w.walk(t.Cond, sc, guards); err != nil {
		return err
	}
	cond, err := w.term(t.Cond, sc)
	if err != nil {
		return poisoned(err, t.Then, t.Else)
	}
	if err := w.walk(t.Then, sc, append(guards, cond)); err != nil {
		return err
	}
	return w.walk(t.Else, sc, append(guards, Not(cond)))
}

func (w *siteWalk) arms(t *o1.Match, sc scope, guards []*Expr) error {
	if err := w.walk(t.Scrutinee, sc, guards); err != nil {
		return err
	}
	x, err := w.term(t.Scrutinee, sc)
	if err != nil {
		return poisoned(err, t.Arms...)
	}
	if len(x.Sort.Ctors) != len(t.Arms) {
		return errIllTyped()
	}
	for i, c := range x.Sort.Ctors {
		inArm := guards
		if len(t.Arms) > 1 {
			inArm = append(guards, c.Test(x))
		}
		if err := w.walk(t.Arms[i], sc.bind(c.SelectAll(x)...), inArm); err != nil {
			return err
		}
	}
	return nil
}

func (w *siteWalk) site(args []o1.Term, sc scope, guards []*Expr) error {
	if len(args) < w.arity {
		return arityError("a function's own name", w.arity, len(args))
	}
	values, err := w.terms(args[:w.arity], sc)
	if err != nil {
		return err
	}
	w.steps += len(guards)
	w.found = append(w.found, Site{Guard: And(slices.Clone(guards)...), Args: values})
	return nil
}

// poisoned lets the walk skip terms whose path has no translation, as long as
// they hold no self-call.
func poisoned(cause error, ts ...o1.Term) error {
	if !IsUnsupported(cause) {
		return cause
	}
	var err error
	for _, t := range ts {
		o1.Inspect(t, func(t o1.Term) bool {
			if _, ok := t.(*o1.Self); ok {
				err = cause
			}
			return err == nil
		})
	}
	return err
}
