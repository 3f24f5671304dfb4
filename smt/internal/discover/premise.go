package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Premise returns conjectures that would show a condition to hold in a stuck goal,
// from what is assumed there. A lemma may be waiting for just that.
func (e *Explorer) Premise(stuck []rewrite.Literal, condition *logic.Term) []Conjecture {
	c := clause{e.w.Not(condition)}
	stuck = arrange(stuck)
	if len(stuck) > 0 {
		for _, l := range stuck[1:] {
			if l.Source != rewrite.FromHypothesis && slices.ContainsFunc(logic.Vars(l.Term), func(v *logic.Term) bool { return logic.Occurs(v, condition) }) {
				c = append(c, l.Term)
			}
		}
	}
	c = e.inline(e.core(c))
	if len(c) == 0 {
		return nil
	}
	return []Conjecture{e.conjecture(e.formula(e.widest(c)), 0), e.conjecture(e.formula(c), 2)}
}
