package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// safety returns what it can soon prove of the divisors that a claim reaches: that
// none is zero where it is used.
func (p *Prover) safety(effects logic.Effects) (steps []*check.Step) {
	reached := slices.Clone(effects.Callees)
	hazards := slices.Clone(effects.Hazards)
	for i := 0; i < len(reached); i++ {
		hazards = append(hazards, reached[i].Hazards...)
		for _, f := range reached[i].Callees {
			if !slices.Contains(reached, f) {
				reached = append(reached, f)
			}
		}
	}
	for _, safe := range hazards {
		if p.proven[safe] == nil {
			why, ok, _ := p.refutation(1, rewrite.Literal{Term: p.w.Not(safe)})
			if p.rules.Open(nil); !ok {
				return nil
			}
			p.proven[safe] = &check.Step{Formula: safe, Facts: why.Facts()}
		}
		steps = append(steps, p.proven[safe])
	}
	return steps
}
