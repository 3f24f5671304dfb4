package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() { register(groupCheck, (*app).mutateVerb, (*app).waiveVerb, (*app).crossVerb) }

func (a *app) mutateVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mutate NAME... | --all",
		Short: "Score how many wrong bodies a function's properties catch",
		Long: "Mutate makes each small change to the body that still typechecks, and runs the properties on it.\n" +
			"It shows the changes that no property notices, and records the score. It exits 0 whatever the score.",
		Example: "  oath mutate insert\n  oath mutate --all --json",
	}
	sel := selects(cmd)
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) error {
		bar := a.progress("mutating")
		results, err := k.Mutate(cmd.Context(), *sel, kernel.MutateOptions{Progress: bar.set})
		bar.stop()
		return reportEach(a, results, err, render.Mutations)
	})
	return a.withJSON(cmd)
}

func (a *app) waiveVerb() *cobra.Command {
	var req kernel.WaiveRequest
	cmd := &cobra.Command{
		Use:   "waive NAME MUTANT REASON",
		Short: "Record that a surviving mutant is equivalent to its function",
		Long: "MUTANT is the start of a hash that mutate showed. A waiver is no kill, but it counts toward\n" +
			"a policy's min_mutation_score. The recorded score is STALE until mutate runs again.",
		Example: `  oath waive insert bdf85ecb111f "equal elements cannot be told apart"`,
		Args:    exactly(3),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			req.Name, req.Mutant, req.Reason, req.Author = args[0], args[1], args[2], author(req.Author)
			result, err := k.Waive(cmd.Context(), req)
			if err != nil {
				return err
			}
			return report(a, result, render.Waiver)
		}),
	}
	cmd.Flags().StringVar(&req.Author, "author", "", "`who` judged it (default $OATH_AUTHOR)")
	cmd.Flags().StringVar(&req.Artifact, "artifact", "", "`where` a machine-checkable argument is kept")
	return a.withJSON(cmd)
}

func (a *app) crossVerb() *cobra.Command {
	var req kernel.CrossRequest
	cmd := &cobra.Command{
		Use:     "cross A B",
		Short:   "Test each of two functions against the other's properties",
		Long:    "Cross compares two functions of one type that were written independently to one brief.\nIt exits 2 if they DISAGREE.",
		Example: "  oath cross insertion-sort merge-sort --record",
		Args:    exactly(2),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			req.A, req.B, req.Author = args[0], args[1], author(req.Author)
			result, err := k.Cross(cmd.Context(), req)
			if err != nil {
				return err
			}
			if !result.Agree {
				a.exitWith(exitCounterexample)
			}
			return report(a, result, render.Cross)
		}),
	}
	cmd.Flags().BoolVar(&req.Record, "record", false, "append the verdict to the journal")
	cmd.Flags().StringVar(&req.Author, "author", "", "`who` to journal it under (default $OATH_AUTHOR)")
	return a.withJSON(cmd)
}
