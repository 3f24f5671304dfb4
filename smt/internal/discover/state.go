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
	const maxStates = 8
	w, states := l.w, v.Sort.Ctors
	if len(states) < 2 || len(states) > maxStates || slices.ContainsFunc(states, func(c *logic.Constructor) bool { return len(c.Fields) > 0 }) {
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
