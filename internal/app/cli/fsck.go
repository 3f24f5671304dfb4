package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
)

func init() { register(groupUpkeep, (*app).fsckVerb) }

func (a *app) fsckVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fsck",
		Short: "Check a store's files against each other",
		Long: `Fsck checks objects, metadata, evidence, names and the journal, and exits 1 if a
problem is left. With --repair it rebuilds what can be derived, keeps a copy of what
it replaces under set-aside/, and says what it could not restore.`,
		Example: "  oath fsck\n  oath fsck --repair",
		Args:    exactly(0),
	}
	repair := cmd.Flags().Bool("repair", false, "rebuild what can be derived")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		found, err := a.fsck(cmd.Context(), *repair)
		if err != nil {
			return err
		}
		if len(found.Problems) > 0 {
			a.exitWith(exitError)
		}
		return report(a, found, render.Fsck)
	}
	return a.withJSON(cmd)
}

func (a *app) fsck(ctx context.Context, repair bool) (*store.Report, error) {
	if err := a.requireStore(); err != nil {
		return nil, err
	}
	if !repair {
		return kernel.Fsck(ctx, a.store())
	}
	solver, err := a.solver()
	if err != nil {
		return nil, err
	}
	return kernel.Repair(ctx, a.store(), kernel.Options{Solver: solver, Workers: a.workers})
}
