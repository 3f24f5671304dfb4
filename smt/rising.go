package smt

import (
	"context"
	"slices"
	"sync"

	"github.com/oath/oath/internal/crew"
	"github.com/oath/oath/smt/internal/smtlib"
)

// A rung is one level of spending, which every open goal gets before any goal
// gets the next.
type rung struct {
	// rlimit is the budget of each obligation, or 0 to look for failing inputs.
	rlimit uint64
	// tries counts each goal's visits, and lemmas is the number of proven
	// siblings at the last.
	tries, lemmas map[int]int
}

// rise proves goals at rising budgets, until nothing changes at the highest.
func (s *search) rise(ctx context.Context, goals []int, opts Options) error {
	var rungs []*rung
	for _, rlimit := range []uint64{tinyRlimit, smallRlimit, 0, quickRlimit, reducedRlimit} {
		if rlimit <= opts.Effort.Rlimit() {
			rungs = append(rungs, &rung{rlimit, map[int]int{}, map[int]int{}})
		}
	}
	for level := 0; level < len(rungs); {
		// At small budgets most attempts succeed, and would void those beside them.
		workers := 1
		if rungs[level].rlimit >= quickRlimit {
			workers = max(opts.Workers, 1)
		}
		proved, err := s.climb(ctx, rungs[level], s.due(rungs[level], goals), workers)
		if err != nil {
			return err
		}
		if level++; proved {
			level = 0
		}
	}
	return nil
}

// due returns the goals that r has not seen with the present lemmas, those that
// it has seen least often first.
func (s *search) due(r *rung, goals []int) []int {
	due := slices.DeleteFunc(slices.Clone(goals), func(goal int) bool {
		seen := r.tries[goal] > 0 && (r.rlimit == 0 || r.lemmas[goal] == len(s.proven))
		return seen || s.disproved(goal) || slices.Contains(s.proven, goal)
	})
	slices.SortStableFunc(due, func(a, b int) int { return r.tries[a] - r.tries[b] })
	return due
}

// climb visits goals in order, up to the first that is proven. Later ones are
// started early, and what they find is dropped if it comes after that proof: so
// the outcome is that of one worker.
func (s *search) climb(ctx context.Context, r *rung, goals []int, workers int) (proved bool, err error) {
	type outcome struct {
		result Result
		err    error
	}
	early, cancel := context.WithCancel(ctx)
	var panics crew.Panics
	defer panics.Raise()
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	siblings := slices.Clone(s.proven)
	var started []chan outcome
	for i, goal := range goals {
		for _, next := range goals[len(started):min(i+workers, len(goals))] {
			done := make(chan outcome, 1)
			started = append(started, done)
			running.Go(func() {
				defer close(done)
				defer panics.Catch()
				result, err := s.visit(early, r, next, siblings)
				done <- outcome{result, err}
			})
		}
		o, ok := <-started[i]
		if !ok {
			return false, nil // it panicked, which is raised once the others have ended
		}
		if o.err != nil {
			return false, o.err
		}
		r.tries[goal]++
		r.lemmas[goal] = len(siblings)
		if r.rlimit == 0 && o.result.Witness == nil {
			continue
		}
		if o.result.verdict == Proven {
			cancel()
		}
		if proved, err = s.settle(ctx, goal, o.result); proved {
			s.proven = append(s.proven, goal)
		}
		if o.result.verdict == Proven || err != nil {
			return true, err
		}
	}
	return false, nil
}

func (s *search) visit(ctx context.Context, r *rung, goal int, siblings []int) (Result, error) {
	if r.rlimit == 0 {
		return s.probe(ctx, goal)
	}
	return s.attack(ctx, smtlib.Sound, goal, siblings, uniform(r.rlimit))
}
