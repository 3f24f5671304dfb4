package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/farm"
	"github.com/oath/oath/smt/z3"
)

// solverState holds the solver's flags, and the solver once it is made.
type solverState struct {
	farm     farmFlags
	uncached bool
	memoryMB int // for each local Z3, unless the environment says; 0 is no bound

	solver smt.Solver
	local  *z3.Pool
	client *farm.Client // if the solver is a farm
}

// auditSolver is solver with every attempt made anew, here or on a farm, and the
// checker that a farm needs. It must be the first solver that a run asks for.
func (a *app) auditSolver() (solver, checker smt.Solver, err error) {
	a.solving.uncached = true
	solver, err = a.solver()
	if errors.Is(err, smt.ErrNoSolver) {
		a.Warnf("%v", err) // a farm only searches, and this machine can do that
		return nil, a.localPool(), nil
	}
	if a.solving.client != nil {
		checker = a.localPool()
	}
	return solver, checker, err
}

// solver returns the one solver of this run. It starts no Z3 until it is asked
// to solve, but a farm is dialled at once.
func (a *app) solver() (smt.Solver, error) {
	if a.solving.solver == nil {
		solver, err := a.newSolver()
		if err != nil {
			return nil, err
		}
		a.solving.solver = &versionWatch{solver: solver, stderr: a.Stderr}
	}
	return a.solving.solver, nil
}

func (a *app) newSolver() (smt.Solver, error) {
	if a.solving.farm.wanted() {
		return a.farmSolver()
	}
	var storage cache.Storage
	dir, err := cache.DefaultDir()
	if err == nil && !a.solving.uncached {
		storage = dir
	}
	return cache.New(a.localPool(), storage), nil
}

// localPool returns this machine's Z3, with no cache: the only solver that a gate believes.
func (a *app) localPool() *z3.Pool {
	if a.solving.local == nil {
		a.solving.local = a.pool(z3.Options{Processes: a.Workers})
	}
	return a.solving.local
}

// pool returns Z3 processes that end with the command.
func (a *app) pool(opts z3.Options) *z3.Pool {
	if os.Getenv("OATH_PROVE_MEMORY_MB") == "" {
		opts.MemoryMB = cmp.Or(opts.MemoryMB, a.solving.memoryMB)
	}
	pool := z3.NewPool(opts)
	a.atExit(func() { pool.Close() })
	return pool
}

// inFlight returns how many attempts to keep under way on the run's solver.
func (a *app) inFlight(ctx context.Context) int {
	if a.solving.client == nil {
		return a.Workers
	}
	return a.solving.client.InFlight(ctx)
}

// A versionWatch warns, once, of an answer from a Z3 that is not the pinned one.
type versionWatch struct {
	solver smt.Solver
	stderr io.Writer
	warned sync.Once
}

func (w *versionWatch) Solve(ctx context.Context, attempt smt.Attempt) (smt.Answer, error) {
	answer, err := w.solver.Solve(ctx, attempt)
	if err == nil && answer.Version != smt.PinnedVersion {
		w.warned.Do(func() { fmt.Fprint(w.stderr, render.Unpinned(answer.Version)) })
	}
	return answer, err
}
