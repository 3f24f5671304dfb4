package prover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// A job is the work on the properties of one function. One worker has it at a time.
type job struct {
	id    o1.ID
	def   *o1.Func
	goals []*goal
	err   error // why it could not be planned

	deps []*job
	// cited are the other jobs that hints or known certificates take lemmas from.
	cited []*job
	// A job runs once waits others have ended, and is among the next of each.
	next  []*job
	waits int
	place int // in the run's order

	lemmas lemmaSets
}

// plan makes a job of every function that the goals need. A goal that cannot be
// read fails alone.
func (r *run) plan(ctx context.Context) {
	r.jobs, r.claimants = map[o1.ID]*job{}, map[theorem.Key][]*goal{}
	for _, ref := range slices.SortedFunc(slices.Values(r.Goals), compareRefs) {
		g, err := r.goal(ctx, ref)
		switch {
		case err == nil:
			g.wanted = true
		case ctx.Err() == nil:
			r.report(Result{Prop: ref, Verdict: smt.Aborted, Detail: err.Error(), Err: err, Final: true})
		}
	}
	for _, c := range r.Lemmas {
		for _, key := range c.Needs() {
			r.owner(ctx, key)
		}
	}
	// Hints may run in circles, so they are followed once all else is in place.
	for i := 0; i < len(r.order); i++ {
		r.followCitations(ctx, r.order[i])
	}
	for _, j := range r.order {
		r.link(j)
		for _, g := range j.goals {
			if g.wanted {
				r.need(g)
			}
		}
	}
	r.needLemmas(r.Lemmas)
}

// need marks g, and the lemmas of its certificates.
func (r *run) need(g *goal) {
	if !g.needed {
		g.needed = true
		r.needLemmas(g.certificates)
	}
}

func (r *run) needLemmas(certificates []*theorem.Certificate) {
	for _, c := range certificates {
		for _, key := range c.Needs() {
			for _, g := range r.claimants[key] {
				r.need(g)
			}
		}
	}
}

func compareRefs(a, b o1.PropRef) int { return cmp.Or(a.Def.Compare(b.Def), a.Prop-b.Prop) }

// goal returns that of ref, after planning its function.
func (r *run) goal(ctx context.Context, ref o1.PropRef) (*goal, error) {
	j, err := r.job(ctx, ref.Def)
	if err != nil {
		return nil, err
	}
	if j == nil || ref.Prop < 0 || ref.Prop >= len(j.goals) {
		return nil, fmt.Errorf("property %d of #%s: %w", ref.Prop, ref.Def.Short(), o1.ErrNotFound)
	}
	return j.goals[ref.Prop], nil
}

// job returns the job for id, after making those of its dependencies. A datatype
// has none.
func (r *run) job(ctx context.Context, id o1.ID) (*job, error) {
	if j := r.jobs[id]; j != nil {
		return j, j.err
	}
	def, err := r.env.Def(id)
	f, isFunc := def.(*o1.Func)
	if err != nil || !isFunc {
		return nil, err
	}
	j := &job{id: id, def: f}
	r.jobs[id] = j
	j.err = r.fill(ctx, j)
	if j.err != nil {
		return nil, j.err
	}
	j.place = len(r.order)
	r.order = append(r.order, j)
	for _, g := range j.goals {
		r.claimants[g.key] = append(r.claimants[g.key], g)
		g.repeated = r.claimants[g.key][0].job != j
	}
	return j, nil
}

// fill gives j its dependencies and its goals.
func (r *run) fill(ctx context.Context, j *job) error {
	for _, id := range o1.Deps(j.def) {
		dep, err := r.job(ctx, id)
		if err != nil {
			return err
		}
		if dep != nil {
			j.deps = append(j.deps, dep)
		}
	}
	for i := range j.def.Props {
		g, err := r.newGoal(j, i)
		if err != nil {
			return err
		}
		j.goals = append(j.goals, g)
	}
	return ctx.Err()
}

// followCitations plans the properties that j's hints and certificates name. A
// hint at one that is missing is inert (SPEC §7.2).
func (r *run) followCitations(ctx context.Context, j *job) {
	meta, err := r.env.Meta(j.id)
	if err != nil {
		meta = &o1.Meta{} // a function with no metadata has no hints
	}
	for i, g := range j.goals {
		for _, ref := range meta.Hints[i] {
			hint, err := r.goal(ctx, ref)
			switch {
			case err == nil && hint.job != j:
				g.hints = append(g.hints, hint)
				j.cited = append(j.cited, hint.job, r.claimants[hint.key][0].job)
			case err != nil && ctx.Err() == nil && !errors.Is(err, o1.ErrNotFound):
				g.err = err
			}
		}
		for _, c := range slices.Concat(g.certificates, g.stale) {
			for _, key := range c.Needs() {
				if owner := r.owner(ctx, key); owner != nil {
					j.cited = append(j.cited, owner.job)
				}
			}
		}
	}
}

// owner returns the first goal with a claim. If there is none, it plans some
// property that the ledger knows to have it.
func (r *run) owner(ctx context.Context, key theorem.Key) *goal {
	if goals := r.claimants[key]; len(goals) > 0 {
		return goals[0]
	}
	for _, ref := range r.ledger.Props(key) {
		if g, err := r.goal(ctx, ref); err == nil {
			return g
		}
	}
	return nil
}

// link makes j wait for its dependencies. Of two jobs that a citation or a common
// claim joins, the later waits for the earlier, so that neither sees the other at
// work.
func (r *run) link(j *job) {
	others := slices.Concat(j.deps, j.cited)
	for _, g := range j.goals {
		others = append(others, r.claimants[g.key][0].job)
	}
	for _, other := range others {
		first, second := other, j
		if first.place > second.place {
			first, second = second, first
		}
		if first != second {
			first.next = append(first.next, second)
			second.waits++
		}
	}
}
