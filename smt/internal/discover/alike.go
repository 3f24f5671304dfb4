package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Alike returns conjectures that reduce a claim about two lists to one about what
// they hold. Sorted lists are equal if an observer such as a count cannot tell them
// apart, and one is a permutation of another if their counts agree.
//
// A lemma cannot assume that they agree everywhere, so it assumes that they do at a
// witness: a new function finds a place where they differ, if there is one.
func (e *Explorer) Alike(formula *logic.Term) []Conjecture {
	conditions, claim := rewrite.Implication(e.w, formula)
	given := e.w.And(conditions...)
	var laws []*logic.Term
	if claim.Op == logic.Eq && consOf(claim.Args[0].Sort) != nil {
		laws = e.equalLists(given, claim.Args[0], claim.Args[1])
	}
	for _, f := range e.funcs {
		if laws == nil && relatesLists(f) {
			laws = e.permutations(f)
			if laws != nil && claim.Fn == f {
				laws = append(laws, e.w.Implies(given, e.agree(e.counting(f.Params[0].Sort), claim.Args[0], claim.Args[1])))
			}
		}
	}
	c := e.newChain()
	for _, law := range laws {
		c.follow(c.steps(law), 1)
		c.found = append(c.found, e.conjecture(law, 0))
	}
	return c.found
}

// counting returns the observer that counts a value in a list.
func (e *Explorer) counting(list *logic.Sort) observer {
	hole := e.w.Var(spare-1, list)
	return observer{e.w.Call(e.counter(list), e.w.Var(spare, consOf(list).Fields[0]), hole), hole}
}

func (e *Explorer) agree(o observer, a, b *logic.Term) *logic.Term {
	return e.w.Eq(e.of(o, a), e.of(o, b))
}

// agreeAt is agree with a value for the observer's one parameter.
func (e *Explorer) agreeAt(o observer, at, a, b *logic.Term) *logic.Term {
	return e.w.Subst(e.agree(o, a, b), o.params(), []*logic.Term{at})
}

// countLaws returns what an argument by counts takes for granted.
func (e *Explorer) countLaws(o observer) []*logic.Term {
	w, cons := e.w, consOf(o.hole.Sort)
	if o.term.Fn != e.counter(cons.Sort) {
		return nil
	}
	e.adopt(o.term)
	laws := []*logic.Term{w.Le(w.Integer(0), o.term)}
	if member := e.member(cons); slices.Contains(e.funcs, member) {
		laws = append(laws, w.Eq(e.holds(member, o.params()[0], o.hole), w.Less(w.Integer(0), o.term)))
	}
	return laws
}

// equalLists returns the lemmas that would show two lists equal, or nil.
func (e *Explorer) equalLists(given, a, b *logic.Term) []*logic.Term {
	w := e.w
	lists := w.Params([]*logic.Sort{a.Sort, a.Sort})
	for _, sorting := range e.orders() {
		sorted := func(list *logic.Term) *logic.Term { return w.Call(sorting.sorted, list) }
		if sorting.cons.Sort != a.Sort || !e.sorts(sorting, a) && !e.sorts(sorting, b) || !e.Plausible(w.Implies(given, w.And(sorted(a), sorted(b)))) {
			continue
		}
		for _, o := range append(e.statedObservers(a, b), e.counting(a.Sort)) {
			witness := e.difference(o)
			if witness == nil {
				continue
			}
			unique := w.Implies(w.And(sorted(lists[0]), sorted(lists[1]), e.agreeAt(o, w.Call(witness, lists...), lists[0], lists[1])), w.Eq(lists[0], lists[1]))
			if e.Plausible(unique) {
				return slices.Concat(e.countLaws(o), e.widening(sorting.after), e.bridge(sorting.after, o.term), []*logic.Term{
					e.headLaw(sorting), unique, w.Implies(given, sorted(a)), w.Implies(given, sorted(b)), w.Implies(given, e.agree(o, a, b)),
				})
			}
		}
	}
	return nil
}

// statedObservers returns those with one parameter that the known lemmas apply to
// lists which come from the same function as a or b.
func (e *Explorer) statedObservers(a, b *logic.Term) (all []observer) {
	for _, lemma := range e.known {
		for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && !isContainer(t.Sort) }, lemma) {
			for _, list := range call.Args {
				if made := e.rules.Plain(list); list.Op != logic.Call || !made.SameHead(a) && !made.SameHead(b) {
					continue
				}
				general := e.rules.Plain(e.w.Subst(call, []*logic.Term{list}, []*logic.Term{e.w.Var(spare-1, list.Sort)}))
				o, observed := (&naming{w: e.w, specific: true}).observer(general, 1)
				if observed != nil && observed.Op == logic.Var && len(o.params()) == 1 && !slices.Contains(all, o) {
					all = append(all, o)
				}
			}
		}
	}
	return all
}

// difference defines where o tells two sorted lists apart: at some part of the first
// elements that are not equal. It returns nil if no part suits o.
func (e *Explorer) difference(o observer) *logic.Func {
	w, cons, sort := e.w, consOf(o.hole.Sort), o.params()[0].Sort
	lists := w.Params([]*logic.Sort{cons.Sort, cons.Sort})
	a, b := lists[0], lists[1]
	places := func(list *logic.Term) []*logic.Term {
		if head := w.Sel(cons, 0, list); head.Sort != sort {
			return slices.DeleteFunc(fields(e.w, head), func(t *logic.Term) bool { return t.Sort != sort })
		}
		return []*logic.Term{w.Sel(cons, 0, list)}
	}
	if len(places(a)) == 0 {
		return nil
	}
	first := func(places []*logic.Term) *logic.Term {
		place := places[len(places)-1]
		for _, p := range slices.Backward(places[:len(places)-1]) {
			place = w.Ite(e.agreeAt(o, p, a, b), place, p)
		}
		return place
	}
	byCase := func(list, empty, other *logic.Term) *logic.Term {
		arms := []*logic.Term{empty, empty}
		arms[cons.Index] = other
		return w.Case(list, arms)
	}
	f, err := w.Helper(logic.Sorts(lists), sort, 0, func(self *logic.Func) (*logic.Term, error) {
		onward := w.Ite(w.Eq(w.Sel(cons, 0, a), w.Sel(cons, 0, b)), w.Call(self, w.Sel(cons, 1, a), w.Sel(cons, 1, b)), first(append(places(a), places(b)...)))
		return byCase(a, byCase(b, places(b)[0], first(places(b))), byCase(b, first(places(a)), onward)), nil
	})
	if err != nil {
		return nil
	}
	return f
}

// permutations returns the laws that f holds of two lists just when their counts agree, or nil.
func (e *Explorer) permutations(f *logic.Func) []*logic.Term {
	w, cons := e.w, consOf(f.Params[0].Sort)
	o, a, b, related := e.counting(cons.Sort), f.Params[0], f.Params[1], w.Call(f, f.Params...)
	necessary := w.Implies(related, e.agree(o, a, b))
	if !e.Plausible(necessary) {
		return nil
	}
	// The witness follows the recursion of f, and gives the element at which that stops.
	witness, err := w.Helper(f.Operands(), cons.Fields[0], f.Structural, func(self *logic.Func) (*logic.Term, error) {
		var follow func(t, element *logic.Term) *logic.Term
		follow = func(t, element *logic.Term) *logic.Term {
			switch {
			case t.Fn == f:
				return w.Call(self, t.Args...)
			case t.Op == logic.Ite:
				return w.Ite(t.Args[0], follow(t.Args[1], element), follow(t.Args[2], element))
			case t.Op == logic.Case && t.Args[0].Sort == cons.Sort:
				arms := make([]*logic.Term, 2)
				arms[cons.Index] = follow(t.Args[1+cons.Index], w.Sel(cons, 0, t.Args[0]))
				arms[1-cons.Index] = follow(t.Args[2-cons.Index], element)
				return w.Case(t.Args[0], arms)
			}
			return element
		}
		return follow(f.Body, w.Sel(cons, 0, a)), nil
	})
	if err != nil {
		return nil
	}
	sufficient := w.Implies(e.agreeAt(o, w.Call(witness, a, b), a, b), related)
	if !e.Plausible(sufficient) {
		return nil
	}
	return append(e.countLaws(o), sufficient, necessary)
}

// steps returns a law, and the recursive calls of a relation that it is about.
func (e *Explorer) steps(law *logic.Term) []*logic.Term {
	all := []*logic.Term{e.rules.Plain(law)}
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && relatesLists(t.Fn) }, law) {
		for _, site := range call.Fn.Sites {
			all = append(all, e.agree(e.counting(call.Args[0].Sort), site.Args[0], site.Args[1]))
		}
	}
	return all
}

func relatesLists(f *logic.Func) bool {
	return f.Result.Kind == logic.BoolSort && f.Structural >= 0 && len(f.Params) == 2 && f.Params[0].Sort == f.Params[1].Sort && consOf(f.Params[0].Sort) != nil
}
