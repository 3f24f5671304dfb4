package smt

import (
	"context"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/strategy"
	"github.com/oath/oath/smt/theorem"
)

// TryBriefly is [Goal.Try] at the largest budget of [Normal] effort, less the work
// that is dear and seldom succeeds. A goal with recursive nonlinear arithmetic is
// only tried lemma-free. One with quantifiers gets a quarter of the budget, but for
// its inductions if the caller has reason to think that one will do.
func (g *Goal) TryBriefly(ctx context.Context, lemmas []*theorem.Theorem, induction bool) (Result, error) {
	found, err := g.attempt(ctx, smtlib.Sound, nil, g.cite(lemmas), func(p *strategy.Problem) []step {
		steps := uniform(reducedRlimit)(p)
		for i, s := range steps {
			if p.Build.Quantified && (!induction || s.Kind == LemmaFree || s.Kind == Direct) {
				steps[i].rlimit = min(s.rlimit, reducedRlimit/4)
			}
		}
		return slices.DeleteFunc(steps, func(s step) bool { return ceiling(p) < reducedRlimit && s.Kind != LemmaFree })
	})
	if err != nil || found.proof == nil {
		return found.Result, err
	}
	return g.conclude(ctx, found, lemmas)
}

// Size returns the length of the goal's lemma-free script, or 0 if it has none.
func (g *Goal) Size(ctx context.Context) int {
	p, err := g.problem(g.ledger.Program(ctx, g.solver, g.namer(nil, nil).Names, nil), smtlib.Sound, nil)
	if err != nil {
		return 0
	}
	p, obligations, err := p.Obligations(Strategy{Kind: LemmaFree})
	if err != nil {
		return 0
	}
	script, _ := p.Script(obligations[0])
	return len(script)
}
