package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal/checkpoint"
	"github.com/oath/oath/kernel"
)

// trustFlags gives a verb the flags that say who must have signed a checkpoint.
func trustFlags(cmd *cobra.Command) *checkpoint.Trust {
	trust, flags := new(checkpoint.Trust), cmd.Flags()
	flags.StringVar(&trust.Signer, "signer", "", "demand the signature of this `key`: hex, a .pub file or a verifier key")
	flags.StringArrayVar(&trust.Witnesses, "witness-key", nil, "demand the cosignature of this verifier `key`; may be repeated")
	flags.IntVar(&trust.Quorum, "quorum", 0, "how many of the witnesses are enough (default all)")
	return trust
}

// resolveSigner reads --signer, unless it is a verifier key. An empty one, as
// from a variable that is not set, must not pass for no demand.
func resolveSigner(cmd *cobra.Command, trust *checkpoint.Trust) (err error) {
	isVerifierKey := strings.Count(trust.Signer, "+") >= 2 && !strings.HasPrefix(trust.Signer, "ssh-") && !strings.HasSuffix(trust.Signer, ".pub")
	if cmd.Flags().Changed("signer") && !isVerifierKey {
		if trust.Signer, err = keys.Public(trust.Signer); err != nil {
			return fmt.Errorf("--signer: %w", err)
		}
	}
	return nil
}

func (a *app) verifyProofVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify FILE",
		Short: "Check a checkpoint or a proof, with no store",
		Example: `  oath checkpoint verify entry.tlog-proof --signer ci.pub
  oath checkpoint verify week.proof --since monday.checkpoint --signer ci.pub`,
		Args: exactly(1),
	}
	trust := trustFlags(cmd)
	since := cmd.Flags().String("since", "", "the `file` of the older checkpoint, for a consistency proof")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var old *checkpoint.Checkpoint
		if cmd.Flags().Changed("since") {
			if old, err = a.readCheckpoint(*since); err != nil {
				return err
			}
		}
		note, err := a.readNote(args[0])
		if err := errors.Join(err, resolveSigner(cmd, trust)); err != nil {
			return err
		}
		shown, err := trust.Verify(note, old)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		a.warnIfUnsigned(trust)
		return report(a, shown, render.Verified)
	}
	return a.withJSON(cmd)
}

func (a *app) warnIfUnsigned(trust *checkpoint.Trust) {
	if trust.Signer == "" {
		a.advise("note: with no --signer, anyone could have made this checkpoint\n")
	}
}

// checkpointFlags gives the log verb --checkpoint, and returns its check.
func (a *app) checkpointFlags(cmd *cobra.Command) func(context.Context, *kernel.Kernel) error {
	path := cmd.Flags().String("checkpoint", "", "demand that the journal extends the checkpoint in this `file`")
	trust := trustFlags(cmd)
	return func(ctx context.Context, k *kernel.Kernel) error {
		if given := cmd.Flags().Changed; !given("checkpoint") {
			if given("signer") || given("witness-key") || given("quorum") {
				return errors.New("--signer, --witness-key and --quorum are about a --checkpoint, and none is given")
			}
			return nil
		}
		c, err := a.readCheckpoint(*path)
		if err := errors.Join(err, resolveSigner(cmd, trust)); err != nil {
			return err
		}
		if _, err := trust.Check(c); err != nil {
			return fmt.Errorf("%s: %w", *path, err)
		}
		if err := k.CheckCheckpoint(ctx, c); err != nil {
			return fmt.Errorf("the journal does not extend %s: %w", *path, err)
		}
		a.advise(fmt.Sprintf("the journal extends the checkpoint of %d entries\n", c.Size()))
		a.warnIfUnsigned(trust)
		return nil
	}
}
