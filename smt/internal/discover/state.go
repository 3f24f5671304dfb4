package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// States returns conjectures that extend a normal formula about a state machine from
// the state in which it starts to the others. In each the formula holds as it is, or
// with one of its tests reversed, or else nothing is claimed.
func (e *Explorer) States(formula *logic.Term) (found []Conjecture) {
	for _, l := range e.loops(formula) {
		for _, v := range l.state {
			if general := l.byState(formula, v); general != nil {
				found = append(found, e.conjecture(general, 0))
			}
		}
	}
	return found
}

// byState returns what a formula becomes for each value of v, if that is an enum and
// the formula says something of more than one. Otherwise it returns nil.
func (l *loop) byState(formula, v *logic.Term) *logic.Term {
	w, states := l.w, enum(v.Sort)
	if states == nil {
		return nil
	}
	conditions, conclusion := rewrite.Implication(w, l.anywhere(formula))
	conditions = l.conjuncts(w.And(conditions...))
	readings := []*logic.Term{w.Implies(w.And(conditions...), conclusion), w.Implies(w.And(conditions...), w.Not(conclusion))}
	for i, c := range conditions {
		readings = append(readings, w.Implies(w.And(slices.Replace(slices.Clone(conditions), i, i+1, w.Not(c))...), conclusion))
	}
	arms, claims := make([]*logic.Term, len(states)), 0
	for i, c := range states {
		arms[i] = w.True
		if j := slices.IndexFunc(readings, func(t *logic.Term) bool {
			return l.Plausible(w.Subst(t, []*logic.Term{v}, []*logic.Term{w.Ctor(c)}))
		}); j >= 0 {
			arms[i], claims = readings[j], claims+1
		}
	}
	if claims < 2 {
		return nil
	}
	return w.Case(v, arms)
}

// byStage returns conditions on a state that hold at one stage of its life: the claim
// about the loop's result itself, and the conclusion under each value of an enum or a
// flag in the state. They are those that the results of the tests meet.
func (l *loop) byStage(conditions []*logic.Term, conclusion *logic.Term) (all []*logic.Term) {
	w := l.w
	if len(l.state) != 1 || l.state[0].Sort != l.call.Sort {
		return nil
	}
	if own := slices.DeleteFunc(slices.Clone(conditions), func(c *logic.Term) bool { return !logic.Occurs(l.call, c) }); len(own) > 0 {
		all = append(all, w.Implies(w.And(own...), conclusion))
	}
	claims := l.conjuncts(conclusion)
	parts := fields(w, l.call)
	for _, part := range parts {
		if start := l.rules.Plain(w.Subst(part, []*logic.Term{l.call}, l.start)); part.Sort == w.Int && len(parts) > 1 {
			claims = append(claims, w.Eq(part, start))
		}
	}
	for _, part := range parts {
		var stages []*logic.Term
		if part.Sort == w.Bool {
			stages = []*logic.Term{part, w.Not(part)}
		}
		for _, c := range enum(part.Sort) {
			stages = append(stages, w.Eq(part, w.Ctor(c)))
		}
		for _, stage := range stages {
			for _, claim := range claims {
				if len(parts) > 1 && logic.Occurs(l.call, claim) && l.machine.Column(claim).False() != 0 {
					all = append(all, w.Implies(stage, claim))
				}
			}
		}
	}
	all = slices.DeleteFunc(all, func(c *logic.Term) bool { return l.machine.Column(c).False() != 0 })
	return w.SubstAll(all, []*logic.Term{l.call}, l.state)
}

// enum returns the constructors of s, if there are a few and none has a field.
func enum(s *logic.Sort) []*logic.Constructor {
	const maxStates = 8
	if len(s.Ctors) < 2 || len(s.Ctors) > maxStates || slices.ContainsFunc(s.Ctors, func(c *logic.Constructor) bool { return len(c.Fields) > 0 }) {
		return nil
	}
	return s.Ctors
}
