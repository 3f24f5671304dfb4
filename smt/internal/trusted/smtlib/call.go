package smtlib

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/sorts"
)

// An owner is a function definition, with what calls of it need to know.
type owner struct {
	id        o1.ID
	def       *o1.Func
	recursive bool
	// weight is the number of nodes in the body once calls are inlined, up to
	// just past maxSteps.
	weight int
}

func (b *Build) owner(id o1.ID) (*owner, error) {
	if o, ok := b.Shapes.Load(id); ok {
		return o.(*owner), nil
	}
	def, err := o1.LookupFunc(b.Defs, id)
	if err != nil {
		return nil, err
	}
	o, err := b.newOwner(id, def)
	if err != nil {
		return nil, err
	}
	first, _ := b.Shapes.LoadOrStore(id, o)
	return first.(*owner), nil
}

func (b *Build) newOwner(id o1.ID, def *o1.Func) (*owner, error) {
	o := &owner{id: id, def: def}
	err := b.Stop()
	o1.Inspect(def.Body, func(t o1.Term) bool {
		if err != nil {
			return false
		}
		weight := 1
		switch t := t.(type) {
		case *o1.Self:
			o.recursive = true
		case *o1.Ref:
			var callee *owner
			callee, err = b.owner(t.ID)
			if err == nil && !callee.recursive {
				weight = callee.weight
			}
		}
		o.weight = min(o.weight+weight, maxSteps+1)
		return true
	})
	return o, err
}

// application translates a call, or a reference with no arguments.
func (b *Build) application(t o1.Term, sc scope) (*Expr, error) {
	head, args := o1.Spine(t)
	switch head := head.(type) {
	case *o1.Ref:
		callee, err := b.owner(head.ID)
		if err != nil {
			return nil, err
		}
		return b.call(callee, head.TypeArgs, args, sc)
	case *o1.Self:
		return b.call(sc.self, head.TypeArgs, args, sc)
	case *o1.Lam:
		if params, _ := o1.Params(head); len(params) != len(args) && b.mode != Unrolled {
			return nil, arityError("a lambda", len(params), len(args))
		}
		values, err := b.terms(args, sc)
		if err != nil {
			return nil, err
		}
		return b.curried(head, values, sc)
	case *o1.Var, *o1.Field:
		return b.selection(head, args, sc)
	}
	if b.mode == Unrolled {
		return b.selection(head, args, sc)
	}
	return nil, unsupported("a call of a computed function")
}

func arityError(what string, params, args int) error {
	switch {
	case args == 0:
		return unsupported("%s used as a value", what)
	case args < params:
		return unsupported("a partial application of %s", what)
	}
	return unsupported("an over-application of %s", what)
}

// selection applies a term whose value is a function.
func (b *Build) selection(head o1.Term, args []o1.Term, sc scope) (*Expr, error) {
	es, err := b.terms(append([]o1.Term{head}, args...), sc)
	if err != nil {
		return nil, err
	}
	return b.applyValue(es[0], es[1:], sc)
}

// call inlines a function that is not recursive, and declares one that is.
func (b *Build) call(callee *owner, typeArgs []o1.Type, args []o1.Term, sc scope) (*Expr, error) {
	types, err := b.internAll(typeArgs, sc.types)
	if err != nil {
		return nil, err
	}
	if !callee.recursive && !(b.groundOnly() && callee.weight > maxInlined) {
		values, err := b.terms(args, sc)
		if err != nil {
			return nil, err
		}
		return b.inline(callee, types, values, sc)
	}

	fn, err := b.function(callee, types, sc)
	if err != nil {
		return nil, err
	}
	saturated := len(args) == len(fn.params)
	if !saturated && b.mode != Unrolled {
		return nil, arityError(b.Label(callee.id), len(fn.params), len(args))
	}
	values, err := b.terms(args, sc)
	switch {
	case err != nil:
		return nil, err
	case !saturated:
		return b.inline(callee, types, values, sc)
	case b.mode == Unrolled:
		return b.unrolled(fn, values, sc), nil
	}
	b.requireReturn(fn, values, sc)
	b.Squaring = b.Squaring || sc.quantified && callee == sc.self && slices.ContainsFunc(values, isSquare)
	return fn.apply(values), nil
}

func isSquare(e *Expr) bool { return e.head == "*" && e.args[0] == e.args[1] }

// inline substitutes values for the parameters of callee.
func (b *Build) inline(callee *owner, types []*Sort, values []*Expr, sc scope) (*Expr, error) {
	if params, _ := o1.Params(callee.def.Body); len(params) != len(values) && b.mode != Unrolled {
		return nil, arityError(b.Label(callee.id), len(params), len(values))
	}
	if callee.weight > maxSteps && !b.groundOnly() {
		return nil, errTooLarge()
	}
	sc.self, sc.types, sc.vars = callee, types, nil
	return b.curried(callee.def.Body, values, sc)
}

// An instance is a function at some type arguments.
type instance struct {
	id    o1.ID
	types string
}

// A function is an instance that the script declares.
type function struct {
	owner  *owner
	types  []*Sort
	name   string
	params []*Sort // one for every arrow of the type
	result *Sort

	termination o1.Termination

	returns string // the predicate "this call returns", once it is needed
	hazards []string
	safe    bool // every call returns
}

// total reports whether the defining equation of a recursive function has a solution.
func (f *function) total() bool { return f.termination == o1.Structural || f.termination == o1.Measure }

func (f *function) apply(args []*Expr) *Expr { return Apply(f.result, f.name, args...) }

// function declares an instance at its first touch, and translates its body
// whether or not it will get an axiom (SPEC §7). If that fails the instance
// stays declared, and the next touch succeeds.
func (b *Build) function(o *owner, types []*Sort, sc scope) (*function, error) {
	key := instance{o.id, sorts.Key(inTable(types))}
	if fn := b.functions[key]; fn != nil {
		return fn, nil
	}
	if len(b.sorts)+len(b.functions) >= sorts.MaxSorts {
		return nil, unsupported("%v", sorts.ErrTooMany)
	}
	result, err := b.intern(o.def.Type, types)
	if err != nil {
		return nil, err
	}
	fn := &function{owner: o, types: types}
	// A recursive constant has no equation, whatever its metadata says.
	if _, hasParams := o.def.Body.(*o1.Lam); o.recursive && hasParams && b.mode != Ranking {
		fn.termination, err = b.Termination(o.id)
		if err != nil {
			return nil, err
		}
	}
	for ; result.isArray(); result = result.parts[1] {
		fn.params = append(fn.params, result.parts[0])
	}
	fn.result = result
	for _, group := range [][]*Sort{fn.params, {result}, types} {
		if err := b.touch(group...); err != nil {
			return nil, err
		}
	}
	fn.name = b.claim("fn_"+instanceName(b.Label(o.id), types), false)
	b.declareFun(fn.name, fn.params, result)
	b.functions[key] = fn
	if !o.recursive || b.mode == Unrolled {
		return fn, nil
	}
	if err := b.define(fn); err != nil {
		b.opaque = true
		if sc.watch == nil || !IsUnsupported(err) {
			return nil, err
		}
	}
	return fn, nil
}

func (b *Build) declareFun(name string, params []*Sort, result *Sort) {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	b.decls = append(b.decls, fmt.Sprintf("(declare-fun %s (%s) %s)\n", name, strings.Join(names, " "), result.Name))
}

// define translates the body of fn, and asserts its defining equation if it is
// total. That of a function that may not return can be false, and would then
// prove anything.
func (b *Build) define(fn *function) error {
	params := Symbols("p", fn.params)
	sc := scope{quantified: true}
	if b.mode == Faults {
		sc.watch = &watch{within: fn}
	}
	body, err := b.inline(fn.owner, fn.types, params, sc)
	if err != nil {
		return err
	}
	if fn.total() {
		call := fn.apply(params)
		b.axiom(fn, params, Compare("=", call, body), call)
		b.callees = append(b.callees, fn.owner.id)
	} else {
		b.opaque = true
	}
	if sc.watch != nil {
		b.defineReturn(fn, params, sc.watch)
	}
	return nil
}

// axiom asserts a law of fn. Only structural recursion gets a pattern: matching
// f(n) would bring in f(n-1) without end (SPEC §7.2).
func (b *Build) axiom(fn *function, params []*Expr, law, pattern *Expr) {
	if fn.termination == o1.Structural {
		law = withPattern(law, pattern)
	}
	b.axioms = append(b.axioms, Forall(params, law))
	b.Quantified = true
}

// Symbols returns prefix0, prefix1, … at the given sorts (SPEC §7.2,
// structural naming).
func Symbols(prefix string, of []*Sort) []*Expr {
	symbols := make([]*Expr, len(of))
	for i, s := range of {
		symbols[i] = Symbol(fmt.Sprint(prefix, i), s)
	}
	return symbols
}
