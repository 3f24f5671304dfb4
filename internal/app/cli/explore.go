package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() { register(groupCheck, (*app).exploreVerb) }

func (a *app) exploreVerb() *cobra.Command {
	var opts kernel.ExploreOptions
	cmd := &cobra.Command{
		Use:   "explore NAME... | --all",
		Short: "Search hard for inputs that break a function's properties",
		Long: `Explore runs each property on inputs that the 200 test cases never reach: the
program's own literals, large and extreme numbers, real text, long lists and deep
trees. It shrinks what it finds, keeps it in evidence/, and exits 2.

A witness is an input that must get past a property's guard, with one expression
for each binder. Witnesses are kept, and every later search tries them first.`,
		Example: "  oath explore parse-date\n  oath explore --all --cases 5000 --seed 7\n" +
			"  oath explore lookup --prop finds-key --witness '(list 1 5 9) 5'",
	}
	sel, start := selects(cmd), a.timed(cmd)
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) error {
		if opts.Cases < 1 {
			return fmt.Errorf("--cases is %d; it takes 1 or more", opts.Cases)
		}
		ctx, err := start()
		if err != nil {
			return err
		}
		return a.explore(ctx, k, *sel, opts)
	})
	flags := cmd.Flags()
	flags.IntVar(&opts.Cases, "cases", explore.DefaultCases, "the `number` of cases for each property")
	flags.Uint64Var(&opts.Seed, "seed", 0, "another `number` draws other cases")
	flags.StringVar(&opts.Prop, "prop", "", "search only this `property`, by name or index")
	flags.StringArrayVar(&opts.Witnesses, "witness", nil, "`expressions`, one for each binder, that satisfy the guard; may be repeated")
	return a.withJSON(cmd)
}

func (a *app) explore(ctx context.Context, k *kernel.Kernel, sel kernel.Selection, opts kernel.ExploreOptions) error {
	bar := a.progress("exploring")
	opts.Progress = bar.set
	results, err := k.Explore(ctx, sel, opts)
	bar.stop()
	if err == context.DeadlineExceeded {
		a.warnf("the timeout ended the search; what had been found is kept")
		err = nil
	}
	for _, x := range results {
		for _, p := range x.Props {
			if p.Verdict.HasCounterexample() {
				a.exitWith(exitCounterexample)
			}
		}
	}
	defer a.advise(render.ExploreAdvice(results))
	return reportEach(a, results, err, render.Explorations)
}
