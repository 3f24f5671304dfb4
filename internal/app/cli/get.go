package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() { register(groupRead, (*app).getVerb) }

func (a *app) getVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get NAME... | --all",
		Short: "Show a definition with its properties and verdicts",
		Long: `Get shows what the store holds, with every type argument and no literals.

With --source it prints source text instead, dependencies first, which puts to
the same hashes in an empty store.`,
		Example: "  oath get length\n  oath get a8497c2f\n  oath get --source sort > sort.oath",
	}
	sel := selects(cmd)
	asSource := cmd.Flags().Bool("source", false, "print source text, with that of all dependencies")
	cmd.RunE = a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, _ []string) error {
		if *asSource {
			return a.getSource(k, *sel)
		}
		projections, err := k.Get(*sel)
		return reportEach(a, projections, err, render.Get)
	})
	return a.withJSON(cmd)
}

func (a *app) getSource(k *kernel.Kernel, sel kernel.Selection) error {
	listing, err := k.GetSource(sel)
	switch {
	case err != nil:
		return err
	case a.json:
		return report(a, listing, nil)
	}
	return a.printSource(listing.Source)
}
