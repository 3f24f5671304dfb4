package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/oath/oath/internal/crew"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// plan makes a job of each target and of every function that it needs, and puts
// them in order. A target that cannot be read fails alone.
func (r *proofRun) plan(targets []Target) {
	slices.SortFunc(targets, func(a, b Target) int { return cmp.Compare(a.Name, b.Name) })
	for _, t := range targets {
		j, err := r.job(t.Hash)
		if err == nil && j == nil {
			err = ErrNotFunction
		}
		if err != nil {
			r.failures = append(r.failures, fmt.Errorf("%s: %w", t.Name, err))
			continue
		}
		if j.targets = append(j.targets, t); len(j.targets) == 1 {
			j.name = t.Name
		}
	}
	// Hints may run in circles, so they are followed once all else is in place.
	for todo := slices.Collect(maps.Values(r.jobs)); len(todo) > 0; {
		for _, j := range todo {
			j.err = r.followHints(j)
		}
		todo = slices.DeleteFunc(slices.Collect(maps.Values(r.jobs)), func(j *proofJob) bool { return j.hinted != nil })
	}
	r.sortJobs()
}

// job returns the job for id, after making those of its dependencies. A datatype
// has none.
func (r *proofRun) job(id o1.ID) (*proofJob, error) {
	if j := r.jobs[id]; j != nil {
		return j, nil
	}
	def, meta, err := target.Lookup(r.env, id)
	f, ok := def.(*o1.Func)
	if err != nil || !ok {
		return nil, err
	}
	ev, err := ReadEvidence(r.snap, id)
	if err != nil {
		return nil, err
	}
	j := newProofJob(id, o1.Label(r.snap, id), f, meta, ev)
	if r.opts.Afresh {
		j.forgetProofs()
	}
	for _, depID := range o1.Deps(f) {
		dep, err := r.job(depID)
		if err != nil {
			return nil, err
		} else if dep != nil {
			j.deps = append(j.deps, dep)
		}
	}
	r.jobs[id] = j
	r.publish(j)
	return j, nil
}

// followHints makes jobs of the functions that j's hints name. A hint at one
// that is missing is inert (SPEC §7.2).
func (r *proofRun) followHints(j *proofJob) error {
	j.hinted = []*proofJob{}
	for _, i := range slices.Sorted(maps.Keys(j.meta.Hints)) {
		for _, hint := range j.meta.Hints[i] {
			target, err := r.job(hint.Def)
			if err != nil && !errors.Is(err, o1.ErrNotFound) {
				return err
			}
			if target != nil && target != j {
				j.hinted = append(j.hinted, target)
			}
		}
	}
	return nil
}

// sortJobs orders the jobs: of those whose dependencies have gone, the first by
// name goes next.
//
// Each job then waits for its dependencies. Of two that a hint joins, the later
// waits for the earlier, so that neither sees the other at work.
func (r *proofRun) sortJobs() {
	var ready []*proofJob
	add := func(j *proofJob) {
		at, _ := slices.BinarySearchFunc(ready, j, func(a, b *proofJob) int {
			return cmp.Or(cmp.Compare(a.name, b.name), a.id.Compare(b.id))
		})
		ready = slices.Insert(ready, at, j)
	}
	users, waiting := map[*proofJob][]*proofJob{}, map[*proofJob]int{}
	for _, j := range r.jobs {
		for _, dep := range j.deps {
			users[dep] = append(users[dep], j)
		}
		if waiting[j] = len(j.deps); len(j.deps) == 0 {
			add(j)
		}
	}
	for len(ready) > 0 {
		j := ready[0]
		ready, j.place = ready[1:], len(r.order)
		r.order = append(r.order, j)
		for _, user := range users[j] {
			if waiting[user]--; waiting[user] == 0 {
				add(user)
			}
		}
	}
	for _, j := range r.order {
		j.after = append(j.after, j.deps...)
		for _, target := range j.hinted {
			if target.place < j.place {
				j.after = append(j.after, target)
			} else {
				target.after = append(target.after, j)
			}
		}
	}
}

// hintsAhead reports whether some job has a hint at a later one, and so may gain
// from a second pass.
func (r *proofRun) hintsAhead() bool {
	return slices.ContainsFunc(r.order, func(j *proofJob) bool {
		return slices.ContainsFunc(j.hinted, func(target *proofJob) bool { return target.place > j.place })
	})
}

// due returns the jobs that have goals for s, if s is for all or if they may
// help a target that has some.
func (r *proofRun) due(s stage) map[*proofJob]bool {
	due := map[*proofJob]bool{}
	var need func(*proofJob)
	need = func(j *proofJob) {
		if _, seen := due[j]; !seen {
			due[j] = len(r.goals(s, j)) > 0
			for _, next := range slices.Concat(j.deps, j.hinted) {
				need(next)
			}
		}
	}
	for _, j := range r.order {
		if s.forAll || len(j.targets) > 0 && len(r.goals(s, j)) > 0 {
			need(j)
		}
	}
	maps.DeleteFunc(due, func(_ *proofJob, hasGoals bool) bool { return !hasGoals })
	return due
}

// sweep takes every job through one stage before any goes on to the next, so
// that a cheap proof never waits for a hopeless one in another definition.
func (r *proofRun) sweep(ctx context.Context, s stage, later []stage) {
	if !r.hintsAhead() {
		r.pass(ctx, s, later)
		return
	}
	for before := -1; before < r.lemmaCount() && ctx.Err() == nil; {
		before = r.lemmaCount()
		r.pass(ctx, s, append([]stage{s}, later...))
	}
}

func (r *proofRun) lemmaCount() (n int) {
	for _, j := range r.order {
		n += len(j.lemmas(true))
	}
	return n
}

// pass runs the jobs that are due, side by side but each after those that it
// waits for. A job with no goal for a later stage is then reported.
func (r *proofRun) pass(ctx context.Context, s stage, later []stage) {
	due := r.due(s)
	r.progress(0, len(due))
	slots := semaphore.NewWeighted(int64(r.opts.InFlight))
	ended := make([]chan struct{}, len(r.order))
	var all sync.WaitGroup
	var panics crew.Panics
	for i, j := range r.order {
		ended[i] = make(chan struct{})
		all.Go(func() {
			defer close(ended[i])
			defer panics.Catch()
			for _, earlier := range j.after {
				<-ended[earlier.place]
			}
			if due[j] && slots.Acquire(ctx, 1) == nil {
				func() {
					defer slots.Release(1)
					r.work(ctx, s, j)
				}()
				r.progress(1, 0)
			}
			if !slices.ContainsFunc(later, func(s stage) bool { return len(r.goals(s, j)) > 0 }) {
				r.settle(j)
			}
		})
	}
	all.Wait()
	panics.Raise()
}

// work runs a stage on one job, and records what came of it even if ctx ended.
func (r *proofRun) work(ctx context.Context, s stage, j *proofJob) {
	err := s.run(ctx, j, r.goals(s, j))
	if ctx.Err() != nil {
		err = nil
	}
	r.publish(j)
	j.err = errors.Join(err, r.commit(context.WithoutCancel(ctx), j))
}
