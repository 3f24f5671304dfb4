package smt

import (
	"context"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/theorem"
)

// maxRounds bounds the outer fixpoint, which need not exist: more lemmas can
// lead a solver astray.
const maxRounds = 8

// stabilise walks the normative path of SPEC §7.2: it repeats whole rounds until
// one proves exactly the set that it started from.
func (s *search) stabilise(ctx context.Context, goals []*Goal) error {
	for range maxRounds {
		start := slices.Sorted(slices.Values(s.proven))
		if err := s.round(ctx, goals); err != nil {
			return err
		}
		slices.Sort(s.proven)
		if slices.Equal(start, s.proven) {
			break
		}
	}
	for _, g := range goals {
		if v := s.results[g.ref.Prop].verdict; v != Unproven && v != Unsupported {
			continue
		}
		r, err := g.Probe(ctx)
		if err != nil {
			return err
		}
		if r.Witness != nil {
			s.results[g.ref.Prop] = r
		}
	}
	return nil
}

// round attempts every goal, in order and again, until no more is proven. A new
// proof is a lemma at once. Those that the round started with stay lemmas to its
// end, and are then withdrawn unless they were proven again or aborted.
func (s *search) round(ctx context.Context, goals []*Goal) error {
	failed := map[int]bool{} // validly
	for grew := true; grew; {
		grew = false
		for _, g := range goals {
			if s.disproved(g) {
				continue
			}
			r, err := s.derive(ctx, g)
			s.settle(g, r)
			i, proved := g.ref.Prop, r.Theorem != nil
			failed[i] = !proved && r.verdict != Aborted
			if proved {
				goals = without(goals, g)
				if !slices.Contains(s.proven, i) {
					s.proven, grew = append(s.proven, i), true
				}
			}
			if s.disproved(g) {
				s.proven = without(s.proven, i)
			}
			if err != nil {
				return err
			}
		}
	}
	s.proven = slices.DeleteFunc(s.proven, func(goal int) bool { return failed[goal] })
	return nil
}

// derive runs the schedule of §7.2 on one goal.
func (s *search) derive(ctx context.Context, g *Goal) (Result, error) {
	library, err := g.candidates(func(ref o1.PropRef) bool {
		if ref.Def == g.ref.Def {
			return !slices.Contains(s.proven, ref.Prop)
		}
		return s.Withdrawn(ref)
	})
	if err != nil {
		return Result{}, err
	}
	found, err := g.attempt(ctx, smtlib.Sound, nil, library, normative)
	if found.proof == nil {
		if err == nil && found.verdict == Open {
			found.verdict = Unproven
		}
		return found.Result, err
	}
	// The first proof is the one whose lemmas do not rest on it.
	if t := s.Ledger.Lookup(g.key); t != nil && t.Tier() == theorem.Spec {
		return g.AskFaults(ctx, t, nil)
	}
	return g.conclude(ctx, found, nil)
}
