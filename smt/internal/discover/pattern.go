package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Pattern is the top of a call, with variables below, in [Canonical] form.
type Pattern struct {
	Term   *logic.Term
	Weight int
}

// Bounds on a pattern.
const (
	maxPatternWeight = 3
	maxPatternVars   = 4
	maxCuts          = 24 // of one call
)

// A cut is the top of a term. Below it are variables that stand for subterms.
type cut struct {
	term   *logic.Term
	weight int
}

// Patterns returns the tops of the calls in a stuck goal: what a law would have
// to match to simplify them. For the sorts that are sized, it adds their sizes.
func (e *Explorer) Patterns(stuck []rewrite.Literal, sized map[*logic.Sort]bool) []Pattern {
	var ts []*logic.Term
	for _, l := range stuck {
		if !l.Binds() {
			ts = append(ts, l.Term)
		}
	}
	stuck = arrange(stuck)
	if len(stuck) > 0 {
		ts = append(ts, e.conclusions(stuck)...)
	}
	var patterns []Pattern
	add := func(t *logic.Term, weight int) {
		t = Canonical(e.w, t)
		if !slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Term == t }) && !t.Ground && len(logic.Vars(t)) <= maxPatternVars {
			patterns = append(patterns, Pattern{t, weight})
		}
	}
	names := map[*logic.Term]*logic.Term{}
	for _, call := range logic.Collect(e.computed, ts...) {
		for _, c := range e.tops(call, maxPatternWeight, names) {
			e.meter.Spend(20)
			t := c.term
			if trial.Peano(t.Sort) {
				t = e.w.SizeOf(t)
			}
			if c.weight == 0 {
				continue
			}
			repeats := 0
			apart := e.apart(t, &repeats)
			if sized[t.Sort] && c.weight == 1 {
				add(e.w.SizeOf(apart), 1)
			}
			add(apart, c.weight)
			add(t, c.weight+min(repeats, 1))
		}
	}
	return patterns
}

// computed reports whether t is a call that has an equation, or a field of one.
func (e *Explorer) computed(t *logic.Term) bool {
	for t.Op == logic.Sel && e.rules.Whole(t.Args[0].Sort) {
		t = t.Args[0]
	}
	return t.Op == logic.Call && e.rules.HasEquation(t.Fn)
}

// tops returns the cuts of t, up to a weight, that keep its head.
func (e *Explorer) tops(t *logic.Term, limit int, names map[*logic.Term]*logic.Term) []cut {
	own := 1
	switch {
	case t.IsSize() || t.Op == logic.Sel && e.rules.Whole(t.Args[0].Sort) || t.Op == logic.Closure && t.Ground:
		own = 0
	case t.Op != logic.Call && t.Op != logic.Ctor && t.Op != logic.Closure && t.Op != logic.Apply && t.Op != logic.Int:
		return nil
	}
	if own > limit {
		return nil
	}
	type prefix struct {
		args   []*logic.Term
		weight int
	}
	prefixes := []prefix{{weight: own}}
	for _, a := range t.Args {
		if names[a] == nil {
			names[a] = e.w.Var(len(names), a.Sort)
		}
		options := append([]cut{{term: names[a]}}, e.tops(a, limit-own, names)...)
		var longer []prefix
		for _, p := range prefixes {
			for _, o := range options {
				if p.weight+o.weight <= limit && len(longer) < maxCuts {
					longer = append(longer, prefix{append(slices.Clip(p.args), o.term), p.weight + o.weight})
				}
			}
		}
		prefixes = longer
	}
	var cuts []cut
	for _, p := range prefixes {
		cuts = append(cuts, cut{e.w.With(t, p.args...), p.weight})
	}
	return cuts
}

// apart gives each occurrence of a variable in the small term t its own name,
// and counts the new names.
func (e *Explorer) apart(t *logic.Term, repeats *int) *logic.Term {
	var seen []*logic.Term
	return e.w.Map(t, func(u *logic.Term) *logic.Term {
		if u.Op != logic.Var {
			return nil
		}
		if slices.Contains(seen, u) {
			*repeats++
			return e.w.Var(spare+*repeats, u.Sort)
		}
		seen = append(seen, u)
		return u
	})
}

// spare starts a range of variable numbers that no goal uses.
const spare = 1 << 16
