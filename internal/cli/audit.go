package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/render"
	"github.com/oath/oath/kernel"
)

func init() { register(groupCheck, (*app).auditVerb) }

func (a *app) auditVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit --entry DIGEST | --position N",
		Short:   "Verify the journal, and show who signed what in one entry",
		Example: "  oath audit --position 7",
		Args:    exactly(0),
	}
	digest := cmd.Flags().String("entry", "", "show the journal entry with this `digest`, or a prefix of it")
	position := cmd.Flags().Int64("position", 0, "show the `N`th journal entry")
	cmd.MarkFlagsMutuallyExclusive("entry", "position")
	cmd.MarkFlagsOneRequired("entry", "position")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) error {
		return a.auditEntry(cmd.Context(), k, *digest, *position)
	})
	return a.withJSON(cmd)
}

// auditEntry shows the entry with a digest, or else the one at a position.
func (a *app) auditEntry(ctx context.Context, k *kernel.Kernel, digest string, position int64) (err error) {
	var audit *kernel.EntryAudit
	if digest != "" {
		audit, err = k.AuditEntry(ctx, digest)
	} else {
		audit, err = k.AuditPosition(ctx, position)
	}
	if err != nil {
		return err
	}
	err = report(a, audit, render.EntryAudit)
	a.failOnFindings(audit.Journal)
	return err
}
