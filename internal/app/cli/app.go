package cli

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// An app is one run of the command.
type app struct {
	verb.Terminal

	storeDir string
	solving  solverState
	cleanups []func()
}

func newApp() *app {
	a := new(app)
	a.Terminal = verb.Terminal{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Open: a.open, Solver: a.solver, InFlight: a.inFlight}
	return a
}

// atExit has f run when the command ends, after those registered later.
func (a *app) atExit(f func()) { a.cleanups = append(a.cleanups, f) }

func (a *app) close() {
	for _, f := range slices.Backward(a.cleanups) {
		f()
	}
}

// call returns what a verb gets to work with, once the flags are read.
func (a *app) call(ctx context.Context) verb.Call {
	a.StoreGiven, a.Recheck = a.storeDir != "", a.solving.farm.recheck
	return verb.Call{
		Context: ctx, Store: a.store(), As: kernel.Submitter{Author: os.Getenv("OATH_AUTHOR")}, Local: true,
		Progress: a.progress, AuditSolver: a.auditSolver, Checker: func() smt.Solver { return a.localPool() }, Terminal: &a.Terminal,
	}
}

// store returns the store's folder.
func (a *app) store() string { return cmp.Or(a.storeDir, os.Getenv("OATH_STORE"), "codebase") }

// open opens the store, which creates nothing.
func (a *app) open() (*kernel.Kernel, error) {
	command := "oath"
	if a.storeDir != "" {
		command += " --store " + text.ShellWord(a.storeDir)
	}
	return a.openWith(kernel.Options{Command: command, OnRecovery: func(r store.Recovery) { a.Warnf("%v", r) }})
}

// openWith opens the store with opts, and the solver and workers of this run.
func (a *app) openWith(opts kernel.Options) (*kernel.Kernel, error) {
	solver, err := a.solver()
	if err != nil {
		return nil, err
	}
	opts.Solver, opts.Checker, opts.Workers = solver, a.localPool(), a.Workers
	return kernel.Open(a.store(), opts)
}
