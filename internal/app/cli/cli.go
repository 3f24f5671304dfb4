// Package cli is the oath command: flags in, results out.
//
// Each file holds one group of verbs and registers them. A verb calls package
// kernel for the work and package render for the text, and holds no logic that
// another consumer would need.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
)

// The headings that verbs stand under in the usage text.
const (
	groupWrite   = "Write definitions:"
	groupRead    = "Read a store:"
	groupCheck   = "Test and prove:"
	groupPublish = "Sign and publish:"
	groupShare   = "Share and run:"
	groupUpkeep  = "Look after a store and a solver:"
)

type verb struct {
	group string
	build func(*app) *cobra.Command
}

var verbs []verb

// register adds verbs to the command line. Files call it from init.
func register(group string, builders ...func(*app) *cobra.Command) {
	for _, build := range builders {
		verbs = append(verbs, verb{group, build})
	}
}

// Main runs the process's command line and returns its exit code.
func Main() int {
	if exit, ran := RunAttached(); ran {
		return exit
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal lets a verb keep what it has; a second one ends it.
	context.AfterFunc(ctx, stop)

	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	defer a.close()
	root := a.root()
	args := os.Args[1:]
	if cmd, _, _ := root.Find(args); cmd.Name() == "eval" {
		args = protectNegative(args)
	}
	root.SetArgs(args)
	if err := root.ExecuteContext(ctx); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		a.fail(err)
	}
	return a.exit
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "oath",
		Short: "Typecheck, test, prove and journal definitions that are named by their hash",
		Example: `  oath init
  oath put sort.oath
  oath prove sort`,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		Args:                       cobra.ArbitraryArgs,
		RunE:                       a.noVerb,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if a.workers < 1 {
				return fmt.Errorf("-j is %d; it takes 1 or more", a.workers)
			}
			return nil
		},
	}
	root.FParseErrWhitelist.UnknownFlags = true // so that an unknown verb is what gets reported
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&a.storeDir, "store", "", "the store's `folder` (default $OATH_STORE, or ./codebase)")
	flags.IntVarP(&a.workers, "jobs", "j", runtime.GOMAXPROCS(0), "how many `workers` to use; results never depend on it")
	for _, title := range []string{groupWrite, groupRead, groupCheck, groupPublish, groupShare, groupUpkeep} {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
	}
	for _, v := range verbs {
		cmd := v.build(a)
		cmd.GroupID = v.group
		a.offerRemote(cmd)
		root.AddCommand(cmd)
	}
	return root
}

// noVerb prints the usage on stdout and exits 1, as the reference kernel does.
func (a *app) noVerb(root *cobra.Command, args []string) error {
	a.exitWith(exitError)
	if err := root.Help(); err != nil || len(args) == 0 {
		return err
	}
	if args[0] == "migrate-encoding" {
		return errors.New("this kernel opens only O1 stores; run the reference kernel's migrate-encoding on an older one")
	}
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown verb %q; did you mean %s?", args[0], near[0])
	}
	return fmt.Errorf("unknown verb %q", args[0])
}

// exactly is cobra.ExactArgs with a message that shows the usage.
func exactly(n int) cobra.PositionalArgs { return between(n, n) }

// atLeast is cobra.MinimumNArgs with a message that shows the usage.
func atLeast(n int) cobra.PositionalArgs { return between(n, -1) }

// between takes from least to most arguments; a negative most is no bound.
func between(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usageError(cmd)
		}
		return nil
	}
}

func usageError(cmd *cobra.Command) error { return fmt.Errorf("usage: %s", cmd.UseLine()) }
