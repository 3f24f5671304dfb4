// Package transparency treats a store's journal as a transparency log: it signs
// checkpoints of it, has witnesses cosign them, and proves what they contain.
package transparency

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	"io"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/checkpoint"
	"github.com/oath/oath/journal/store"
)

// A CheckpointRequest says how to sign the journal as it stands.
type CheckpointRequest struct {
	Key crypto.Signer
	// Origin names the journal. The default is that of Since, or else one made
	// from the first entry.
	Origin string
	// Since is the last checkpoint, if it is at hand. A journal that does not
	// extend it is not signed.
	Since *checkpoint.Checkpoint
	// Witnesses are asked to cosign, and Quorum of them must. Zero means all.
	Witnesses []checkpoint.Witness
	Quorum    int
}

// A SignedCheckpoint is what came of a [CheckpointRequest].
type SignedCheckpoint struct {
	Origin string `json:"origin"`
	Size   int64  `json:"size"`
	Root   string `json:"root"`
	// VerifierKey is what a witness's operator needs in order to know the journal.
	VerifierKey string `json:"verifier_key"`
	Note        string `json:"checkpoint"`
	// Refusals are those of witnesses that the quorum could do without.
	Refusals []string `json:"refusals,omitempty"`
}

// Checkpoint signs the journal, which must verify, and has the checkpoint
// cosigned. It writes nothing: a checkpoint is only of use outside the store.
func Checkpoint(ctx context.Context, snap *store.Snapshot, req CheckpointRequest) (*SignedCheckpoint, error) {
	if req.Quorum < 0 || req.Quorum > len(req.Witnesses) {
		return nil, fmt.Errorf("a quorum of %d cannot be met by %d witnesses", req.Quorum, len(req.Witnesses))
	}
	tree, err := verifiedTree(ctx, snap)
	if err != nil {
		return nil, err
	}
	origin, oldSize := tree.Origin(), int64(0)
	if req.Since != nil {
		if err := tree.Extends(req.Since); err != nil {
			return nil, fmt.Errorf("nothing was signed: %w", err)
		}
		origin, oldSize = req.Since.Origin(), req.Since.Size()
	}
	c, err := tree.Sign(cmp.Or(req.Origin, origin), req.Key)
	if err != nil {
		return nil, err
	}
	signed := &SignedCheckpoint{Origin: c.Origin(), Size: c.Size(), Root: c.Root()}
	pubkey, _ := envelope.Principal(req.Key) // Sign has vetted both
	signed.VerifierKey, _ = checkpoint.VerifierKey(c.Origin(), pubkey)

	var refusals []error
	for _, w := range req.Witnesses {
		cosigned, err := w.Cosign(ctx, tree, c, oldSize)
		// No quorum outvotes a witness that has seen another history.
		if errors.As(err, new(*checkpoint.MismatchError)) {
			return nil, err
		} else if err != nil {
			refusals, signed.Refusals = append(refusals, err), append(signed.Refusals, err.Error())
		} else {
			c = cosigned
		}
	}
	if len(req.Witnesses)-len(refusals) < cmp.Or(req.Quorum, len(req.Witnesses)) {
		return nil, fmt.Errorf("%w\na witness must first be told of the journal, whose verifier key is %s", errors.Join(refusals...), signed.VerifierKey)
	}
	signed.Note = c.String()
	return signed, nil
}

func verifiedTree(ctx context.Context, snap *store.Snapshot) (*checkpoint.Tree, error) {
	verdict, err := overJournal(ctx, snap, journal.VerifyJournal)
	if err != nil {
		return nil, err
	}
	if len(verdict.Findings) > 0 {
		return nil, fmt.Errorf("nothing was signed, because the journal does not verify: %w", verdict.Findings[0])
	}
	return overJournal(ctx, snap, checkpoint.ReadTree)
}

// CheckCheckpoint returns a [*checkpoint.MismatchError] unless the journal
// extends c. Who signed c is for a [checkpoint.Trust] to check.
func CheckCheckpoint(ctx context.Context, snap *store.Snapshot, c *checkpoint.Checkpoint) error {
	_, err := overJournal(ctx, snap, func(ctx context.Context, r io.Reader) (any, error) { return nil, c.CheckJournal(ctx, r) })
	return err
}

// ProveInclusion proves that entry seq is in c, which the journal must extend.
func ProveInclusion(ctx context.Context, snap *store.Snapshot, c *checkpoint.Checkpoint, seq int64) (*checkpoint.Inclusion, error) {
	return overJournal(ctx, snap, func(ctx context.Context, r io.Reader) (*checkpoint.Inclusion, error) {
		return checkpoint.ProveInclusion(ctx, r, c, seq)
	})
}

// ProveConsistency proves that c extends old. The journal must extend both.
func ProveConsistency(ctx context.Context, snap *store.Snapshot, old, c *checkpoint.Checkpoint) (*checkpoint.Consistency, error) {
	tree, err := overJournal(ctx, snap, checkpoint.ReadTree)
	if err != nil {
		return nil, err
	}
	proof, err := tree.ProveConsistency(old.Size(), c)
	if err != nil {
		return nil, err
	}
	return proof, proof.Verify(old)
}

func overJournal[T any](ctx context.Context, snap *store.Snapshot, read func(context.Context, io.Reader) (T, error)) (none T, _ error) {
	r, err := snap.Journal()
	if err != nil {
		return none, err
	}
	defer r.Close()
	return read(ctx, r)
}
