package smtlib

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A Run describes the evaluation of a property, which §7 does not model.
type Run struct {
	// Value is the translation of the property.
	Value *Expr
	// Returns implies that evaluation raises no runtime error and ends, given
	// that the functions among the inputs do.
	Returns *Expr
	// Hazards names the ways in which it might not. With none, Returns is true.
	Hazards []string
	// Shallow says that no recursion goes deeper than it was unrolled.
	Shallow []*Expr
}

// Run is [Build.Prop] for the modes Faults and Unrolled.
func (b *Build) Run(p o1.Prop, args []*Expr) (Run, error) {
	w := &watch{}
	value, err := b.prop(p, args, w)
	if err != nil {
		return Run{}, err
	}
	return Run{Value: value, Returns: And(w.needs...), Hazards: w.hazards, Shallow: w.shallow}, nil
}

// RunOnConstants declares a property's binders and translates its evaluation.
func (b *Build) RunOnConstants(p o1.Prop) ([]*Expr, Run, error) {
	sorts, err := b.Sorts(p.Binders)
	if err != nil {
		return nil, Run{}, err
	}
	binders := Symbols("b", sorts)
	b.Declare(binders...)
	run, err := b.Run(p, binders)
	return binders, run, err
}

// A watch collects what must hold for one body to return.
type watch struct {
	within  *function // whose body it is, if not a property's
	needs   []*Expr
	outside []*Expr // the needs other than that within's own calls return
	hazards []string
	shallow []*Expr
}

// under returns the scope of a branch that is taken when cond holds. The
// operands of and and or have none: both are evaluated (SPEC §3).
func (sc scope) under(cond *Expr) scope {
	switch {
	case sc.watch == nil:
	case sc.path == nil:
		sc.path = cond
	default:
		sc.path = And(sc.path, cond)
	}
	return sc
}

// whenReached returns the formula that cond holds if evaluation gets here.
func (sc scope) whenReached(cond *Expr) *Expr {
	if sc.path == nil {
		return cond
	}
	return Implies(sc.path, cond)
}

// require records that evaluation may fail here unless cond holds.
func (sc scope) require(cond *Expr, hazards ...string) {
	w := sc.watch
	need := sc.whenReached(cond)
	w.needs = append(w.needs, need)
	if w.within != nil && cond.head != w.within.returns {
		w.outside = append(w.outside, need)
	}
	for _, h := range hazards {
		if !slices.Contains(w.hazards, h) {
			w.hazards = append(w.hazards, h)
		}
	}
}

// requireReturn records that a call of a declared function has to return.
func (b *Build) requireReturn(fn *function, args []*Expr, sc scope) {
	if sc.watch == nil || fn.safe {
		return
	}
	hazards := fn.hazards
	if len(hazards) == 0 && fn != sc.watch.within {
		// Its body has no translation, or is still being read at other types.
		hazards = []string{"a call of " + b.Label(fn.owner.id) + ", whose body was not examined"}
	}
	sc.require(b.returns(fn, args), hazards...)
}

func (b *Build) returns(fn *function, args []*Expr) *Expr {
	if fn.returns == "" {
		fn.returns = b.claim(fn.name+"_returns", false)
		b.declareFun(fn.returns, fn.params, boolSort)
	}
	return Apply(boolSort, fn.returns, args...)
}

// defineReturn says when a call of fn returns: when all that its body needs
// holds. That is true of any function, total or not, so it is safe to assert.
//
// A total function also returns everywhere if its other needs hold everywhere:
// at a fault, its innermost running call would have one of those fail.
func (b *Build) defineReturn(fn *function, params []*Expr, body *watch) {
	fn.hazards = body.hazards
	if !fn.total() {
		fn.hazards = append(fn.hazards, b.endless(fn))
	}
	fn.safe = len(fn.hazards) == 0
	if fn.safe {
		return
	}
	call := b.returns(fn, params)
	b.axiom(fn, params, Implies(And(body.needs...), call), call)
	if fn.total() {
		b.axioms = append(b.axioms, Implies(Forall(params, And(body.outside...)), Forall(params, call)))
	}
}

func (b *Build) endless(fn *function) string {
	return "a call of " + b.Label(fn.owner.id) + ", which is not known to terminate"
}

// meetsFunction returns a formula that holds if comparing x and y reaches two
// functions. Equality goes left to right and stops at the first difference
// (SPEC §3). Below the given depth it is taken to reach them.
func meetsFunction(x, y *Expr, depth int) *Expr {
	switch {
	case !x.Sort.HasFunction():
		return boolLiteral(false)
	case x.Sort.isArray() || depth == 0:
		return True()
	}
	var misses []*Expr
	for _, c := range x.Sort.Ctors {
		sofar := And(c.Test(x), c.Test(y))
		for i := range c.Fields {
			xi, yi := c.Select(i, x), c.Select(i, y)
			// A wide datatype is followed less deep, to keep the formula small.
			below := min(depth-1, 64/(len(x.Sort.Ctors)*len(c.Fields)))
			misses = append(misses, Not(And(sofar, meetsFunction(xi, yi, below))))
			if !xi.Sort.HasFunction() {
				sofar = And(sofar, Compare("=", xi, yi))
			}
		}
	}
	return Not(And(misses...))
}

// An activeCall is a recursive call that is being unrolled.
type activeCall struct {
	fn    *function
	args  []*Expr
	outer *activeCall
}

// unrolled inlines a call, unless it is as deep in its own recursion as the
// Build allows or has no translation: then its value is unknown.
func (b *Build) unrolled(fn *function, args []*Expr, sc scope) *Expr {
	depth := 0
	for call := sc.calls; call != nil; call = call.outer {
		if call.fn != fn {
			continue
		}
		depth++
		if !fn.total() {
			// Entering again with equal arguments is the one kind of
			// divergence that the evaluator can confirm.
			same := make([]*Expr, len(args))
			for i, arg := range args {
				same[i] = Compare("=", arg, call.args[i])
			}
			progress := Not(And(same...))
			sc.require(progress, b.endless(fn))
			sc = sc.under(progress)
		}
	}
	if depth < b.unroll {
		inner := sc
		inner.calls = &activeCall{fn, args, sc.calls}
		if value, err := b.inline(fn.owner, fn.types, args, inner); err == nil {
			return value
		}
	} else {
		sc.watch.shallow = append(sc.watch.shallow, sc.whenReached(boolLiteral(false)))
	}
	return fn.apply(args)
}
