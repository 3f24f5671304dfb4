package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// isInvariant reports whether f is a test of a whole container, and of nothing else.
func isInvariant(f *logic.Func) bool {
	return f.Result.Kind == logic.BoolSort && len(f.Params) == 1 && f.Structural == 0 && isContainer(f.Params[0].Sort)
}

// tests reports whether t is a predicate on values of sort s.
func tests(t *logic.Term, s *logic.Sort) bool {
	return t.Sort.Kind == logic.FunSort && t.Sort.Args[0] == s && t.Sort.Args[1].Kind == logic.BoolSort
}

// invariants returns the tests of v as a whole and of the containers in it, and the
// goal's own predicates on it or on all that it lists.
func (e *Explorer) invariants(v *logic.Term) (all []*logic.Term) {
	for _, p := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Closure && t.Ground }, e.plainGoal) {
		if cons := consOf(v.Sort); cons != nil && tests(p, cons.Fields[0]) {
			all = append(all, e.w.Call(e.every(v.Sort, p.Sort), p, v))
		} else if tests(p, v.Sort) {
			all = append(all, e.w.Apply(p, v))
		}
	}
	whole := slices.Concat(e.vocabulary, e.treeTests)
	for _, o := range e.orders() {
		if o.sorted.Kind == logic.Helper {
			whole = append(whole, o.sorted)
		}
	}
	for _, f := range whole {
		if !isInvariant(f) || !isContainer(v.Sort) {
			continue
		}
		if s := f.Params[0].Sort; s != v.Sort && v.Sort.Contains(s) {
			f = e.lifted(f, v.Sort)
		}
		if f != nil && f.Params[0].Sort == v.Sort {
			all = append(all, e.w.Call(f, v))
		}
	}
	return all
}

func (c *contract) invariantsOfArgs() (all []*logic.Term) {
	for _, v := range c.args {
		all = append(all, c.invariants(v)...)
	}
	return all
}

// givenInvariants returns a claim under one invariant of the arguments, or nil.
// That is of each apart, or of the node that they would make.
func (c *contract) givenInvariants(claim *logic.Term) *logic.Term {
	if law := c.under(c.invariantsOfArgs(), claim); law != nil {
		return law
	}
	for _, node := range c.nodes() {
		for _, invariant := range c.invariants(node) {
			if law := c.w.Implies(invariant, claim); c.passes(law) && !c.Plausible(c.w.Not(invariant)) {
				return law
			}
		}
	}
	return nil
}

// keepsInvariant returns a law that says when the result meets an invariant. parts are
// what the observer says of the arguments.
func (c *contract) keepsInvariant(parts []*logic.Term) []*logic.Term {
	w, f := c.w, c.producer(c.result).Fn
	for _, node := range c.nodes() {
		if law := w.Eq(c.seen, c.of(c.observer, node)); len(f.Sites) == 0 && c.passes(law) {
			return []*logic.Term{law}
		}
	}
	premises := c.invariantsOfArgs()
	for _, part := range parts {
		if c.term.Args[0] != c.hole && part.Fn == c.term.Fn {
			premises = append(premises, part)
		}
	}
	if law := c.under(premises, c.seen); law != nil {
		return append([]*logic.Term{law}, c.measured(law)...)
	}
	if law := c.withBounds(premises); law != nil {
		return []*logic.Term{law}
	}
	// A tree that the program has no test for may still have to be in order.
	for _, o := range c.orders() {
		for _, v := range c.args {
			if o.sorted != c.term.Fn || !isContainer(v.Sort) || consOf(v.Sort) != nil || len(c.invariants(v)) > 0 {
				continue
			}
			for _, test := range c.treeOrders(o, v.Sort) {
				c.trials = max(c.trials, 3)
				more := append(slices.Clip(premises), w.Call(test, v))
				law := c.under(more, c.seen)
				if law == nil {
					law = c.withBounds(more)
				}
				if law != nil {
					c.treeTests = append(c.treeTests, test)
					return []*logic.Term{law}
				}
			}
		}
	}
	return nil
}

// withBounds returns the law of an invariant that also needs one or two arguments to
// lie on one side of another, or nil.
func (c *contract) withBounds(premises []*logic.Term) *logic.Term {
	w := c.w
	var bounds []*logic.Term
	for _, o := range c.orders() {
		for _, v := range c.args {
			for _, container := range c.args {
				for _, side := range []*logic.Term{o.before, o.after} {
					if b := c.bound(side, v, container); b != nil && v != container {
						bounds = append(bounds, b)
					}
				}
				if v == container || v.Sort != o.cons.Sort {
					continue
				}
				if b := c.bound(o.before, w.Sel(o.cons, 0, v), container); b != nil {
					arms := []*logic.Term{w.True, w.True}
					arms[o.cons.Index] = b
					bounds = append(bounds, w.Case(v, arms))
				}
			}
		}
	}
	for i, n := 0, len(bounds); i < n; i++ {
		for _, other := range bounds[:i] {
			if len(logic.Vars(bounds[i], other)) > 2 {
				bounds = append(bounds, w.And(other, bounds[i]))
			}
		}
	}
	for _, b := range bounds {
		if law := c.under(append(slices.Clip(premises), b), c.seen); law != nil {
			return law
		}
	}
	return nil
}

// measured strengthens the law that a function keeps an invariant, where that compares
// some number of the subtrees, such as their heights. An induction then has to know how
// far the function moves that number.
func (c *contract) measured(law *logic.Term) (laws []*logic.Term) {
	w, invariant := c.w, c.term.Fn
	same := slices.DeleteFunc(slices.Clone(c.args), func(v *logic.Term) bool { return v.Sort != c.result.Sort })
	if len(same) != 1 || law.Op != logic.Ite || c.producer(c.result).Fn.Structural < 0 || consOf(c.result.Sort) != nil {
		return nil
	}
	claims, tree := []*logic.Term{c.seen}, same[0]
	for _, f := range invariant.Callees {
		if f.Result != w.Int || len(f.Params) != 1 || f.Params[0].Sort != tree.Sort {
			continue
		}
		if sign := w.Implies(w.Call(invariant, tree), w.Le(w.Integer(0), w.Call(f, tree))); c.Plausible(sign) {
			laws = append(laws, sign)
		}
		before, after := w.Call(f, tree), w.Call(f, c.result)
		for _, pair := range [][2]*logic.Term{{before, after}, {after, before}} {
			for slack := range int64(2) {
				if bound := w.Le(pair[0], w.Add(pair[1], w.Integer(slack))); c.Plausible(w.Implies(law.Args[0], bound)) {
					claims = append(claims, bound)
					break
				}
			}
		}
	}
	if len(claims) == 1 {
		return nil
	}
	return append(laws, w.Implies(law.Args[0], w.And(claims...)))
}
