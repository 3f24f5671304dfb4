package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// An order is a way for a list to be sorted, with the words that an argument about
// that needs. Its terms are over variables 0 and 1.
type order struct {
	sorted   *logic.Func
	cons     *logic.Constructor
	precedes *logic.Term // element 0 may come before element 1
	after    *logic.Term // all of list 1 may come after element 0
	before   *logic.Term // all of list 1 may come before element 0
}

// between puts a and b for variables 0 and 1 in t.
func (e *Explorer) between(t, a, b *logic.Term) *logic.Term {
	operands := []*logic.Term{a, b}
	return e.w.Subst(t, e.w.Params(logic.Sorts(operands)), operands)
}

// bound says that a value, or all that it holds, is on one side of x. It is nil if
// those are other things.
func (e *Explorer) bound(side, x, container *logic.Term) *logic.Term {
	vars := logic.Vars(side)
	if vars[0].N > 0 {
		slices.Reverse(vars)
	}
	if vars[0].Sort != x.Sort {
		return nil
	}
	hole := e.w.Var(spare-1, vars[1].Sort)
	return e.carried(observer{e.between(side, x, hole), hole}, container)
}

// orders returns those that the program has a test for, and those in which the
// goal's calls are seen to leave their results.
func (e *Explorer) orders() []*order {
	if e.sortings != nil {
		return e.sortings
	}
	e.sortings = []*order{}
	for _, f := range e.vocabulary {
		if o := e.statedOrder(f); o != nil {
			e.sortings = append(e.sortings, o)
		}
	}
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && consOf(t.Sort) != nil }, e.plainGoal) {
		if !slices.ContainsFunc(e.sortings, func(o *order) bool { return o.cons.Sort == call.Sort && e.sorts(o, call) }) {
			e.seeOrder(call)
		}
	}
	return e.sortings
}

// sorts reports whether the standing tests find a list always in order, and often long.
func (e *Explorer) sorts(o *order, list *logic.Term) bool {
	long := e.machine.Column(e.w.Le(e.w.Integer(2), e.w.SizeOf(list))).True
	return long.Count() >= minRows && e.machine.Column(e.w.Call(o.sorted, list)).False() == 0
}

// newOrder returns an order with all but its test, or nil if precedes does not tell left from right.
func (e *Explorer) newOrder(cons *logic.Constructor, precedes *logic.Term) *order {
	w := e.w
	x, y, list := w.Var(0, cons.Fields[0]), w.Var(1, cons.Fields[0]), w.Var(1, cons.Sort)
	if e.machine.Column(precedes).Differs(e.machine.Column(e.between(precedes, y, x))) == 0 {
		return nil
	}
	params := []*logic.Term{x, list}
	after := overList(e.w, params, list, w.True, func(first, rest *logic.Term) *logic.Term { return w.And(e.between(precedes, x, first), rest) })
	before := overList(e.w, params, list, w.True, func(first, rest *logic.Term) *logic.Term { return w.And(e.between(precedes, first, x), rest) })
	if after == nil || before == nil {
		return nil
	}
	return &order{cons: cons, precedes: precedes, after: w.Call(after, params...), before: w.Call(before, params...)}
}

// statedOrder returns the order that f tests, or nil. Its lists of two say what that is.
func (e *Explorer) statedOrder(f *logic.Func) *order {
	if !isInvariant(f) || consOf(f.Params[0].Sort) == nil {
		return nil
	}
	w, cons := e.w, consOf(f.Params[0].Sort)
	x, y, list := w.Var(0, cons.Fields[0]), w.Var(1, cons.Fields[0]), w.Var(1, cons.Sort)
	o := e.newOrder(cons, e.rules.Plain(w.Call(f, w.Ctor(cons, x, e.single(cons.Sort, y)))))
	if o == nil {
		return nil
	}
	o.sorted = f
	for _, c := range e.conjuncts(e.rules.Plain(w.Call(f, w.Ctor(cons, x, list)))) {
		if at := subject(c); at >= 0 && c.Args[at] == list && logic.Occurs(x, c) {
			o.after = c
		}
	}
	if !e.Plausible(e.headLaw(o)) {
		return nil
	}
	return o
}

// headLaw says that a list is sorted just when its head bounds a sorted rest.
func (e *Explorer) headLaw(o *order) *logic.Term {
	w := e.w
	x, list := w.Var(0, o.cons.Fields[0]), w.Var(1, o.cons.Sort)
	return w.Eq(w.Call(o.sorted, w.Ctor(o.cons, x, list)), w.And(w.Call(o.sorted, e.single(list.Sort, x)), o.after, w.Call(o.sorted, list)))
}

// seeOrder adds an order in which a call leaves its result, if there is one.
func (e *Explorer) seeOrder(call *logic.Term) {
	w, cons := e.w, consOf(call.Sort)
	x, y, list := w.Var(0, cons.Fields[0]), w.Var(1, cons.Fields[0]), w.Var(0, cons.Sort)
	first, second := w.Sel(cons, 0, call), w.Sel(cons, 0, w.Sel(cons, 1, call))
	for _, precedes := range e.comparisons(x, y) {
		if tops := e.machine.Column(e.between(precedes, first, second)); tops.False() != 0 || tops.True.Count() < minRows {
			continue
		}
		o := e.newOrder(cons, precedes)
		if o == nil {
			continue
		}
		o.sorted = overList(e.w, []*logic.Term{list}, list, w.True, func(first, rest *logic.Term) *logic.Term {
			return w.And(e.between(o.after, first, w.Sel(cons, 1, list)), rest)
		})
		if o.sorted != nil && e.sorts(o, call) && e.Plausible(w.Call(o.sorted, call)) {
			e.sortings = append(e.sortings, o)
			return
		}
	}
}

// comparisons returns ways to say that x comes before y, the strict ones first: by
// the program's own relations, or by the integers in them.
func (e *Explorer) comparisons(x, y *logic.Term) (all []*logic.Term) {
	w := e.w
	for _, f := range e.funcs {
		if f.Result == w.Bool && slices.Equal(f.Operands(), []*logic.Sort{x.Sort, y.Sort}) {
			all = append(all, w.Call(f, x, y), w.Call(f, y, x))
		}
	}
	left, right := numbers(e.w, x), numbers(e.w, y)
	for i, m := range left {
		all = append(all, w.Less(m, right[i]), w.Less(right[i], m), w.Le(m, right[i]), w.Le(right[i], m))
	}
	return all
}

// numbers returns the integers that a value is made of.
func numbers(w *logic.World, v *logic.Term) (all []*logic.Term) {
	for _, field := range fields(w, v) {
		if trial.Peano(field.Sort) {
			all = append(all, w.SizeOf(field))
		} else if field.Sort == w.Int {
			all = append(all, field)
		}
	}
	return all
}

// treeOrders returns tests that each node of a tree bounds its subtrees: from one
// side as in a heap, or from both as in a search tree.
func (e *Explorer) treeOrders(o *order, tree *logic.Sort) (all []*logic.Func) {
	w := e.w
	for _, sides := range [][2]*logic.Term{{o.after, o.after}, {o.before, o.after}, {o.after, o.before}} {
		bounded := false
		f, err := w.Helper([]*logic.Sort{tree}, w.Bool, 0, func(self *logic.Func) (*logic.Term, error) {
			var arms []*logic.Term
			for _, c := range tree.Ctors {
				var parts []*logic.Term
				at := slices.Index(c.Fields, o.cons.Fields[0])
				for i, field := range c.Fields {
					if field != tree {
						continue
					}
					child := w.Sel(c, i, self.Params[0])
					if at >= 0 {
						if b := e.bound(sides[min(len(parts), 1)], w.Sel(c, at, self.Params[0]), child); b != nil {
							parts, bounded = append(parts, b), true
						}
					}
					parts = append(parts, w.Call(self, child))
				}
				arms = append(arms, w.And(parts...))
			}
			return w.Case(self.Params[0], arms), nil
		})
		if err == nil && bounded {
			all = append(all, f)
		}
	}
	return all
}

// fromRoot returns the law that a bound on the root of a tree is one on all that it
// lists, if call is such a bound and the program has an invariant that sees to it.
func (e *Explorer) fromRoot(o *order, call *logic.Term) []*logic.Term {
	w, list := e.w, call.Args[subject(call)]
	if list.Op != logic.Call || len(list.Args) != 1 || list.Fn != e.view(list.Args[0].Sort, o.cons.Sort) {
		return nil
	}
	x, tree := w.Var(0, o.cons.Fields[0]), w.Var(1, list.Args[0].Sort)
	for _, side := range []*logic.Term{o.after, o.before} {
		for _, c := range tree.Sort.Ctors {
			for i, field := range c.Fields {
				if side.Fn != call.Fn || field != x.Sort {
					continue
				}
				root := w.Implies(w.Is(c, tree), e.bound(side, x, w.Sel(c, i, tree)))
				for _, invariant := range e.invariants(tree) {
					if law := w.Implies(w.And(invariant, root), e.bound(side, x, tree)); e.Plausible(law) {
						return []*logic.Term{law}
					}
				}
			}
		}
	}
	return nil
}

// extremes returns the laws of a call that picks the least or the greatest of a
// container: it bounds what is there, and whatever else does so bounds it too. If
// the argument is by counts, it is also counted there.
func (e *Explorer) extremes(o *order, call *logic.Term) (laws []*logic.Term) {
	w, f := e.w, call.Fn
	if f.Result != o.cons.Fields[0] || f.Kind != logic.Defined || f.Structural < 0 {
		return nil
	}
	picked, x := w.Call(f, f.Params...), w.Var(spare, f.Result)
	bounds := func(side, limit *logic.Term) *logic.Term {
		var all []*logic.Term
		for _, v := range f.Params {
			if b := e.bound(side, limit, v); b != nil {
				all = append(all, b)
			}
		}
		return w.And(all...)
	}
	for _, side := range []*logic.Term{o.after, o.before} {
		if law := bounds(side, picked); law != w.True && e.Plausible(law) {
			laws = append(laws, e.conjuncts(law)...)
			slices.Reverse(laws)
			if closest := w.Implies(bounds(side, x), e.bound(side, x, picked)); e.Plausible(closest) {
				laws = append(laws, closest)
			}
			if count := e.ghosts[ghostKey{"count", o.cons.Sort}]; count != nil {
				if present := w.Le(w.Integer(1), w.Add(e.allCarried(e.counting(o.cons.Sort), picked, f.Params)...)); e.Plausible(present) {
					laws = append(laws, present)
				}
			}
		}
	}
	return laws
}

// Inversions returns how many pairs in a list are out of order, for each way in which
// its elements may be ordered. Exchanging neighbours lowers that and nothing simpler.
func Inversions(w *logic.World, list *logic.Term) (all []*logic.Term) {
	cons := consOf(list.Sort)
	if cons == nil {
		return nil
	}
	params, whole := w.Params(cons.Fields), w.Var(0, list.Sort)
	for i, key := range numbers(w, params[0]) {
		for _, sign := range []int64{1, -1} {
			ahead := overList(w, params, params[1], w.Integer(0), func(first, rest *logic.Term) *logic.Term {
				return w.Add(w.Ite(w.Less(w.Scale(sign, numbers(w, first)[i]), w.Scale(sign, key)), w.Integer(1), w.Integer(0)), rest)
			})
			all = append(all, w.Call(overList(w, []*logic.Term{whole}, whole, w.Integer(0), func(first, rest *logic.Term) *logic.Term {
				return w.Add(w.Call(ahead, first, w.Sel(cons, 1, whole)), rest)
			}), list))
		}
	}
	return all
}
