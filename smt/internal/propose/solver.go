package propose

import (
	"context"

	"github.com/oath/oath/smt/internal/trusted/solver"
)

// Bounded gives every attempt an allowance of processor time.
type Bounded struct{ solver.Solver }

// Solve implements [solver.Solver].
func (s Bounded) Solve(ctx context.Context, a solver.Attempt) (solver.Answer, error) {
	if s.Solver == nil {
		return solver.Answer{}, solver.ErrNoSolver
	}
	return s.Solver.Solve(ctx, solver.Bounded(a.Script, a.Rlimit))
}
