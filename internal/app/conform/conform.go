// Package conform is the oath-conform command: flags in, results out. The work
// is done by package fixtures and its sub-packages.
package conform

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/oath/oath/fixtures"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/z3"
)

// errReported ends the command with exit code 1, after a report that says why.
var errReported = errors.New("see the report")

// An app holds the flags that verbs share.
type app struct {
	json    bool
	workers int
}

// Main runs the process's command line and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	a := &app{}
	root := a.checkVerb()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.PersistentFlags().IntVarP(&a.workers, "jobs", "j", runtime.GOMAXPROCS(0), "how many `workers` to use; results never depend on it")
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return atLeast(1, a.workers, "-j") }
	root.AddCommand(a.diffVerb(), a.surfaceVerb(), a.claimVerb())

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "error: interrupted")
	case err != errReported:
		fmt.Fprint(os.Stderr, render.Error(err))
	}
	return 1
}

func atLeast(least, n int, flag string) error {
	if n < least {
		return fmt.Errorf("%s is %d; it takes %d or more", flag, n, least)
	}
	return nil
}

// takes requires one of these numbers of arguments, and otherwise shows the usage.
func takes(counts ...int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if !slices.Contains(counts, len(args)) {
			return fmt.Errorf("usage: %s; see --help", cmd.UseLine())
		}
		return nil
	}
}

// report prints v as JSON under --json, and otherwise asText.
func (a *app) report(v any, asText string) (err error) {
	if a.json {
		asText, err = render.JSON(v)
		if err != nil {
			return err
		}
	}
	_, err = os.Stdout.WriteString(text.SafeLines(asText))
	return err
}

// builtin returns this module's kernel with the local Z3, and what to call when
// done with it.
func (a *app) builtin(ctx context.Context) (k fixtures.Builtin, done func() error) {
	k.Options.Workers = a.workers
	pool := z3.NewPool(z3.Options{Processes: a.workers})
	version, err := pool.Version(ctx)
	if err != nil {
		fmt.Fprintf(os.Stderr, "warning: %s\n", text.Safe(err.Error()))
		return k, pool.Close
	}
	if version != smt.PinnedVersion {
		fmt.Fprint(os.Stderr, render.Unpinned(version))
	}
	// A result should not rest on answers that an earlier run left on disk.
	k.Options.Solver, k.SolverVersion = cache.New(pool, nil), version
	return k, pool.Close
}

// folder requires path to be one, since a file system on anything else only
// fails later and less clearly.
func folder(path string) (fs.FS, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", path)
	}
	return os.DirFS(path), nil
}
