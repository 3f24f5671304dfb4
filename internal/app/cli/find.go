package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

func init() { register(groupRead, (*app).findVerb) }

func (a *app) findVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find NAME... | --all | --spec FILE | --implies FILE",
		Short: "Find definitions by their properties rather than their names",
		Long: `Find lists the functions that swear a property of the same shape as the query's.
With --implies it tries to prove the query's properties for every function of the
same type instead. The body of a query in a file need only typecheck, and nothing
is stored.`,
		Example: "  oath find reverse\n  oath find --implies wanted.oath",
	}
	sel := selects(cmd)
	byName := cmd.Args
	spec := cmd.Flags().String("spec", "", "match the properties of the definitions in this `file`")
	implies := cmd.Flags().String("implies", "", "prove the properties of the definitions in this `file`")
	var effort smt.Effort
	cmd.Flags().TextVar(&effort, "effort", smt.Normal, "how hard --implies tries: quick, normal or full")
	cmd.MarkFlagsMutuallyExclusive("spec", "implies", "all")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *spec+*implies != "" {
			return exactly(0)(cmd, args)
		}
		return byName(cmd, args)
	}
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) error {
		if *spec+*implies == "" {
			searches, err := k.Find(*sel)
			return reportEach(a, searches, err, render.Searches)
		}
		sources, err := a.sources([]string{*spec + *implies})
		if err != nil {
			return err
		}
		var searches []kernel.Search
		if *spec != "" {
			searches, err = k.FindSpec(sources[0])
		} else {
			searches, err = k.FindImplies(cmd.Context(), sources[0], effort)
		}
		return reportEach(a, searches, err, render.Searches)
	})
	return a.withJSON(cmd)
}
