package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/checkpoint"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
)

func init() { register(groupPublish, (*app).checkpointVerb) }

func (a *app) checkpointVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "checkpoint",
		Short: "Sign the journal as it stands, so that it cannot be cut short unnoticed",
		Long: `Checkpoint prints a signed note (C2SP tlog-checkpoint) of the journal's length and
Merkle root. Keep it outside the store, and check against it with log --checkpoint.`,
		Example: `  oath checkpoint --key ci.key > monday.checkpoint
  oath checkpoint --key ci.key --since monday.checkpoint --witness http://localhost:7380`,
		Args: exactly(0),
	}
	var req kernel.CheckpointRequest
	flags, key := cmd.Flags(), keyFlag(cmd)
	flags.StringVar(&req.Origin, "origin", "", "the journal's `name`, such as example.com/registry (default: made from its first entry)")
	since := flags.String("since", "", "sign only if the journal extends the checkpoint in this `file`")
	urls := flags.StringArray("witness", nil, "have the witness at this `URL` cosign; may be repeated")
	witnessKeys := flags.StringArray("witness-key", nil, "accept only cosignatures by this verifier `key`; may be repeated")
	flags.IntVar(&req.Quorum, "quorum", 0, "how many witnesses must cosign (default all)")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) (err error) {
		if req.Key, err = a.requiredKey(*key); err != nil {
			return err
		}
		if flags.Changed("since") {
			if req.Since, err = a.readCheckpoint(*since); err != nil {
				return err
			}
		}
		for _, url := range *urls {
			req.Witnesses = append(req.Witnesses, checkpoint.Witness{URL: url, Keys: *witnessKeys})
		}
		signed, err := k.Checkpoint(cmd.Context(), req)
		if err != nil {
			return err
		}
		for _, refusal := range signed.Refusals {
			a.warnf("%s", refusal)
		}
		return report(a, signed, func(s *kernel.SignedCheckpoint) string { return s.Note })
	})
	cmd.AddCommand(a.inclusionVerb(), a.consistencyVerb(), a.verifyProofVerb())
	return a.withJSON(cmd)
}

func (a *app) inclusionVerb() *cobra.Command {
	return &cobra.Command{
		Use:     "inclusion SEQ CHECKPOINT",
		Short:   "Print a proof that an entry is in a checkpoint",
		Example: "  oath checkpoint inclusion 7 monday.checkpoint > entry.tlog-proof",
		Args:    exactly(2),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			seq, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return fmt.Errorf("%q is not the number of an entry, as `oath log` shows it", args[0])
			}
			c, err := a.readCheckpoint(args[1])
			if err != nil {
				return err
			}
			proof, err := k.ProveInclusion(cmd.Context(), c, seq)
			if err != nil {
				return err
			}
			return a.print(proof.String())
		}),
	}
}

func (a *app) consistencyVerb() *cobra.Command {
	return &cobra.Command{
		Use:     "consistency OLD NEW",
		Short:   "Print a proof that one checkpoint extends another",
		Example: "  oath checkpoint consistency monday.checkpoint friday.checkpoint > week.proof",
		Args:    exactly(2),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			old, err := a.readCheckpoint(args[0])
			if err != nil {
				return err
			}
			c, err := a.readCheckpoint(args[1])
			if err != nil {
				return err
			}
			proof, err := k.ProveConsistency(cmd.Context(), old, c)
			if err != nil {
				return err
			}
			return a.print(proof.String())
		}),
	}
}

// maxNoteBytes leaves room for a proof that holds the longest journal line, in
// base64.
const maxNoteBytes = 2 * journal.MaxLineBytes

// readNote reads a checkpoint or a proof as an editor, a shell or a mail may
// have left it. Neither can hold a carriage return or end in an empty line, so
// to undo those is no guess.
func (a *app) readNote(path string) (string, error) {
	raw, err := a.readFile(path, maxNoteBytes+1)
	if err != nil {
		return "", err
	}
	if len(raw) > maxNoteBytes {
		return "", &o1.LimitError{What: path, Max: maxNoteBytes, Unit: "bytes"}
	}
	note, err := text.Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return strings.TrimSpace(strings.ReplaceAll(note, "\r\n", "\n")) + "\n", nil
}

func (a *app) readCheckpoint(path string) (*checkpoint.Checkpoint, error) {
	note, err := a.readNote(path)
	if err != nil {
		return nil, err
	}
	c, err := checkpoint.Parse(note)
	if err != nil {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return c, nil
}
