package kernel

import (
	"context"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/fsck"
)

// Fsck checks the files of the store in dir against each other, and writes
// nothing. It is no method, because it must work on a store that [Open]
// refuses. Whether recorded verdicts are true is a matter for an audit.
func Fsck(ctx context.Context, dir string) (*store.Report, error) { return fsck.Check(ctx, dir) }

// Repair is [Fsck] that also rebuilds what can be derived, and keeps a copy of
// what it replaces. A function whose metadata is rebuilt is tested and analysed
// again, but not proved or scored.
func Repair(ctx context.Context, dir string, opts Options) (*store.Report, error) {
	return fsck.Repair(ctx, dir, opts.config())
}
