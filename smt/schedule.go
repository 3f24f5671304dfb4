package smt

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/strategy"
)

type (
	// A Strategy is one of the ways in which SPEC §7.2 proves a goal: a Kind, and
	// the Binders that an induction is on.
	Strategy = strategy.Strategy
	// A Case is one obligation of a Strategy. Ctors has the constructor that each
	// of its first Binders was split into, and Step tells the steps of a recursion
	// induction from its base.
	Case = strategy.Case
)

// The kinds of strategy, in the order in which they are tried.
const (
	LemmaFree     = strategy.LemmaFree
	Direct        = strategy.Direct
	Structural    = strategy.Structural
	Lexicographic = strategy.Lexicographic
	Recursion     = strategy.Recursion
)

// Budgets returns the rising budgets of one attempt that an effort allows, below
// those of SPEC §7.2's own path.
func Budgets(e Effort) []uint64 {
	all := []uint64{tinyRlimit, smallRlimit, quickRlimit, reducedRlimit}
	return slices.DeleteFunc(all, func(rlimit uint64) bool { return rlimit > e.Rlimit() })
}

// A step is a strategy with the budget of each of its obligations.
type step struct {
	Strategy
	rlimit uint64
	// bounded is set where a failure is not final, so that time may end it too.
	bounded bool
}

func (s step) attempt(script string) Attempt {
	if s.bounded {
		return Bounded(script, s.rlimit)
	}
	return Attempt{Script: script, Rlimit: s.rlimit}
}

// A schedule says what to try on a problem, in order.
type schedule func(*strategy.Problem) []step

// normative is the schedule of §7.2.
func normative(p *strategy.Problem) []step {
	inductive := slices.ContainsFunc(p.Binders, func(b *smtlib.Expr) bool { return b.Sort.IsData() || b.Sort.IsInt() })
	var steps []step
	for _, s := range p.Strategies() {
		rlimit := uint64(fullRlimit)
		if s.Kind == LemmaFree || s.Kind == Recursion || s.Kind == Direct && inductive {
			rlimit = reducedRlimit
		}
		steps = append(steps, step{Strategy: s, rlimit: rlimit})
	}
	if inductive {
		steps = append(steps, step{Strategy: Strategy{Kind: Direct}, rlimit: fullRlimit})
	}
	return steps
}

// ceiling caps the rising budgets of a goal. Z3 counts too little of its
// nonlinear work, so there a large budget can take minutes. On repeated squares
// it computes with numbers whose length doubles, and counts none of that.
func ceiling(p *strategy.Problem) uint64 {
	const nonlinearRlimit = 1_000_000
	overData := slices.ContainsFunc(p.Binders, func(b *smtlib.Expr) bool { return b.Sort.IsData() })
	switch {
	case p.Build.Squaring:
		return quickRlimit
	case p.Build.NonlinearAxiom, p.Build.VariableDivisor && overData:
		return nonlinearRlimit
	}
	return fullRlimit
}

// uniform gives every strategy the same budget, as far as it can use it.
func uniform(rlimit uint64) schedule {
	return func(p *strategy.Problem) []step {
		var steps []step
		for _, s := range p.Strategies() {
			next := step{Strategy: s, rlimit: min(rlimit, ceiling(p)), bounded: true}
			switch {
			case len(s.Binders) == 0 || isRecursive(p.Binders[s.Binders[0]].Sort):
			case s.Kind == Lexicographic:
				continue // it is the structural induction under other names
			case p.Build.Nonlinear && len(p.Binders[s.Binders[0]].Sort.Ctors) == 1:
				// Naming the fields of a point leaves the arithmetic as the
				// direct attempt had it, and that is the slow part.
				next.rlimit = min(next.rlimit, quickRlimit)
			}
			steps = append(steps, next)
		}
		return steps
	}
}

func isRecursive(s *smtlib.Sort) bool {
	return slices.ContainsFunc(s.Ctors, func(c *smtlib.Ctor) bool { return slices.Contains(c.Fields, s) })
}
