package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
)

// The exit codes. audit has its own.
const (
	exitDone           = 0
	exitError          = 1
	exitCounterexample = 2
	exitBlocked        = 3
	exitUnproven       = 4
)

// An app is one run of the command: its streams, the flags that verbs share,
// and its exit code so far.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	storeDir string
	workers  int
	json     bool
	solving  solverState

	exit     int
	cleanups []func()
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{stdin: stdin, stdout: stdout, stderr: stderr}
}

// atExit has f run when the command ends, after those registered later.
func (a *app) atExit(f func()) { a.cleanups = append(a.cleanups, f) }

func (a *app) close() {
	for _, f := range slices.Backward(a.cleanups) {
		f()
	}
}

// exitWith raises the exit code: the order is 1, 3, 2, 4.
func (a *app) exitWith(code int) {
	rank := []int{exitDone, exitUnproven, exitCounterexample, exitBlocked, exitError}
	if slices.Index(rank, code) > slices.Index(rank, a.exit) {
		a.exit = code
	}
}

// fail reports an error, after which a verb may still go on to other names.
func (a *app) fail(err error) {
	a.advise(render.Error(err))
	a.exitWith(exitError)
}

// advise writes whole lines of warnings or advice to stderr.
func (a *app) advise(lines string) { fmt.Fprint(a.stderr, text.SafeLines(lines)) }

// warnf writes one warning to stderr.
func (a *app) warnf(format string, args ...any) {
	a.advise("warning: " + fmt.Sprintf(format, args...) + "\n")
}

// print writes results to stdout. Package render has escaped the names in
// them; this is a second line of defence for the terminal.
func (a *app) print(lines string) error {
	_, err := io.WriteString(a.stdout, text.SafeLines(lines))
	return err
}

// report prints v as JSON under --json, and otherwise what asText returns.
func report[V any](a *app, v V, asText func(V) string) error {
	if !a.json {
		return a.print(asText(v))
	}
	s, err := render.JSON(v)
	if err != nil {
		return err
	}
	return a.print(s)
}

// reportEach reports the results of a kernel call on a selection, which may come
// with an error about others, and then returns that error.
func reportEach[V any](a *app, results []V, failed error, asText func([]V) string) error {
	if failed != nil && len(results) == 0 {
		return failed
	}
	return errors.Join(report(a, results, asText), failed)
}

// withJSON gives a verb the --json flag.
func (a *app) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
	return cmd
}

// store returns the store's folder.
func (a *app) store() string { return cmp.Or(a.storeDir, os.Getenv("OATH_STORE"), "codebase") }

// author returns who is acting, given the value of a verb's --author flag. It
// is empty when nobody is named.
func author(flag string) string { return cmp.Or(flag, os.Getenv("OATH_AUTHOR")) }

// requireStore refuses to take a misspelt folder for an empty store.
func (a *app) requireStore() error {
	_, err := os.Stat(a.store())
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("there is no store at %s; name one with --store or OATH_STORE, or make one with `oath init`", a.store())
	}
	return err
}

// open opens the store, which creates nothing.
func (a *app) open() (*kernel.Kernel, error) {
	command := "oath"
	if a.storeDir != "" {
		command += " --store " + text.ShellWord(a.storeDir)
	}
	return a.openWith(kernel.Options{Command: command, OnRecovery: func(r store.Recovery) { a.warnf("%v", r) }})
}

// openWith opens the store with opts, and the solver and workers of this run.
func (a *app) openWith(opts kernel.Options) (_ *kernel.Kernel, err error) {
	if opts.Solver, err = a.solver(); err != nil {
		return nil, err
	}
	opts.Workers = a.workers
	return kernel.Open(a.store(), opts)
}

// withKernel makes the body of a verb that works on the store.
func (a *app) withKernel(run func(cmd *cobra.Command, k *kernel.Kernel, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if !slices.Contains(strings.Fields("put init import pull publish reserve delegate revoke check eval prove"), cmd.Name()) {
			if err := a.requireStore(); err != nil {
				return err
			}
		}
		k, err := a.open()
		if err != nil {
			return err
		}
		return run(cmd, k, args)
	}
}
