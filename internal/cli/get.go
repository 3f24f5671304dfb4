package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/render"
	"github.com/oath/oath/kernel"
)

func init() { register(groupRead, (*app).getVerb) }

func (a *app) getVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "get NAME... | --all",
		Short:   "Show a definition with its properties and verdicts",
		Example: "  oath get length\n  oath get a8497c2f",
	}
	sel := selects(cmd)
	cmd.RunE = a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, _ []string) error {
		projections, err := k.Get(*sel)
		return reportEach(a, projections, err, render.Get)
	})
	return a.withJSON(cmd)
}
