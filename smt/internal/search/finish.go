package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Bounds on finishing a case.
const maxRounds, maxGuesses = 3, 3

// finish tries to close a branch that simplification has left open: with
// instances of lemmas, with the solver's arithmetic, and by guessing at cases.
func (a *attempt) finish(b branch, calls []*logic.Term) (*rewrite.Why, bool) {
	if b.rounds < maxRounds {
		more := a.fresh(&b, append(a.hypotheses(calls), a.lemmaInstances(calls)...))
		more = append(more, a.fresh(&b, a.repackedInstances(b.with(more...)))...)
		if len(more) > 0 {
			b.rounds, b.asked = b.rounds+1, false
			return a.refute(b.with(more...))
		}
	}
	if more := a.fresh(&b, a.congruences(&b)); len(more) > 0 {
		b.asked = true
		return a.refute(b.with(more...))
	}
	if why := a.nonlinear(b); why != nil {
		return why, true
	}
	if b.guesses == maxGuesses {
		return nil, false
	}
	points := slices.Concat(a.records(b), a.emptiness(b), a.guesses(calls))
	points = points[:min(len(points), max(2-b.guesses, 1))]
	b.guesses, b.rounds = b.guesses+1, 1
	for _, point := range points {
		if why, ok := a.split(b, point); ok {
			return why, true
		}
	}
	return nil, false
}

func (p *Prover) lemmaInstances(calls []*logic.Term) []rewrite.Literal {
	var literals []rewrite.Literal
	for _, l := range slices.Backward(p.lemmas) {
		for _, args := range p.instances(l, calls) {
			literals = append(literals, p.instance(l, args))
		}
	}
	return literals
}

func (p *Prover) instance(l *lemma, args binding) rewrite.Literal {
	return rewrite.Literal{Term: p.w.Subst(l.step.Formula, l.vars, args), Why: cite(l.step, args), Source: rewrite.FromLemma}
}

// emptiness returns the tests that would show the first constructor of a call which
// b says is empty, where that call only waits for another.
func (a *attempt) emptiness(b branch) (tests []*logic.Term) {
	for _, l := range b.literals {
		call, value := l.Rewrites()
		if call == nil || call.Op != logic.Call || !call.Sort.Recursive() || len(value.Args) > 0 || value.Op != logic.Ctor {
			continue
		}
		if inner := a.rules.Obstacle(call).On; inner != nil && inner.Op == logic.Call && inner.Sort != a.w.Bool {
			if test := a.rules.Obstacle(inner).On; test != nil && test.Sort == a.w.Bool {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// guesses returns the case analyses that would let some call unfold, where
// that call has something to work on.
func (a *attempt) guesses(calls []*logic.Term) []*logic.Term {
	var likely, others, sized []*logic.Term
	for _, call := range calls {
		o := a.rules.Obstacle(call)
		switch {
		case o.On == nil:
		case peeks(call):
			likely = append(likely, o.On)
		case o.Partway:
			root := o.On
			for root != nil && root.Op == logic.Call && root.Sort != a.w.Bool {
				root = a.rules.Obstacle(root).On
			}
			likely, others = append(likely, root), append(others, o.On)
		case o.On.Sort == a.w.Bool || call.Fn != nil && nested(call.Fn) || slices.ContainsFunc(call.Args, func(t *logic.Term) bool { return t.Op == logic.Ctor }):
			others = append(others, o.On)
		case call.IsSize() && o.On.Op == logic.Var:
			sized = append(sized, o.On)
		}
	}
	var points []*logic.Term
	for _, t := range slices.Concat(likely, others, sized) {
		if t != nil && !slices.Contains(points, t) {
			points = append(points, t)
		}
	}
	return points
}
