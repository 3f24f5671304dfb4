package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/discover"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A task is a conjecture to attempt, or an idea: a way to guess conjectures.
// Its edges lead to the tasks that could help with it.
type task struct {
	formula *logic.Term // of a conjecture
	guess   func() []discover.Conjecture

	parts    []*logic.Term // the closed calls in its stuck goals
	edges    []edge
	parents  []*task
	runs     int
	learnt   int  // the prover's count at the last run
	helped   bool // a conjecture that it led to has been proven since
	special  bool // it was guessed from test values alone, and no goal asked for it
	directed bool // it is the goal or a restatement of it, or contracts alone lead to it from those
	fruitful bool // of an idea: a guess has been proven, which its parents have yet to hear
	together bool // of an idea: its guesses are of use only together
	restates bool // of an idea: its guesses are its conjecture, in a form that suits induction
	closed   bool // it is proven, or false
	cutShort bool // its last attempt ran out of effort
	crowded  bool // its last attempt had so many cases that one in outline is due
	outlines int  // such attempts so far
	efforts  int  // attempts with more effort so far
	visited  int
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
	order       []*task // the conjectures but for the root, as they came
	ideas       map[ideaKey]*task
	visits      int
}

// Bounds on one task.
const (
	maxOutlines = 3
	ideaSteps   = 2_000_000
	maxEfforts  = 2 // each is four times the one before
)

// solve works on a goal until it is proven, no task is left, or the meter
// passes until. A later call carries on from there.
func (p *Prover) solve(goal *logic.Term, until int64) *check.Step {
	g := p.agendas[goal]
	if g == nil {
		root := &task{formula: goal, directed: true}
		g = &agenda{
			Prover: p, explorer: discover.New(p.w, p.meter, p.machine, p.rules, goal, formulas(p.assumed)), root: root,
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
					guess.directed = guess.directed || t.directed || t.restates && slices.ContainsFunc(t.parents, func(p *task) bool { return p.directed })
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
			if retry := cost + g.retryCost(t); retry < maxCost {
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

// retryCost is the cost of running t again, when none of its own guesses has helped.
func (g *agenda) retryCost(t *task) int {
	switch {
	case t.crowded:
		return 2 + 3*t.outlines
	case t.cutShort && t.efforts < maxEfforts:
		return 3 + 9*t.efforts
	case t.formula != nil && t.learnt < g.learnt:
		return 5 * min(t.runs, 6)
	}
	return maxCost
}

func (g *agenda) conjecture(formula *logic.Term) *task {
	if g.conjectures[formula] == nil {
		g.conjectures[formula] = &task{formula: formula, closed: g.proven[formula] != nil}
		g.order = append(g.order, g.conjectures[formula])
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
	effort := 1
	defer g.report(t)
	if t.crowded && !t.helped {
		g.outline(t)
		return
	}
	if t.cutShort && !t.helped && t.efforts < maxEfforts {
		t.efforts++
		effort = 1 << (2 * t.efforts)
	}
	t.helped, t.learnt, t.edges, t.parts = false, g.learnt, nil, nil
	out := g.attempt(t.formula, effort)
	t.cutShort, t.crowded = out.cutShort && (!t.special || out.stuck == nil), t.directed && t.outlines < maxOutlines && out.manyCases()
	if out.step != nil {
		g.succeed(t, out.step)
		return
	}
	if t != g.root && g.refuted(t, out.stuck) {
		g.withdraw(t)
		return
	}
	// A contract has had the lemmas that it needs proven first, and the goal has not.
	if t.crowded && t != g.root {
		g.outline(t)
	}
	if !t.closed {
		g.plan(t, out.stuck)
	}
}

func (g *agenda) outline(t *task) {
	t.crowded, t.outlines = false, t.outlines+1
	if step := g.inOutline(t.formula); step != nil {
		g.succeed(t, step)
	}
}

// withdraw closes a false conjecture. An idea that has few guesses then guesses again.
func (g *agenda) withdraw(t *task) {
	t.closed = true
	g.explorer.Withdraw(t.formula)
	for _, idea := range t.parents {
		if idea.directed || idea.restates {
			idea.runs, idea.edges = 0, nil
		}
	}
}

// succeed puts the proof of a conjecture to use.
func (g *agenda) succeed(t *task, step *check.Step) {
	t.closed, g.proven[t.formula] = true, step
	if t.special && step.Measure == nil && (t.formula.Op == logic.Ite || !step.Uses(check.Unfold)) {
		return // only a special case of what is known
	}
	before := g.learnt
	g.learn(step)
	if !t.special && g.learnt > before && len(g.lemmas) > 0 {
		g.wake(g.lemmas[len(g.lemmas)-1])
	}
	for _, idea := range t.parents {
		idea.fruitful = idea.fruitful || g.learnt > before || idea.directed
	}
}

// wake has those guesses tried again that are stuck on a closed call of which l
// speaks, although their own ideas did not lead to it.
func (g *agenda) wake(l *lemma) {
	for _, t := range g.order {
		if !t.closed && !t.special && len(g.matches(l, make(binding, len(l.vars)), l.outer, t.parts)) > 0 {
			t.helped = true
		}
	}
}

// secondRound has those guesses of an idea tried once more that failed before the
// others were proven. It reports whether any is yet to be.
func (g *agenda) secondRound(idea *task) (due bool) {
	for _, e := range idea.edges {
		if t := e.to; !t.closed && t != g.root && t.runs == 1 && t.learnt < g.learnt {
			t.helped, due = true, true
		}
	}
	return due
}

// report tells the conjectures that were waiting for the ideas behind t of any that
// has led to a lemma. Where the guesses work together, they are all tried first.
func (g *agenda) report(t *task) {
	for _, idea := range t.parents {
		if !idea.fruitful || idea.together && slices.ContainsFunc(idea.edges, func(e edge) bool { return e.to.runs == 0 && !e.to.closed }) {
			continue
		}
		if idea.directed && g.secondRound(idea) {
			continue
		}
		idea.fruitful = false
		for _, parent := range idea.parents {
			parent.helped = true
		}
	}
}
