package replay

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/oath/oath/smt"
)

// A watchedSolver notes who answered, and whether there turned out to be no solver.
type watchedSolver struct {
	solver smt.Solver // may be nil

	mu             sync.Mutex
	absence        error
	versions, vias []string
}

func (s *watchedSolver) Solve(ctx context.Context, a smt.Attempt) (answer smt.Answer, err error) {
	err = smt.ErrNoSolver
	if s.solver != nil {
		answer, err = s.solver.Solve(ctx, a)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(err, smt.ErrNoSolver) {
		s.absence = err
	} else if err == nil {
		s.versions = insert(s.versions, answer.Version)
		if answer.Via != "" {
			s.vias = insert(s.vias, answer.Via)
		}
	}
	return answer, err
}

// missing returns an error that matches [smt.ErrNoSolver], once one has been met.
func (s *watchedSolver) missing() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.absence
}

// seen returns the versions that have answered, and the parties that ran them.
func (s *watchedSolver) seen() (versions, vias []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.versions), slices.Clone(s.vias)
}

// insert adds a member to a sorted set.
func insert(set []string, member string) []string {
	if at, found := slices.BinarySearch(set, member); !found {
		return slices.Insert(set, at, member)
	}
	return set
}
