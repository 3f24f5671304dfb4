// Package cli is the oath command. It drives the table of package verb, and adds
// the verbs that start an MCP server or look after solvers.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/verb"
)

// Main runs the process's command line and returns its exit code.
func Main() int {
	exit, ran := RunAttached()
	if ran {
		return exit
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal lets a verb keep what it has; a second one ends it.
	context.AfterFunc(ctx, stop)

	a := newApp()
	defer a.close()
	root := a.root(os.Args[1:])
	a.Show(verb.Fail(root.ExecuteContext(ctx)))
	return int(a.Exit)
}

// RunAttached runs the program that build has attached to this executable, and
// returns its exit code. ran is false if there is none.
func RunAttached() (exit int, ran bool) {
	r, ran := verb.RunAttached(os.Args[1:])
	a := newApp()
	a.Show(r)
	return int(a.Exit), ran
}

// verbs returns the whole table.
func (a *app) verbs() []*verb.Verb {
	return slices.Concat(verb.All(), a.solverVerbs(), []*verb.Verb{a.serveVerb()})
}

func (a *app) root(line []string) *cobra.Command {
	root := &cobra.Command{
		Use:                        "oath",
		Short:                      "Write small functions with their properties, prove them, and call them from Go",
		Example:                    indent("oath new demo\noath test demo\noath compile demo -o rules"),
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		Args:                       cobra.ArbitraryArgs,
		RunE:                       a.noVerb,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if a.Workers < 1 {
				return fmt.Errorf("-j is %d; it takes 1 or more", a.Workers)
			}
			return nil
		},
	}
	root.FParseErrWhitelist.UnknownFlags = true // so that an unknown verb is what gets reported
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&a.storeDir, "store", "", "the store's `folder` (default $OATH_STORE, or ./codebase)")
	flags.IntVarP(&a.Workers, "jobs", "j", runtime.GOMAXPROCS(0), "how many `workers` to use; results never depend on it")

	for _, group := range verb.Groups() {
		root.AddGroup(&cobra.Group{ID: string(group), Title: string(group) + ":"})
	}
	commands := a.addCommands(root, a.verbs(), line)
	a.withFarmServer(commands["solver status"].Command)
	a.withFarmServer(commands["solver serve"].Command)
	root.SetArgs(protectDashes(root, line))
	return root
}

// noVerb prints the usage on stdout and exits 1, as the reference kernel does.
func (a *app) noVerb(root *cobra.Command, args []string) error {
	a.Exit = verb.Failed
	err := root.Help()
	if err != nil || len(args) == 0 {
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
