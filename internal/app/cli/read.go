package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	register(groupRead, (*app).lsVerb, (*app).contextVerb, (*app).dependentsVerb, (*app).evalVerb)
}

func (a *app) lsVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "ls [NAME...]",
		Short:   "List the named definitions and their guarantees",
		Example: "  oath ls",
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, names []string) error {
			// A listing needs no journal, so one that cannot be read is left to log.
			if lost, _ := k.NamesLost(cmd.Context()); lost {
				a.advise(render.NamesLost)
			}
			infos, err := k.List(kernel.Selection{Names: names, All: len(names) == 0})
			return reportEach(a, infos, err, render.List)
		}),
	})
}

func (a *app) contextVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "context NAME... | --all",
		Short:   "Show specifications, with no bodies, and those that they depend on",
		Example: "  oath context sort --budget 500",
	}
	sel := selects(cmd)
	budget := cmd.Flags().Int("budget", 0, "leave out sections past this many `tokens`; 0 is no limit")
	cmd.RunE = a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, _ []string) error {
		slice, err := k.Context(*sel, *budget)
		if err != nil {
			return err
		}
		return report(a, slice, render.Context)
	})
	return a.withJSON(cmd)
}

func (a *app) dependentsVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "dependents NAME... | --all",
		Short:   "List the definitions that refer directly to one",
		Example: "  oath dependents length",
	}
	sel := selects(cmd)
	cmd.RunE = a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, _ []string) error {
		found, err := k.Dependents(*sel)
		defer a.advise(render.DependentsAdvice(found))
		return reportEach(a, found, err, render.Dependents)
	})
	return a.withJSON(cmd)
}

func (a *app) evalVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "eval EXPR",
		Short:   "Typecheck and evaluate an expression",
		Example: `  oath eval "(length (list 1 2 3))"`,
		Args:    exactly(1),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			result, err := k.Eval(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return report(a, result, render.Eval)
		}),
	})
}
