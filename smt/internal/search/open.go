package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// parts picks the functions that are better known by name than by their cases:
// those with some work of their own that a loop or a lambda calls, or that have
// laws and hide no loop. Any other is unfolded at once, which shows the inductions
// that a goal needs.
func parts(goal *logic.Term, known []Known) map[*logic.Func]bool {
	const minCases = 2
	inLoop, lawful := map[*logic.Func]bool{}, map[*logic.Func]bool{}
	for _, f := range logic.Funcs(goal) {
		if len(f.Sites) > 0 || f.Kind == logic.Lambda {
			for _, g := range logic.Funcs(f.Body) {
				inLoop[g] = true
			}
		}
	}
	for _, k := range known {
		for _, call := range logic.Collect(isCall, k.Formula) {
			lawful[call.Fn] = true
		}
	}
	closed, cases, loops := map[*logic.Func]bool{}, map[*logic.Func]int{}, map[*logic.Func]bool{}
	for _, f := range logic.Funcs(goal) {
		loops[f] = len(f.Sites) > 0
		if loops[f] || f.Body == nil {
			continue
		}
		for _, t := range logic.Collect(func(*logic.Term) bool { return true }, f.Body) {
			switch {
			case t.Op == logic.Ite, t.Op == logic.Case && len(t.Args) > 2:
				cases[f]++
			case t.Op == logic.Mul:
				cases[f] += minCases
			case t.Op == logic.Call && !closed[t.Fn]:
				cases[f] += cases[t.Fn]
			}
			loops[f] = loops[f] || loops[t.Fn]
		}
		cases[f] = min(cases[f], minCases)
		if rewrite.Peeks(f) && inLoop[f] {
			closed[f], cases[f] = true, 0
			continue
		}
		closed[f] = f.Kind == logic.Defined && cases[f] == minCases && (inLoop[f] || lawful[f] && !loops[f])
	}
	return closed
}

func peeks(call *logic.Term) bool { return call.Op == logic.Call && rewrite.Peeks(call.Fn) }

// outermost returns the closed functions among calls that no other of them calls.
// Those that only calculate come last.
func (a *attempt) outermost(calls []*logic.Term) (funcs []*logic.Func) {
	var bodies []*logic.Term
	for _, call := range calls {
		if a.rules.Closed(call.Fn) && !slices.Contains(funcs, call.Fn) {
			funcs, bodies = append(funcs, call.Fn), append(bodies, call.Fn.Body)
		}
	}
	inner := logic.Funcs(bodies...)
	funcs = slices.DeleteFunc(funcs, func(f *logic.Func) bool { return slices.Contains(inner, f) })
	if others := slices.DeleteFunc(slices.Clone(funcs), a.calculates); len(others) > 0 {
		return others
	}
	return funcs
}

// open goes on with a branch in which the laws of some closed functions may not be
// enough, by unfolding those. If that makes too many cases, they go to the solver.
func (a *attempt) open(b branch, calls []*logic.Term, funcs []*logic.Func) (why *rewrite.Why, ok bool) {
	const openNodes = 120
	outer, before := a.nodes, len(a.stuck)
	byLaws := b
	a.nodes, byLaws.finishing, byLaws.rounds, byLaws.guesses = finishNodes, true, 0, maxGuesses
	a.meter.Within(finishSteps, func() { why, ok = a.finish(byLaws, calls) })
	a.nodes = outer
	if ok {
		return why, true
	}

	if a.hopeless(b, calls, funcs) {
		a.stuck = append(a.stuck, stuck{literals: b.literals, inside: b.opened != nil})
		return nil, false
	}

	inside := b
	inside.opened, inside.settled, inside.rounds = slices.Concat(b.opened, funcs), 0, min(b.rounds, 1)
	inside.asked = false
	if b.opened != nil {
		return a.refute(inside)
	}
	gathered, exhausted := a.stuck, false
	cutShort, quarters := a.cutShort, a.quarters()
	a.nodes, a.stuck, a.opening = openNodes*quarters/4, nil, true
	a.meter.Within(int64(quarters)*attemptSteps/8, func() {
		why, ok = a.refute(inside)
		exhausted = !ok && len(a.stuck) == 0
	})
	a.nodes, a.opening, a.cutShort = outer, false, cutShort
	if exhausted && before == 0 {
		a.rules.Open(nil)
		why, ok = a.bySolver(b, 2)
		a.cutShort = a.cutShort || !ok
	}
	if !ok {
		// A case in the midst of a function's arithmetic suggests no lemma.
		gathered = append(append(gathered, stuck{literals: b.literals}), slices.DeleteFunc(a.stuck, func(inner stuck) bool {
			return len(logic.Collect(isDivision, branch{literals: inner.literals}.open()...)) > len(logic.Collect(isDivision, b.open()...))
		})...)
	}
	a.stuck = gathered
	return why, ok
}

// calculates reports whether f is closed, and multiplies or divides its way to an
// integer with no loop. Its cases are the dearest.
func (a *attempt) calculates(f *logic.Func) bool {
	if !a.rules.Closed(f) || f.Result != a.w.Int {
		return false
	}
	reached := append(logic.Funcs(f.Body), f)
	return !slices.ContainsFunc(reached, func(g *logic.Func) bool { return len(g.Sites) > 0 }) &&
		slices.ContainsFunc(reached, func(g *logic.Func) bool { return g.Body != nil && logic.Any(g.Body, isNonlinear) })
}

// hopeless reports whether funcs only calculate, and a test meets b and its lemmas
// with other values in place of all other calls. Opening funcs cannot refute b then.
func (a *attempt) hopeless(b branch, calls []*logic.Term, funcs []*logic.Func) bool {
	w := a.w
	if slices.ContainsFunc(funcs, func(f *logic.Func) bool { return !a.calculates(f) }) {
		return false
	}
	a.rules.Open(b.opened)
	a.rules.Under(b.literals)
	formulas := b.open()
	for _, l := range a.fresh(&b, a.lemmaInstances(calls)) {
		formulas = append(formulas, l.Term)
	}
	values := map[*logic.Term]*logic.Term{}
	met := w.Map(w.And(formulas...), func(t *logic.Term) *logic.Term {
		if isCall(t) && !a.calculates(t.Fn) && values[t] == nil {
			values[t] = w.Var(caseVariables/2+len(values), t.Sort)
		}
		return values[t]
	})
	return a.machine.Falsify(w.Not(met)) != nil
}

// records returns the calls whose records b says are unequal to something.
func (a *attempt) records(b branch) (calls []*logic.Term) {
	for _, t := range b.open() {
		if t.Op != logic.Not || t.Args[0].Op != logic.Eq {
			continue
		}
		for _, side := range t.Args[0].Args {
			if a.rules.Whole(side.Sort) && side.Op != logic.Ctor {
				calls = append(calls, side)
			}
		}
	}
	return calls
}
