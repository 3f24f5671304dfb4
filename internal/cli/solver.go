package cli

import (
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

// solverState holds the solver's flags, and the solver once it is made.
type solverState struct {
	solver smt.Solver
}

// solver returns the one solver of this run. It starts nothing until it is asked.
func (a *app) solver() (smt.Solver, error) {
	if a.solving.solver == nil {
		pool := z3.NewPool(z3.Options{Processes: a.workers})
		a.atExit(func() { pool.Close() })
		a.solving.solver = pool
	}
	return a.solving.solver, nil
}
