package smt

import (
	"context"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/strategy"
)

// TryLibrary is [Goal.Try] on the very scripts of SPEC §7.2, which also declare what
// the lemmas that are not admitted mention. That costs a translation of every lemma
// in the cone, and near a large budget it can decide the outcome.
func (g *Goal) TryLibrary(ctx context.Context, rlimit uint64) (Result, error) {
	return g.tryLibrary(ctx, uniform(rlimit))
}

// TryBriefly is [Goal.TryLibrary] at the largest budget of [Normal] effort, less the
// work that is dear and seldom succeeds. A goal with recursive nonlinear arithmetic
// is only tried lemma-free. One with quantifiers gets a quarter of the budget, but
// for its inductions if the caller has reason to think that one will do.
func (g *Goal) TryBriefly(ctx context.Context, induction bool) (Result, error) {
	return g.tryLibrary(ctx, func(p *strategy.Problem) []step {
		steps := uniform(reducedRlimit)(p)
		for i, s := range steps {
			if p.Build.Quantified && (!induction || s.Kind == LemmaFree || s.Kind == Direct) {
				steps[i].rlimit = min(s.rlimit, reducedRlimit/4)
			}
		}
		return slices.DeleteFunc(steps, func(s step) bool { return ceiling(p) < reducedRlimit && s.Kind != LemmaFree })
	})
}

func (g *Goal) tryLibrary(ctx context.Context, plan schedule) (Result, error) {
	library, err := g.candidates(func(o1.PropRef) bool { return false })
	if err != nil {
		return Result{}, err
	}
	found, err := g.attempt(ctx, smtlib.Sound, nil, library, plan)
	if err != nil || found.proof == nil {
		return found.Result, err
	}
	return g.conclude(ctx, found, nil)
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
