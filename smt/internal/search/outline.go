package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// inOutline tries to prove a formula that has too many cases for rewriting. It makes
// only those that settle the shapes of values, and leaves the rest to the solver.
func (p *Prover) inOutline(formula *logic.Term) (step *check.Step) {
	const steps = 8 * attemptSteps
	normal := p.rules.Plain(formula)
	s := p.mainScheme(normal)
	draft := &check.Step{Formula: formula, Measure: s.measure}
	a := &attempt{Prover: p, self: newLemma(draft, normal), scheme: s, effort: 1, nodes: attemptNodes / 4, opening: true, outlining: true}
	p.meter.Within(steps, func() {
		if why, ok := a.refute(a.start()); ok {
			draft.Facts, step = why.Facts(), draft
		}
	})
	p.rules.Hide(p.guidance.Hidden)
	p.rules.Open(nil)
	return step
}

// mainScheme returns the induction along the function that does the work in a formula,
// rather than one that looks on. It is none if that function does not recur.
func (p *Prover) mainScheme(formula *logic.Term) (main scheme) {
	if logic.Any(formula, p.builds) {
		return main
	}
	best := 0
	for _, s := range p.schemes(formula) {
		for _, call := range s.calls {
			score := len(logic.Vars(call))
			if call.Sort.Kind == logic.DataSort {
				score += 4
			}
			if !call.Fn.Evident() {
				score += 4
			}
			if score > best {
				main, best = s, score
			}
		}
	}
	return main
}

// builds reports whether t is a call of a closed function that returns a recursive value.
func (p *Prover) builds(t *logic.Term) bool { return p.rules.Closed(t.Fn) && t.Sort.Recursive() }

// outline goes on with a saturated branch of [Prover.inOutline].
func (a *attempt) outline(b branch) (*rewrite.Why, bool) {
	calls := logic.Collect(isCall, b.open()...)
	if point := a.unfolding(&b, calls); point != nil {
		return a.split(b, point)
	}
	for _, shape := range logic.Collect(func(t *logic.Term) bool { return (t.Op == logic.Ite || t.Op == logic.Case) && t.Sort.Recursive() }, b.open()...) {
		return a.split(b, a.rules.SplitPoint(shape))
	}
	if b.rounds == 0 {
		b.rounds++
		return a.refute(b.with(a.fresh(&b, a.hypotheses(calls))...))
	}
	if slices.ContainsFunc(calls, a.builds) {
		return a.bySolver(b, 2)
	}
	return a.bySolver(b, 1)
}
