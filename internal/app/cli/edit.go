package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func init() {
	register(groupWrite, (*app).initVerb, (*app).updateVerb, (*app).revertVerb)
	register(groupRead, (*app).outdatedVerb, (*app).diffVerb)
}

func (a *app) initVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Make a store with the standard library",
		Long: `Init puts List, Option, Result, Pair, Str, Map, Set and the usual functions on
them. It never moves a name that the store already has.`,
		Example: "  oath init\n  oath init --store ~/oath",
		Args:    exactly(0),
	}
	submitter := a.submits(cmd)
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) error {
		by, err := submitter()
		if err != nil {
			return err
		}
		result, err := k.Init(cmd.Context(), by)
		if err != nil {
			return err
		}
		a.exitAsPut(result.Put)
		return report(a, result, render.Init)
	})
	return a.withJSON(cmd)
}

func (a *app) updateVerb() *cobra.Command {
	var req kernel.UpdateRequest
	cmd := &cobra.Command{
		Use:   "update NAME... | --all",
		Short: "Rebuild the users of a definition's old versions on the new one",
		Long: `Update rebuilds whatever uses an earlier version of NAME, and whatever uses
that, matching constructors by name. It tests them all first, and then moves
all of their names or none.

It exits 1 if one is rejected, 3 if one is blocked or would be pending, and 2
if one is falsified.`,
		Example: "  oath update rate --dry-run\n  oath update rate",
	}
	sel, submitter := selects(cmd), a.submits(cmd)
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "show the plan, and move nothing")
	cmd.Flags().BoolVar(&req.Shared, "shared", false, "replace an old version even if another name is still bound to it")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) (err error) {
		req.Selection = *sel
		if req.Submitter, err = submitter(); err != nil {
			return err
		}
		result, err := k.Update(cmd.Context(), req)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(result.Reports, func(r kernel.PutReport) bool { return r.Status == journal.Pending }) {
			a.exitWith(exitBlocked) // unlike a pending put, the update will not happen later
		}
		defer a.advisePut(&kernel.PutResult{Reports: result.Reports, Warnings: result.Warnings})
		return report(a, result, render.Update)
	})
	return a.withJSON(cmd)
}

func (a *app) revertVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revert NAME...",
		Short: "Give a name back to the version that it had before",
		Long: `Revert puts an earlier version again, with its proofs. It is journaled, and
policy and authority apply as they do to put. A second revert undoes the first.`,
		Example: "  oath revert rate\n  oath revert rate --to 1d861a2e",
		Args:    atLeast(1),
	}
	submitter := a.submits(cmd)
	to := cmd.Flags().String("to", "", "the `hash` of the version (default the one before the last move)")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, names []string) error {
		by, err := submitter()
		if err != nil {
			return err
		}
		return a.reportPut(k.Revert(cmd.Context(), kernel.RevertRequest{Names: names, To: *to, Submitter: by}))
	})
	return a.withJSON(cmd)
}

func (a *app) outdatedVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "outdated [NAME...]",
		Short:   "List the definitions that use a superseded version of another",
		Example: "  oath outdated",
		RunE: a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, names []string) error {
			uses, err := k.Outdated(kernel.Selection{Names: names, All: len(names) == 0})
			return reportEach(a, uses, err, render.Outdated)
		}),
	})
}

func (a *app) diffVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "diff [A] B",
		Short:   "Compare the source and verdicts of two definitions",
		Long:    "A and B are names or hash prefixes. With B alone, A is its previous version.",
		Example: "  oath diff rate\n  oath diff 1d861a2e rate",
		Args:    between(1, 2),
		RunE: a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, args []string) error {
			if len(args) == 1 {
				args = []string{"", args[0]}
			}
			difference, err := k.Diff(args[0], args[1])
			if err != nil {
				return err
			}
			return report(a, difference, render.Diff)
		}),
	})
}
