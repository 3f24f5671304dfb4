package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	register(groupPublish, (*app).publishVerb, (*app).reserveVerb, (*app).delegateVerb, (*app).revokeVerb, (*app).authorityVerb)
}

const licenseUsage = "the SPDX `expression` to assert in each signed statement"

func (a *app) publishVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish FILE...",
		Short: "Show, sign and submit a statement for each definition in source files",
		Long: `Publish shows the exact bytes that your key will sign, asks, and then submits the
definitions one by one. A statement cites where its name stood when it was shown,
and is rejected if the name has moved since. The exit codes are those of put.`,
		Example: "  oath publish --license MIT sort.oath\n  oath publish --key ~/.ssh/id_ed25519 --dry-run sort.oath",
		Args:    atLeast(1),
	}
	license := cmd.Flags().String("license", "", licenseUsage)
	return a.withSigning(cmd, func(ctx context.Context, s *signing, files []string) error {
		sources, err := a.sources(files)
		if err != nil {
			return err
		}
		plan, err := s.local.PlanPublication(ctx, s.registry, sources, s.pubkey, *license)
		if err != nil {
			return err
		}
		statements := make([]envelope.Statement, len(plan))
		for i, release := range plan {
			statements[i] = release.Statement
			a.advise(render.Warnings(release.Warnings))
		}
		if ok, err := a.confirm(ctx, s, statements...); !ok {
			return err
		}
		return a.reportPut(kernel.Publish(ctx, s.registry, s.key, plan))
	})
}

func (a *app) reserveVerb() *cobra.Command {
	return a.withSigning(&cobra.Command{
		Use:   "reserve PREFIX/*",
		Short: "Claim every name under a prefix for your key",
		Long: `Reserve is first come, first served, and for good: a prefix cannot be released or
transferred. Names that other keys have already published under it stay theirs.
Holding a prefix says nothing about who you are.`,
		Example: "  oath reserve 'alice/*' --key alice.key",
		Args:    exactly(1),
	}, func(ctx context.Context, s *signing, args []string) error {
		statement, err := kernel.PlanReservation(ctx, s.registry, envelope.Pattern(args[0]), s.pubkey)
		if err != nil {
			return err
		}
		return a.declare(ctx, s, statement)
	})
}

func (a *app) delegateVerb() *cobra.Command {
	return a.delegationVerb(envelope.Grant, "to", &cobra.Command{
		Use:     "delegate PREFIX/* --to KEY",
		Short:   "Let another key bind names under your prefix",
		Example: "  oath delegate 'alice/*' --to ci.pub --key alice.key",
	})
}

func (a *app) revokeVerb() *cobra.Command {
	return a.delegationVerb(envelope.Revoke, "from", &cobra.Command{
		Use:     "revoke PREFIX/* --from KEY",
		Short:   "Withdraw a delegation, and take back control of the names bound under it",
		Example: "  oath revoke 'alice/*' --from ci.pub --key alice.key",
	})
}

func (a *app) delegationVerb(op envelope.Op, flag string, cmd *cobra.Command) *cobra.Command {
	other := cmd.Flags().String(flag, "", "the other public `key`: 64 hex digits, an ssh-ed25519 line, or a .pub file")
	cmd.Args = exactly(1)
	return a.withSigning(cmd, func(ctx context.Context, s *signing, args []string) error {
		if *other == "" {
			return usageError(cmd)
		}
		subject, err := keys.Public(*other)
		if err != nil {
			return fmt.Errorf("--%s: %w", flag, err)
		}
		statement, err := kernel.PlanDelegation(ctx, s.registry, op, envelope.Pattern(args[0]), s.pubkey, subject)
		if err != nil {
			return err
		}
		return a.declare(ctx, s, statement)
	})
}

func (a *app) declare(ctx context.Context, s *signing, statement envelope.Statement) error {
	if ok, err := a.confirm(ctx, s, statement); !ok {
		return err
	}
	signed, err := envelope.Seal(s.key, statement)
	if err != nil {
		return err
	}
	declared, err := s.registry.Declare(ctx, signed)
	if err != nil {
		return err
	}
	return report(a, declared, func(d *kernel.Declaration) string { return render.Declaration(statement, d) })
}

func (a *app) authorityVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "authority PREFIX/* | NAME",
		Short:   "Show who holds a prefix, or who may bind a name",
		Example: "  oath authority 'alice/*'\n  oath authority alice/sort",
		Args:    exactly(1),
		RunE: a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, args []string) error {
			found, err := k.Authority(args[0])
			if err != nil {
				return err
			}
			return report(a, found, render.Authority)
		}),
	})
}
