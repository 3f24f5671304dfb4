package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/discover"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

type ideaKey struct {
	term *logic.Term
	kind int // an index of lawSearches, or negative for a way to generalise
}

// The other kinds of idea.
const (
	premiseKind = -3 - iota
	inverseKind
	quantifierKind
	unionKind
	contractKind
	alikeKind
	signKind
	stateKind // this and those below restate a conjecture
	stepKind
	abstractKind
	invariantKind // and the one below it
)

// The costs of an idea for a pattern, besides those of its weight.
var lawSearches = [...]struct {
	weight  int
	partial bool
	cost    int
}{{2, false, 0}, {3, false, 3}, {2, true, 4}, {3, true, 9}, {4, false, 12}}

// Other costs.
const (
	lemmaCost      = 4 // for each level of lemmas
	generalCost    = 3 // of generalising, which takes many tests
	repairCost     = 4 // more, for adding conditions
	invariantCost  = 3
	quantifierCost = 3
	partCost       = 3 // of generalising a case that is about a closed function
	computedCost   = 3 // more, for a loop whose start is the result of another
	premiseCost    = 2
	contractCost   = 1
	stateCost      = 1
	stepCost       = 2
	signCost       = 1
	maxCost        = 80
)

// plan links a conjecture to the ideas that its stuck goals suggest.
func (g *agenda) plan(t *task, goals []stuck) {
	extra := lemmaCost
	if t == g.root {
		extra = 0
		g.link(t, g.idea(ideaKey{t.formula, inverseKind}, g.explorer.Inverses), 0)
		g.link(t, g.idea(ideaKey{t.formula, alikeKind}, func() []discover.Conjecture { return g.explorer.Alike(g.rules.Plain(t.formula)) }), 0)
		g.link(t, g.idea(ideaKey{t.formula, abstractKind}, func() []discover.Conjecture { return g.explorer.Abstractions(g.rules.Plain(t.formula)) }), invariantCost)
	}
	if t.directed {
		g.planContracts(t, goals)
		g.link(t, g.idea(ideaKey{t.formula, stepKind}, func() []discover.Conjecture { return g.explorer.Steps(g.rules.Plain(t.formula)) }), stepCost)
		extra = min(extra, lemmaCost/2)
	}
	if !t.special {
		g.link(t, g.idea(ideaKey{t.formula, stateKind}, func() []discover.Conjecture { return g.explorer.States(g.rules.Plain(t.formula)) }), stateCost)
	}
	for i, computed := range []bool{false, true} {
		if !t.special && (t == g.root || !computed) {
			idea := g.idea(ideaKey{t.formula, invariantKind - i}, func() []discover.Conjecture {
				return g.explorer.Invariants(g.rules.Plain(t.formula), computed)
			})
			g.link(t, idea, extra+invariantCost+i*computedCost)
		}
	}
	for _, s := range goals {
		g.planCase(t, s)
	}
}

// refuted reports whether the stuck goals of a conjecture lead testing to a counterexample.
func (g *agenda) refuted(t *task, goals []stuck) bool {
	return slices.ContainsFunc(goals, func(s stuck) bool {
		whole := g.w.And(branch{literals: s.literals}.open()...)
		return g.machine.Column(whole).True != 0 || t.directed && t.runs == 1 && g.machine.Falsify(g.w.Not(whole)) != nil
	})
}

// planContracts links a conjecture to the contracts that all its stuck goals call for.
func (g *agenda) planContracts(t *task, goals []stuck) {
	cases := [][]*logic.Term{{g.rules.Plain(t.formula)}}
	given, _ := rewrite.Implication(g.w, cases[0][0])
	var wanted []*logic.Term
	for _, s := range goals {
		if !s.inside {
			b, conditions := branch{literals: s.literals}, g.wanted(s.literals)
			cases = append(cases, b.open())
			hidden := g.repacked(b, append(b.open(), conditions...))
			wanted = slices.Concat(wanted, conditions, slices.DeleteFunc(hidden, func(call *logic.Term) bool { return g.explorer.Fails(given, call) }))
		}
	}
	cases = append(cases, wanted)
	key := g.w.True
	for _, t := range slices.Concat(cases...) {
		key = g.w.And(g.w.Eq(t, t), key)
	}
	g.link(t, g.idea(ideaKey{key, contractKind}, func() []discover.Conjecture { return g.explorer.Contracts(cases) }), contractCost)
	if bounds := logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Le }, cases[0][0]); len(bounds) > 0 {
		g.link(t, g.idea(ideaKey{t.formula, signKind}, func() []discover.Conjecture { return g.explorer.Signs(bounds...) }), generalCost+signCost)
	}
}

// planCase links a conjecture to the ideas of one stuck goal.
func (g *agenda) planCase(t *task, s stuck) {
	whole := g.w.And(branch{literals: s.literals}.open()...)
	parts := logic.Collect(func(t *logic.Term) bool { return g.rules.Closed(t.Fn) }, whole)
	t.parts = append(t.parts, parts...)
	cost := lemmaCost + s.rank
	for _, condition := range g.premises(s.literals) {
		idea := g.idea(ideaKey{g.w.And(condition, whole), premiseKind}, func() []discover.Conjecture {
			return g.explorer.Premise(s.literals, condition)
		})
		g.link(t, idea, premiseCost+s.rank)
		if condition.Op == logic.Le {
			g.link(t, g.idea(ideaKey{condition, signKind}, func() []discover.Conjecture { return g.explorer.Signs(condition) }), signCost+s.rank)
		}
	}
	if t == g.root {
		g.link(t, g.idea(ideaKey{whole, quantifierKind}, func() []discover.Conjecture { return g.explorer.Quantifiers(s.literals) }), quantifierCost+s.rank)
		g.link(t, g.idea(ideaKey{whole, unionKind}, func() []discover.Conjecture { return g.explorer.Unions(s.literals) }), s.rank)
	}
	// What is wanted of a part of the program is seldom a law that tests suggest.
	general := cost + s.rank + generalCost
	if s.inside || len(parts) > 0 {
		general = partCost + 2*s.rank
	}
	if s.inside && !s.inductive && t != g.root {
		general = 0 // it is the conjecture itself, in other words
	}
	for kind, repair := range []bool{false, true} {
		idea := g.idea(ideaKey{whole, -1 - kind}, func() []discover.Conjecture {
			return g.explorer.Generalisations(s.literals, repair)
		})
		g.link(t, idea, general+kind*repairCost)
	}
	for _, pattern := range g.explorer.Patterns(s.literals, g.sized) {
		for kind, search := range lawSearches {
			idea := g.idea(ideaKey{pattern.Term, kind}, func() []discover.Conjecture {
				return g.explorer.Laws(pattern.Term, search.weight, search.partial)
			})
			g.link(t, idea, cost+search.cost+(pattern.Weight-1)*(pattern.Weight-1)-1)
		}
	}
}

func (g *agenda) idea(key ideaKey, guess func() []discover.Conjecture) *task {
	if g.ideas[key] == nil {
		directed := key.kind == contractKind || key.kind == alikeKind
		g.ideas[key] = &task{
			guess: guess, special: key.kind >= 0, directed: directed, restates: key.kind <= stateKind,
			together: directed || key.kind == inverseKind || key.kind == quantifierKind || key.kind == signKind,
		}
	}
	return g.ideas[key]
}
