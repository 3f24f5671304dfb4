package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() { register(groupCheck, (*app).verifyVerb) }

func (a *app) verifyVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify NAME... | --all",
		Short:   "Run a function's test cases again",
		Long:    "Verify runs each property on its 200 cases and corrects the stored guarantee.\nIt exits 2 if a property fails.",
		Example: "  oath verify reverse\n  oath verify --explain reverse",
	}
	sel := selects(cmd)
	var opts kernel.VerifyOptions
	cmd.Flags().BoolVar(&opts.Explain, "explain", false, "also show each counterexample shrunk, with a line that replays it")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) error {
		results, err := k.Verify(cmd.Context(), *sel, opts)
		for _, v := range results {
			a.exitAsTests(v.Props)
			defer a.advise(render.Warnings(v.Warnings))
		}
		return reportEach(a, results, err, render.Verifications)
	})
	return a.withJSON(cmd)
}
