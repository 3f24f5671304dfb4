// Package fsck checks and repairs a store's folder. Package store knows its own files;
// this one adds what evidence, the policy and the proof queue must hold, and how lost
// verdicts are reached again.
package fsck

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/gate"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/kernel/policy"
	"github.com/oath/oath/o1"
)

// Check holds the files of the store in dir against each other.
func Check(ctx context.Context, dir string) (*store.Report, error) {
	report, err := store.Check(ctx, dir, store.Judge{Evidence: evidence.Check})
	if err == nil {
		checkGate(dir, report)
	}
	return report, err
}

// Repair is [Check] that also rebuilds what can be derived.
func Repair(ctx context.Context, dir string, config examine.Config) (*store.Report, error) {
	verdicts := func(ctx context.Context, id o1.ID, m *o1.Meta) error {
		snap, err := snapshot(dir)
		if err != nil {
			return err
		}
		return examine.New(snap, config).Rederive(ctx, id, m)
	}
	report, err := store.Repair(ctx, dir, store.Judge{Evidence: evidence.Check, Verdicts: verdicts})
	if err == nil {
		checkGate(dir, report)
	}
	return report, err
}

// checkGate adds to a report the faults of the policy, the proof queue and the record
// of reordered constructors. They hold what somebody wants, which nothing derives.
func checkGate(dir string, report *store.Report) {
	path := filepath.Join(dir, ownership.PolicyFile)
	if _, err := policy.Load(path); err != nil {
		report.Problems = append(report.Problems, &store.Problem{
			Path: path, Text: strings.TrimPrefix(err.Error(), path+": "), Advice: "edit the file; until then nothing can be put",
		})
	}
	snap, err := snapshot(dir)
	if err != nil {
		return // for damage that is in the report
	}
	if err := admit.CheckRecord(snap); err != nil {
		report.Problems = append(report.Problems, &store.Problem{Path: dir, Text: err.Error()})
	}
	if err := gate.CheckQueue(snap); err != nil {
		report.Problems = append(report.Problems, &store.Problem{Path: filepath.Join(dir, gate.QueueDir), Text: err.Error()})
	}
}

func snapshot(dir string) (*store.Snapshot, error) {
	s, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	return s.Snapshot()
}
