package prover

import (
	"cmp"
	"context"

	"github.com/oath/oath/smt"
)

// A method is one way of working on goals.
type method struct {
	// wants picks its goals among those that have not ended.
	wants func(*goal) bool
	// apply works on some goals of one job, and returns those that it has tried.
	// They are at least one, unless ctx has ended.
	apply func(ctx context.Context, goals []*goal) (tried []*goal)
	// retry, if set, identifies what the method has to go on. It tries a goal again
	// whenever that has changed, and without retry it tries each once.
	retry func(*goal) digest
	// search is set if the method looks for what no one has claimed.
	search bool
	// barrier is set if every job is to be through with the method, and with those
	// before it, before any goes on.
	barrier bool
}

// A try is the record of one method on one goal.
type try struct {
	count int
	// lemmas and solver are what it had at the last.
	lemmas digest
	solver *stickySolver
}

// chooseMethods returns the methods that the request allows, cheapest first.
func (r *run) chooseMethods() []*method {
	var all []*method
	add := func(allowed bool, m method) {
		if allowed {
			all = append(all, &m)
		}
	}
	everything := func(*goal) bool { return true }
	add(!r.Tested, method{wants: everything, apply: each(r.test)})
	add(true, method{wants: (*goal).hasInputs, apply: each(r.rerunInputs)})
	add(true, method{wants: (*goal).mayFault, apply: each(r.askFaults), retry: r.theoremFacts})
	add(true, method{wants: (*goal).mayBeVacuous, apply: each(r.askGuard)})
	add(true, method{wants: r.wantsReplay, apply: each(r.replay), retry: r.readyCertificates})
	add(true, method{wants: (*goal).wantsAdapting, apply: each(r.adapt), retry: allLemmas, barrier: true})
	if r.ReplayOnly {
		return all
	}

	extended, full := !r.SpecOnly, r.Effort == smt.Full
	byBudget := func(rlimit uint64, barrier bool) method {
		return method{wants: r.wantsSpec, apply: r.byStrategies(rlimit, true), retry: specLemmas, search: true, barrier: barrier}
	}
	byTactic := func(effort smt.Effort) method {
		return method{wants: (*goal).wantsTactic, apply: r.byTactic(effort), retry: allLemmas, search: true, barrier: true}
	}
	budgets := smt.Budgets(smt.Normal)
	add(extended, method{wants: (*goal).undecided, apply: each(r.explore), search: true, barrier: true})
	add(extended, method{wants: (*goal).undecided, apply: each(r.testBulky), search: true})
	add(full, method{wants: func(g *goal) bool { return !g.known.Untested }, apply: r.byFixpoint, retry: inheritedLemmas, search: true, barrier: true})
	add(!full, method{wants: r.wantsSpec, apply: r.byStrategies(budgets[0], false), search: true})
	add(!full, byBudget(budgets[0], false))
	add(!full, byBudget(budgets[1], extended))
	add(extended, byTactic(smt.Quick))
	add(!full, method{wants: (*goal).undecided, apply: each(r.probe), search: true})
	add(!full, byBudget(budgets[2], true))
	add(extended && r.Effort != smt.Quick, byTactic(r.Effort))
	add(r.Effort == smt.Normal, byBudget(budgets[3], true))
	return all
}

// mayWant reports whether m could still have work on g, now or with more lemmas.
func (m *method) mayWant(g *goal) bool {
	spent := m.retry == nil && g.tries[m].solver == g.solver
	skip := g.known.Skip || g.shelved && g.theorem != nil
	return !spent && !g.ended() && !(m.search && skip) && m.wants(g)
}

// due reports whether m has work on g now.
func (m *method) due(g *goal) bool {
	last := g.tries[m]
	return m.mayWant(g) && (last.solver != g.solver || last.lemmas != m.retry(g))
}

// nextTry returns the record that m will have on g once it has tried it again.
func (m *method) nextTry(g *goal) try {
	next := try{count: g.tries[m].count + 1, solver: g.solver}
	if m.retry != nil {
		next.lemmas = m.retry(g)
	}
	return next
}

// each makes a method's apply of a function that works on one goal.
func each(work func(context.Context, *goal) error) func(context.Context, []*goal) []*goal {
	return func(ctx context.Context, goals []*goal) []*goal {
		for i, g := range goals {
			err := work(ctx, g)
			if err != nil && ctx.Err() != nil {
				return goals[:i]
			}
			g.err = cmp.Or(g.err, err)
		}
		return goals
	}
}
