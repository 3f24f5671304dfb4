package prover

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/oath/oath/internal/parallel"
)

// schedule takes all jobs from one barrier to the next.
func (r *run) schedule(ctx context.Context) {
	for i, m := range r.methods {
		if !m.barrier {
			continue
		}
		if m.search {
			r.settleTermination(ctx, r.helpful(m))
		}
		r.exhaust(ctx, r.methods[:i+1])
	}
}

// settleTermination has the checker decide SPEC §6.1 before the other solver can,
// since a ledger keeps the first verdict. If it cannot, there is no search at all.
func (r *run) settleTermination(ctx context.Context, jobs map[*job]bool) {
	if r.Checker == nil || len(jobs) == 0 {
		return
	}
	err := parallel.Each(ctx, r.Workers, len(r.order), func(ctx context.Context, i int) error {
		_, err := r.ledger.Termination(ctx, r.env, r.checker, r.order[i].id)
		return err
	})
	if err != nil && ctx.Err() == nil {
		r.solver.absence.CompareAndSwap(nil, &err)
	}
}

// A pass goes once through the jobs, each after those that it waits for.
type pass struct {
	methods []*method
	// helpful holds the jobs whose lemmas may help a wanted goal. Only they search.
	helpful map[*job]bool
	// serial is set if it takes one job at a time. Only then are repeated claims
	// worked on: their theorems change the lemmas of jobs that do not wait for them.
	serial bool
}

// exhaust makes passes until none of the methods is due. One is enough unless a
// lemma comes later in the order than its user.
func (r *run) exhaust(ctx context.Context, methods []*method) {
	for ctx.Err() == nil {
		r.checkLemmas(ctx)
		p := &pass{methods: methods, helpful: r.helpful(methods[len(methods)-1])}
		for _, j := range r.order {
			r.refresh(j)
		}
		due := r.dueJobs(p)
		if len(due) == 0 {
			p.serial = true
			due = r.dueJobs(p)
		}
		if len(due) == 0 {
			return
		}
		r.makePass(ctx, p, due)
	}
}

// helpful returns the jobs with a wanted goal that m may work on, and all that
// they take lemmas from. Their goals are needed from then on.
func (r *run) helpful(m *method) map[*job]bool {
	helpful := map[*job]bool{}
	var add func(*job)
	add = func(j *job) {
		if !helpful[j] {
			helpful[j] = true
			for _, g := range j.goals {
				if !g.shelved {
					r.need(g)
				}
			}
			for _, other := range slices.Concat(j.deps, j.cited) {
				add(other)
			}
		}
	}
	for _, j := range r.order {
		if slices.ContainsFunc(j.goals, func(g *goal) bool { return g.wanted && m.mayWant(g) }) {
			add(j)
		}
	}
	return helpful
}

func (r *run) dueJobs(p *pass) map[*job]bool {
	due := map[*job]bool{}
	for _, j := range r.order {
		if m, _ := p.next(j); m != nil {
			due[j] = true
		}
	}
	return due
}

// next returns the cheapest method that is due on j, with its goals: those that it
// has tried least often first.
func (p *pass) next(j *job) (*method, []*goal) {
	for _, m := range p.methods {
		if m.search && !p.helpful[j] {
			break
		}
		var goals []*goal
		for _, g := range j.goals {
			if g.needed && (p.serial || !g.repeated) && m.due(g) {
				goals = append(goals, g)
			}
		}
		if goals != nil {
			slices.SortStableFunc(goals, func(a, b *goal) int { return a.tries[m].count - b.tries[m].count })
			return m, goals
		}
	}
	return nil, nil
}

func (r *run) makePass(ctx context.Context, p *pass, due map[*job]bool) {
	r.progress(0, len(due))
	ready := make(chan *job, len(r.order))
	ended := make([]atomic.Int64, len(r.order)) // of the jobs that each waits for
	for _, j := range r.order {
		if j.waits == 0 {
			ready <- j
		}
	}
	workers := r.Workers
	if p.serial {
		workers = 1
	}
	// The only error is that of ctx, which the caller looks at.
	parallel.Each(ctx, workers, len(r.order), func(ctx context.Context, _ int) error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case j := <-ready:
			r.work(ctx, p, j)
			if due[j] {
				r.progress(1, 0)
			}
			for _, next := range j.next {
				if ended[next.place].Add(1) == int64(next.waits) {
					ready <- next
				}
			}
			return nil
		}
	})
}

// work applies the cheapest method that is due on j, until none is. So a new
// theorem sends the goals beside it back to the smallest budget.
func (r *run) work(ctx context.Context, p *pass, j *job) {
	for {
		r.refresh(j)
		for _, g := range j.goals {
			if g.news && !g.unexamined() {
				g.news = false
				r.report(r.result(g, false))
			}
		}
		m, goals := p.next(j)
		if m == nil || ctx.Err() != nil {
			return
		}
		tries := map[*goal]try{}
		for _, g := range goals {
			tries[g] = m.nextTry(g)
		}
		for _, g := range m.apply(ctx, goals) {
			g.tries[m], g.news = tries[g], true
		}
	}
}
