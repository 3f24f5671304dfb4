package kernel

import (
	"context"
	"slices"

	"github.com/oath/oath/journal"
)

// Log streams the journal, and verifies the whole of it on the way. It calls
// visit on each entry under one of names, or on every entry if there are none.
func (k *Kernel) Log(ctx context.Context, names []string, visit func(*journal.Record) error) (*journal.Report, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	r, err := snap.Journal()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	report := &journal.Report{}
	for record, err := range journal.Records(ctx, r) {
		if err != nil {
			return nil, err
		}
		report.Add(record)
		if record.Entry != nil && (len(names) == 0 || slices.Contains(names, record.Entry.Name)) {
			if err := visit(record); err != nil {
				return nil, err
			}
		}
	}
	return report, nil
}
