package kernel

import (
	"context"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/checkpoint"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/transparency"
)

type (
	// An EntryAudit is one journal Entry, and what can be established about it.
	EntryAudit = history.EntryAudit
	// A CheckpointRequest has the Key that signs the journal as it stands, the
	// checkpoint Since which it must only have grown, and the Witnesses to ask.
	CheckpointRequest = transparency.CheckpointRequest
	// A SignedCheckpoint has the Note that came of a [CheckpointRequest].
	SignedCheckpoint = transparency.SignedCheckpoint
)

// Log streams the journal, and verifies the whole of it on the way. It calls
// visit on each entry under one of names, or on every entry if there are none.
// An entry that the reservations of its time did not allow gets a warning.
func (k *Kernel) Log(ctx context.Context, names []string, visit func(*journal.Record) error) (*journal.Report, error) {
	return view(k, func(snap *store.Snapshot) (*journal.Report, error) { return history.Log(ctx, snap, names, visit) })
}

// NamesLost reports whether names.json has been removed. A store without one is
// empty, so nothing else would show it short of [Fsck].
func (k *Kernel) NamesLost(ctx context.Context) (bool, error) {
	return view(k, func(snap *store.Snapshot) (bool, error) { return history.NamesLost(ctx, snap) })
}

// AuditEntry verifies the journal and returns the entry with the given digest
// (SPEC §8.2.2), of which a prefix that fits only one will do.
func (k *Kernel) AuditEntry(ctx context.Context, digest string) (*EntryAudit, error) {
	return view(k, func(snap *store.Snapshot) (*EntryAudit, error) { return history.AuditEntry(ctx, snap, digest) })
}

// AuditPosition verifies the journal and returns its entry on the given line.
func (k *Kernel) AuditPosition(ctx context.Context, position int64) (*EntryAudit, error) {
	return view(k, func(snap *store.Snapshot) (*EntryAudit, error) { return history.AuditPosition(ctx, snap, position) })
}

// Checkpoint signs the journal, which must verify, and has the checkpoint
// cosigned. It writes nothing: a checkpoint is only of use outside the store.
func (k *Kernel) Checkpoint(ctx context.Context, req CheckpointRequest) (*SignedCheckpoint, error) {
	return view(k, func(snap *store.Snapshot) (*SignedCheckpoint, error) { return transparency.Checkpoint(ctx, snap, req) })
}

// CheckCheckpoint returns a [*checkpoint.MismatchError] unless the journal
// extends c. Who signed c is for a [checkpoint.Trust] to check.
func (k *Kernel) CheckCheckpoint(ctx context.Context, c *checkpoint.Checkpoint) error {
	snap, err := k.Snapshot()
	if err != nil {
		return err
	}
	return transparency.CheckCheckpoint(ctx, snap, c)
}

// ProveInclusion proves that entry seq is in c, which the journal must extend.
func (k *Kernel) ProveInclusion(ctx context.Context, c *checkpoint.Checkpoint, seq int64) (*checkpoint.Inclusion, error) {
	return view(k, func(snap *store.Snapshot) (*checkpoint.Inclusion, error) {
		return transparency.ProveInclusion(ctx, snap, c, seq)
	})
}

// ProveConsistency proves that c extends old. The journal must extend both.
func (k *Kernel) ProveConsistency(ctx context.Context, old, c *checkpoint.Checkpoint) (*checkpoint.Consistency, error) {
	return view(k, func(snap *store.Snapshot) (*checkpoint.Consistency, error) {
		return transparency.ProveConsistency(ctx, snap, old, c)
	})
}
