package smt

import (
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/smtlib"
)

// A StrategyKind is one of the ways in which SPEC §7.2 proves a goal.
type StrategyKind string

// The kinds of strategy, in the order in which they are tried.
const (
	LemmaFree     StrategyKind = "lemma-free"
	Direct        StrategyKind = "direct"
	Structural    StrategyKind = "structural"
	Lexicographic StrategyKind = "lexicographic"
	Recursion     StrategyKind = "recursion"
)

// A Strategy turns a goal into obligations.
type Strategy struct {
	Kind StrategyKind `json:"kind"`
	// Binders are those that a structural or lexicographic induction is on.
	Binders []int `json:"binders,omitempty"`
}

func (s Strategy) equal(t Strategy) bool {
	return s.Kind == t.Kind && slices.Equal(s.Binders, t.Binders)
}

// A Case is one obligation of a strategy.
type Case struct {
	Strategy Strategy `json:"strategy"`
	// Ctors has the constructor that each of the first of Strategy.Binders was
	// split into. A record has constructor 0.
	Ctors []int `json:"ctors,omitempty"`
	// Step tells the steps of a recursion induction from its base.
	Step bool `json:"step,omitempty"`
}

// An obligation is a script that must be unsat.
type obligation struct {
	Case
	query smtlib.Query
	// point has the value of each binder, for reading a model.
	point []*smtlib.Expr
}

// strategies returns those that apply to the goal, in the order of §7.2.
func (p *problem) strategies() []Strategy {
	all := []Strategy{{Kind: LemmaFree}, {Kind: Direct}}
	var data []int
	for i, b := range p.binders {
		if b.Sort.IsData() {
			data = append(data, i)
			all = append(all, Strategy{Structural, []int{i}})
		}
	}
	for _, i := range data {
		for _, j := range data {
			if i != j {
				all = append(all, Strategy{Lexicographic, []int{i, j}})
			}
		}
	}
	if p.termination == o1.Measure {
		all = append(all, Strategy{Kind: Recursion})
	}
	return all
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
type schedule func(*problem) []step

// normative is the schedule of §7.2.
func normative(p *problem) []step {
	inductive := slices.ContainsFunc(p.binders, func(b *smtlib.Expr) bool { return b.Sort.IsData() || b.Sort.IsInt() })
	var steps []step
	for _, s := range p.strategies() {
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
func (p *problem) ceiling() uint64 {
	const nonlinearRlimit = 1_000_000
	overData := slices.ContainsFunc(p.binders, func(b *smtlib.Expr) bool { return b.Sort.IsData() })
	switch {
	case p.build.Squaring:
		return quickRlimit
	case p.build.NonlinearAxiom, p.build.VariableDivisor && overData:
		return nonlinearRlimit
	}
	return fullRlimit
}

// uniform gives every strategy the same budget, as far as it can use it.
func uniform(rlimit uint64) schedule {
	return func(p *problem) []step {
		var steps []step
		for _, s := range p.strategies() {
			next := step{Strategy: s, rlimit: min(rlimit, p.ceiling()), bounded: true}
			switch {
			case len(s.Binders) == 0 || isRecursive(p.binders[s.Binders[0]].Sort):
			case s.Kind == Lexicographic:
				continue // it is the structural induction under other names
			case p.build.Nonlinear && len(p.binders[s.Binders[0]].Sort.Ctors) == 1:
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

// obligations returns what s has to discharge, and the problem that renders
// them. There are none if s turns out not to apply.
func (p *problem) obligations(s Strategy) (*problem, []obligation, error) {
	var all []obligation
	var err error
	switch s.Kind {
	case LemmaFree:
		all = []obligation{{query: p.direct(nil), point: p.binders}}
	case Direct:
		all = []obligation{{query: p.direct(p.lemmas), point: p.binders}}
	case Structural:
		all, err = p.structural(s.Binders[0])
	case Lexicographic:
		all, err = p.lexicographic(s.Binders[0], s.Binders[1])
	case Recursion:
		// Walking the body may declare more, which no other strategy must see.
		if p, err = newProblem(p.env, p.mode, p.ref, p.library); err == nil {
			all, err = p.recursion()
		}
	}
	for i := range all {
		all[i].Strategy = s
	}
	return p, all, err
}

// method returns how reports name a strategy.
func (p *problem) method(s Strategy) string {
	var name string
	switch s.Kind {
	case LemmaFree:
		return "direct (lemma-free)"
	case Direct:
		name = "direct"
	case Structural:
		name = fmt.Sprintf("induction on binder %d", s.Binders[0])
	case Lexicographic:
		name = fmt.Sprintf("lexicographic induction on binders %d,%d", s.Binders[0], s.Binders[1])
	case Recursion:
		name = "recursion induction on " + o1.Label(p.env, p.ref.Def)
	}
	if slices.ContainsFunc(p.asserted, func(l lemma) bool { return l.hinted }) {
		name += " (hinted)"
	}
	return name
}
