package search

import (
	"slices"

	"github.com/oath/oath/smt/tactic/internal/check"
	"github.com/oath/oath/smt/tactic/internal/discover"
	"github.com/oath/oath/smt/tactic/internal/logic"
	"github.com/oath/oath/smt/tactic/internal/rewrite"
)

// A task is a conjecture to attempt, or an idea: a way to guess conjectures.
// Its edges lead to the tasks that could help with it.
type task struct {
	formula *logic.Term // of a conjecture
	guess   func() []discover.Conjecture

	edges   []edge
	parents []*task
	runs    int
	learnt  int  // the prover's count at the last run
	helped  bool // a conjecture that it led to has been proven since
	special bool // it was guessed from test values alone, and no goal asked for it
	closed  bool // it is proven, or false
	visited int
}

type edge struct {
	to   *task
	cost int
}

// An agenda is the graph of tasks below one goal.
type agenda struct {
	*Prover
	explorer    *discover.Explorer
	root        *task
	conjectures map[*logic.Term]*task
	ideas       map[ideaKey]*task
	visits      int
}

type ideaKey struct {
	term *logic.Term
	kind int // an index of lawSearches, or -1 for generalisation
}

// The costs of an idea for a pattern, besides those of its weight.
var lawSearches = [...]struct {
	weight  int
	partial bool
	cost    int
}{{2, false, 0}, {3, false, 3}, {2, true, 4}, {3, true, 9}, {4, false, 12}}

// Other costs.
const (
	lemmaCost   = 4 // for each level of lemmas
	retryCost   = 5 // for each earlier failure, when only unrelated lemmas are new
	patternCost = 2 // for each symbol after the first
	generalCost = 3 // of generalising, which takes many tests
	maxCost     = 80
)

// ideaSteps bounds the work on one idea.
const ideaSteps = 2_000_000

// solve works on a goal until it is proven, no task is left, or the meter
// passes until. A later call carries on from there.
func (p *Prover) solve(goal *logic.Term, until int64) *check.Step {
	g := p.agendas[goal]
	if g == nil {
		root := &task{formula: goal}
		g = &agenda{
			Prover: p, explorer: discover.New(p.w, p.meter, p.machine, p.rules, goal), root: root,
			conjectures: map[*logic.Term]*task{discover.Canonical(p.w, p.rules.Plain(goal)): root}, ideas: map[ideaKey]*task{},
		}
		p.agendas[goal] = g
	}
	for p.proven[goal] == nil && p.meter.Used() < until && !p.meter.Spent() {
		t := g.next()
		if t == nil {
			break
		}
		t.runs++
		if t.formula != nil {
			g.try(t)
			continue
		}
		p.meter.Within(ideaSteps, func() {
			for _, c := range t.guess() {
				if c.Formula.Op != logic.Bool {
					guess := g.conjecture(c.Formula)
					guess.special = t.special && (guess.special || guess.parents == nil)
					g.link(t, guess, c.Cost)
				}
			}
		})
	}
	return p.proven[goal]
}

// next returns the task that is cheapest to reach from the goal, among those
// that may do something new. It is Dijkstra's search, with a bucket for each cost.
func (g *agenda) next() *task {
	var reached, ready [maxCost][]*task
	reached[0] = []*task{g.root}
	g.visits++
	for cost := range maxCost {
		for i := 0; i < len(reached[cost]); i++ {
			t := reached[cost][i]
			if t.visited == g.visits || t.closed {
				continue
			}
			t.visited = g.visits
			g.meter.Spend(1 + len(t.edges)/4)
			if t.runs == 0 || t.helped {
				return t
			}
			if retry := cost + retryCost*t.runs; t.formula != nil && t.learnt < g.learnt {
				retry = min(retry, cost+6*retryCost, maxCost-1)
				ready[retry] = append(ready[retry], t)
			}
			for _, e := range t.edges {
				if cost+e.cost < maxCost {
					reached[cost+e.cost] = append(reached[cost+e.cost], e.to)
				}
			}
		}
		if len(ready[cost]) > 0 {
			return ready[cost][0]
		}
	}
	return nil
}

func (g *agenda) conjecture(formula *logic.Term) *task {
	if g.conjectures[formula] == nil {
		g.conjectures[formula] = &task{formula: formula, closed: g.proven[formula] != nil}
	}
	return g.conjectures[formula]
}

func (g *agenda) link(from, to *task, cost int) {
	from.edges = append(from.edges, edge{to, cost})
	if !slices.Contains(to.parents, from) {
		to.parents = append(to.parents, from)
	}
}

// try attempts a conjecture, and plans what to do if that fails.
func (g *agenda) try(t *task) {
	t.helped, t.learnt, t.edges = false, g.learnt, nil
	effort := 1
	if t == g.root {
		effort = 4
	}
	out := g.attempt(t.formula, effort)
	if out.step == nil {
		g.plan(t, out.stuck)
		return
	}
	t.closed, g.proven[t.formula] = true, out.step
	if t.special && out.step.Measure == nil && t.formula.Op == logic.Ite {
		return // only a special case of what is known
	}
	before := g.learnt
	g.learn(out.step)
	for _, idea := range t.parents {
		for _, parent := range idea.parents {
			parent.helped = parent.helped || g.learnt > before
		}
	}
}

// plan links a conjecture to the ideas that its stuck goals suggest.
func (g *agenda) plan(t *task, goals []stuck) {
	for _, s := range goals {
		whole := g.w.And(branch{literals: s.literals}.open()...)
		if t != g.root && g.machine.Column(whole).True != 0 {
			t.closed = true // the cases have led testing to a counterexample
			return
		}
		cost := lemmaCost + max(s.scheme, 0)
		g.link(t, g.idea(ideaKey{whole, -1}, g.generaliser(s.literals)), cost+generalCost)
		for _, pattern := range g.explorer.Patterns(s.literals, g.sized) {
			for kind, search := range lawSearches {
				idea := g.idea(ideaKey{pattern.Term, kind}, func() []discover.Conjecture {
					return g.explorer.Laws(pattern.Term, search.weight, search.partial)
				})
				g.link(t, idea, cost+search.cost+patternCost*(pattern.Weight-1)-1)
			}
		}
	}
}

func (g *agenda) generaliser(literals []rewrite.Literal) func() []discover.Conjecture {
	return func() []discover.Conjecture { return g.explorer.Generalisations(literals) }
}

func (g *agenda) idea(key ideaKey, guess func() []discover.Conjecture) *task {
	if g.ideas[key] == nil {
		g.ideas[key] = &task{guess: guess, special: key.kind >= 0}
	}
	return g.ideas[key]
}
