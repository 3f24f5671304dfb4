package mcp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

// A discreetSolver tells the log, and not the caller, where a solver that cannot be
// started is installed.
type discreetSolver struct {
	smt.Solver
	log *slog.Logger
}

var errSolverBroken = fmt.Errorf("%w: the server cannot start Z3, and its log says why", smt.ErrNoSolver)

func discreet(solver smt.Solver, log *slog.Logger) smt.Solver {
	if solver == nil {
		return nil
	}
	return discreetSolver{solver, log}
}

func (s discreetSolver) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	answer, err := s.Solver.Solve(ctx, a)
	unavailable, isUnavailable := errors.AsType[*z3.UnavailableError](err)
	failed, isOfFile := errors.AsType[*fs.PathError](err)
	if isUnavailable && unavailable.Path != "" || isOfFile && failed.Op == "fork/exec" {
		s.log.Error("solver", "cause", err.Error())
		return answer, errSolverBroken
	}
	return answer, err
}
