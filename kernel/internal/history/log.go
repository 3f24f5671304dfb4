package history

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// Log streams the journal, and verifies the whole of it on the way. It calls
// visit on each entry under one of names, or on every entry if there are none.
// An entry that the reservations of its time did not allow gets a warning.
func Log(ctx context.Context, snap *store.Snapshot, names []string, visit func(*journal.Record) error) (*journal.Report, error) {
	r, err := snap.Journal()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	report, monitor := &journal.Report{}, authority.NewMonitor()
	for record, err := range journal.Records(ctx, r) {
		if err != nil {
			return nil, err
		}
		monitor.Check(record)
		report.Add(record)
		if record.Entry != nil && (len(names) == 0 || slices.Contains(names, record.Entry.Name)) {
			if err := visit(record); err != nil {
				return nil, err
			}
		}
	}
	return report, nil
}

// NamesLost reports whether the first name that the journal bound is gone. Names
// are never deleted, so names.json has then been removed, and since a store without
// one is empty, nothing else would show it short of fsck.
func NamesLost(ctx context.Context, snap *store.Snapshot) (bool, error) {
	r, err := snap.Journal()
	if err != nil {
		return false, err
	}
	defer r.Close()
	for record, err := range journal.Records(ctx, r) {
		if err != nil {
			return false, err
		}
		if e := record.Entry; record.Transition == journal.Applied && !e.ForeignImport() {
			_, err := snap.Resolve(e.Name)
			return errors.Is(err, o1.ErrNotFound), nil
		}
	}
	return false, nil
}
