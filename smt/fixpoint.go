package smt

import (
	"context"
	"slices"

	"github.com/oath/oath/smt/internal/smtlib"
)

// maxRounds bounds the outer fixpoint, which need not exist: more lemmas can
// lead a solver astray.
const maxRounds = 8

// stabilise walks the normative path of SPEC §7.2: it repeats whole rounds until
// one proves exactly the set that it started from.
func (s *search) stabilise(ctx context.Context, goals []int) error {
	for range maxRounds {
		start := slices.Sorted(slices.Values(s.proven))
		if err := s.round(ctx, goals); err != nil {
			return err
		}
		if slices.Sort(s.proven); slices.Equal(start, s.proven) {
			break
		}
	}
	for _, goal := range goals {
		if s.results[goal].verdict != Unproven && s.results[goal].verdict != Unsupported {
			continue
		}
		r, err := s.probe(ctx, goal)
		if err != nil {
			return err
		}
		if r.Witness != nil {
			s.results[goal] = r
		}
	}
	return nil
}

// round attempts every goal, in order and again, until no more is proven. A new
// proof is a lemma at once. Those that the round started with stay lemmas to its
// end, and are then withdrawn unless they were proven again or aborted.
func (s *search) round(ctx context.Context, goals []int) error {
	failed := map[int]bool{} // validly
	pending := slices.Clone(goals)
	for grew := true; grew; {
		grew = false
		for _, goal := range pending {
			if s.disproved(goal) {
				continue
			}
			r, err := s.attack(ctx, smtlib.Sound, goal, s.proven, normative)
			if err != nil {
				return err
			}
			if r.verdict == Open {
				r.verdict = Unproven
			}
			proved, err := s.settle(ctx, goal, r)
			failed[goal] = !proved && r.verdict != Aborted
			if proved {
				pending = without(pending, goal)
				if !slices.Contains(s.proven, goal) {
					s.proven, grew = append(s.proven, goal), true
				}
			}
			if s.disproved(goal) {
				s.proven = without(s.proven, goal)
			}
			if err != nil {
				return err
			}
		}
	}
	s.proven = slices.DeleteFunc(s.proven, func(goal int) bool { return failed[goal] })
	return nil
}
