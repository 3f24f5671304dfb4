package discover

import (
	"cmp"
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// bridges returns laws from a bound on all of a container, which one of literals
// states, to what another call finds there: a wider bound holds, and what lies
// beyond the bound is absent.
func (e *Explorer) bridges(literals, calls []*logic.Term) (laws []*logic.Term) {
	for _, known := range calls {
		if !slices.Contains(literals, known) {
			continue
		}
		for _, other := range calls {
			if other == known || other.Args[subject(other)] != known.Args[subject(known)] {
				continue
			}
			laws = append(laws, e.bridge(known, other)...)
		}
	}
	return laws
}

// widening returns the law that a bound on all of a container implies any wider one.
func (e *Explorer) widening(bound *logic.Term) []*logic.Term { return e.bridge(bound, bound) }

// bridge returns the law that a call finds nothing within a bound, under the weakest
// comparison of their parameters that will do.
func (e *Explorer) bridge(known, call *logic.Term) []*logic.Term {
	const maxTests = 3
	// Each has its own names, so that the law can relate them.
	first := &naming{w: e.w, specific: true}
	bound, _ := first.observer(known, 1)
	o, _ := (&naming{w: e.w, specific: true, terms: make([]*logic.Term, len(first.terms))}).observer(call, 1)
	w, limit, param := e.w, bound.params(), o.params()
	if len(limit) != 1 || len(param) != 1 || e.ofEmpty(bound) != w.True || e.ofEmpty(o) == nil {
		return nil
	}
	if slices.Contains(o.term.Args, param[0]) && len(call.Fn.Sites) > 0 && !keeps(o.term, param[0]) {
		return nil // it is a position, not a value
	}
	claim := w.Eq(e.of(o, o.hole), e.ofEmpty(o))
	key := Canonical(w, w.Implies(bound.term, claim))
	if laws, ok := e.bridged[key]; ok || e.meter.Spent() {
		return laws
	}
	e.bridged[key] = nil
	var conditions []*logic.Term
	for _, sorting := range e.orders() {
		if x, y := limit[0], param[0]; x.Sort == y.Sort && x.Sort == sorting.cons.Fields[0] {
			forth, back := e.between(sorting.precedes, x, y), e.between(sorting.precedes, y, x)
			conditions = append(conditions, forth, back, w.Not(forth), w.Not(back))
		}
	}
	for _, m := range numbers(e.w, limit[0]) {
		for _, n := range numbers(e.w, param[0]) {
			conditions = append(conditions, w.Le(m, n), w.Le(n, m), w.Less(m, n), w.Less(n, m))
		}
	}
	rows := func(t *logic.Term) int { return e.machine.Column(t).True.Count() }
	failing := e.machine.Column(w.Implies(bound.term, claim)).False()
	conditions = slices.DeleteFunc(conditions, func(c *logic.Term) bool { return e.machine.Column(c).True&failing != 0 || rows(c) == 0 })
	slices.SortStableFunc(conditions, func(a, b *logic.Term) int { return cmp.Compare(rows(b), rows(a)) })
	if c := e.weakest(conditions, bound, claim); c != nil {
		conditions = []*logic.Term{c}
	}
	for _, c := range conditions[:min(len(conditions), maxTests)] {
		if law := w.Implies(w.And(bound.term, c), claim); e.Plausible(law) {
			e.bridged[key] = []*logic.Term{law}
			break
		}
	}
	return e.bridged[key]
}

// weakest returns that of some conditions under which rewriting shows a claim for a
// list of one element within a bound, or nil. Tests meet a bound too seldom to say.
func (e *Explorer) weakest(conditions []*logic.Term, bound observer, claim *logic.Term) (best *logic.Term) {
	cons := consOf(bound.hole.Sort)
	if cons == nil {
		return nil
	}
	one := e.single(cons.Sort, e.w.Var(spare-2, cons.Fields[0]))
	follows := func(condition, t *logic.Term) bool {
		if _, _, open := e.rules.Saturate([]rewrite.Literal{{Term: e.of(bound, one)}, {Term: condition}}, 0); !open {
			return false
		}
		t, _ = e.rules.Normal(e.w.Subst(t, []*logic.Term{bound.hole}, []*logic.Term{one}))
		return t == e.w.True
	}
	for _, c := range conditions {
		if follows(c, claim) && (best == nil || follows(best, c) && !follows(c, best)) {
			best = c
		}
	}
	return best
}

// partition returns the law that two calls share out one container between them, as
// the halves of a list do, if first and second are one observer of some depth on such calls.
func (e *Explorer) partition(first, second *logic.Term, depth int) []*logic.Term {
	if first.Fn != second.Fn || isInvariant(first.Fn) {
		return nil
	}
	n := &naming{w: e.w, specific: true}
	o, a := n.observer(first, depth)
	other, b := n.observer(second, depth)
	if o != other || e.producer(a) == nil || e.producer(b) == nil || logic.Any(o.term, func(t *logic.Term) bool { return t.Op == logic.Call && !t.Fn.Evident() }) {
		return nil
	}
	for _, whole := range e.producer(a).Args {
		if whole.Sort != o.hole.Sort || !slices.Contains(e.producer(b).Args, whole) {
			continue
		}
		shares := []*logic.Term{e.of(o, n.top(a, -1, nil)), e.of(o, n.top(b, -1, nil))}
		if slices.ContainsFunc(shares, func(share *logic.Term) bool {
			return e.machine.Column(share).Differs(e.machine.Column(e.of(o, n.variable(whole)))) == 0
		}) {
			continue
		}
		for range shares {
			if both := e.joined(o, shares); both != nil && e.Plausible(e.w.Eq(both, e.of(o, n.variable(whole)))) {
				return []*logic.Term{e.w.Eq(both, e.of(o, n.variable(whole)))}
			}
			slices.Reverse(shares)
		}
	}
	return nil
}

// sameSize returns the law that the function of a call is the one that size calls, if it is.
func (e *Explorer) sameSize(size, call *logic.Term) []*logic.Term {
	if f := call.Fn; size.IsSize() && !call.IsSize() && slices.Equal(f.Params, size.Fn.Params) && f.Result == e.w.Int {
		if law := e.w.Eq(e.w.Call(f, f.Params...), e.w.SizeOf(f.Params[0])); e.Plausible(law) {
			return []*logic.Term{law}
		}
	}
	return nil
}

// regrouping returns the law that a function is associative, if call joins a join.
func (e *Explorer) regrouping(call *logic.Term) []*logic.Term {
	w, f, s := e.w, call.Fn, call.Sort
	if !slices.Equal(f.Operands(), []*logic.Sort{s, s}) || f.Structural != 0 || call.Args[0].Fn != f {
		return nil
	}
	v := w.Params([]*logic.Sort{s, s, s})
	if law := w.Eq(w.Call(f, w.Call(f, v[0], v[1]), v[2]), w.Call(f, v[0], w.Call(f, v[1], v[2]))); e.Plausible(law) {
		return []*logic.Term{law}
	}
	return nil
}

// firsts returns what a call that selects from a list by a test has found, if a literal
// gives its shape: a first member that passes, or that no member does.
func (e *Explorer) firsts(literal *logic.Term) (laws []*logic.Term) {
	w := e.w
	if literal.Op != logic.Eq || consOf(literal.Args[0].Sort) == nil {
		return nil
	}
	call, shape, cons := literal.Args[0], literal.Args[1], consOf(literal.Args[0].Sort)
	if call.Op == logic.Ctor {
		call, shape = shape, call
	}
	test := slices.IndexFunc(call.Args, func(t *logic.Term) bool { return tests(t, cons.Fields[0]) })
	if shape.Op != logic.Ctor || test < 0 || subject(call) < 0 || call.Args[subject(call)].Sort != call.Sort {
		return nil
	}
	f, x := call.Fn, w.Var(spare, cons.Fields[0])
	found, passes, list := w.Call(f, f.Params...), f.Params[test], f.Params[subject(call)]
	first, member := w.Sel(cons, 0, found), e.member(cons)
	if shape.Ctor == cons {
		laws = append(laws, w.Implies(w.Is(cons, found), w.And(w.Apply(passes, first), e.holds(member, first, list))))
	} else {
		laws = append(laws, w.Implies(w.And(e.holds(member, x, list), w.Apply(passes, x)), w.Is(cons, found)))
	}
	return slices.DeleteFunc(laws, func(law *logic.Term) bool { return !e.Plausible(law) })
}
