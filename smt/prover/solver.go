package prover

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/oath/oath/smt"
)

// A stickySolver stops asking once it has learnt that there is no solver.
type stickySolver struct {
	solver  smt.Solver // may be nil
	absence atomic.Pointer[error]
}

func (s *stickySolver) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	if err := s.missing(); err != nil {
		return smt.Answer{}, err
	}
	answer, err := smt.Answer{}, smt.ErrNoSolver
	if s.solver != nil {
		answer, err = s.solver.Solve(ctx, a)
	}
	if errors.Is(err, smt.ErrNoSolver) {
		s.absence.CompareAndSwap(nil, &err)
	}
	return answer, err
}

// missing returns why no attempt can be made, if none can.
func (s *stickySolver) missing() error {
	if err := s.absence.Load(); err != nil {
		return *err
	}
	return nil
}

// A boundedSolver gives every attempt an allowance of processor time.
type boundedSolver struct{ smt.Solver }

func (s boundedSolver) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	return s.Solver.Solve(ctx, smt.Bounded(a.Script, a.Rlimit))
}
