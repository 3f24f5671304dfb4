package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func init() { register(groupWrite, (*app).checkVerb) }

func (a *app) checkVerb() *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Report every mistake in source files and run their tests, storing nothing",
		Long: `Check does what put does, but goes on past mistakes, and neither stores nor
journals anything. A FILE of - is standard input.

It exits 1 if there is a mistake, and else 2 if a property has a counterexample.`,
		Example: "  oath check list.oath sort.oath\n  oath check --watch sort.oath",
		Args:    atLeast(1),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, files []string) error {
			if watch {
				return a.watch(cmd.Context(), k, files)
			}
			sources, err := a.sources(files)
			if err != nil {
				return err
			}
			return a.check(cmd.Context(), k, sources)
		}),
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "check again each time a file is saved, until interrupted")
	return a.withJSON(cmd)
}

func (a *app) check(ctx context.Context, k *kernel.Kernel, sources []kernel.Source) error {
	result, err := k.Check(ctx, sources...)
	if err != nil {
		return err
	}
	if len(result.Errors) > 0 {
		a.exitWith(exitError)
	}
	if slices.ContainsFunc(result.Reports, func(r kernel.PutReport) bool { return r.Status == journal.Falsified }) {
		a.exitWith(exitCounterexample)
	}
	err = report(a, result, render.Check)
	a.advise(render.CheckAdvice(result))
	return err
}

// watchInterval is how often watched files are read. Comparing their content
// sees every way that editors save, on every file system.
const watchInterval = 100 * time.Millisecond

// watch checks files whenever they have changed and then stood still, since an
// editor may empty or remove a file before it writes it. It ends with the exit
// code of the last check.
func (a *app) watch(ctx context.Context, k *kernel.Kernel, files []string) error {
	if slices.Contains(files, "-") {
		return errors.New("--watch takes files, not standard input")
	}
	type state struct {
		sources []kernel.Source
		err     error
	}
	var checked, previous state
	for {
		var now state
		now.sources, now.err = a.sources(files)
		if reflect.DeepEqual(now, previous) && !reflect.DeepEqual(now, checked) {
			checked, a.exit = now, exitDone
			a.advise(fmt.Sprintf("-- %s\n", time.Now().Format(time.TimeOnly)))
			err := now.err
			if err == nil {
				err = a.check(ctx, k, now.sources)
			}
			if err != nil && ctx.Err() == nil {
				a.fail(err)
			}
		}
		previous = now
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(watchInterval):
		}
	}
}
