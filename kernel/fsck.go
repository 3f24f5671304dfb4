package kernel

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/policy"
	"github.com/oath/oath/o1"
)

// Fsck checks the files of the store in dir against each other, and writes
// nothing. It is no method, because it must work on a store that [Open]
// refuses. Whether recorded verdicts are true is a matter for an audit.
func Fsck(ctx context.Context, dir string) (*store.Report, error) {
	report, err := store.Check(ctx, dir, store.Judge{Evidence: checkEvidence})
	if err == nil {
		checkGate(dir, report)
	}
	return report, err
}

// Repair is [Fsck] that also rebuilds what can be derived, and keeps a copy of
// what it replaces. A function whose metadata is rebuilt is tested and analysed
// again, but not proved or scored.
func Repair(ctx context.Context, dir string, opts Options) (*store.Report, error) {
	verdicts := func(ctx context.Context, id o1.ID, m *o1.Meta) error {
		k, err := Open(dir, opts)
		if err != nil {
			return err
		}
		return k.rederive(ctx, id, m)
	}
	report, err := store.Repair(ctx, dir, store.Judge{Evidence: checkEvidence, Verdicts: verdicts})
	if err == nil {
		checkGate(dir, report)
	}
	return report, err
}

// checkGate adds to a report the faults of the policy and of the proof queue.
// Both hold what somebody wants, which nothing derives.
func checkGate(dir string, report *store.Report) {
	path := filepath.Join(dir, policyFile)
	if _, err := policy.Load(path); err != nil {
		report.Problems = append(report.Problems, &store.Problem{
			Path: path, Text: strings.TrimPrefix(err.Error(), path+": "), Advice: "edit the file; until then nothing can be put",
		})
	}
	k, err := Open(dir, Options{})
	if err != nil {
		return // for damage that is in the report
	}
	snap, err := k.Snapshot()
	if err == nil {
		_, err = readQueue(snap)
	}
	if err != nil {
		report.Problems = append(report.Problems, &store.Problem{Path: filepath.Join(dir, queueDir), Text: err.Error()})
	}
}

// checkEvidence says why the evidence on id cannot be about that definition.
func checkEvidence(from store.Reader, id o1.ID) error {
	ev, err := ReadEvidence(from, id)
	if err != nil {
		return err
	}
	f, err := o1.LookupFunc(from, id)
	if err != nil {
		return err
	}
	for _, i := range slices.Sorted(maps.Keys(ev.Props)) {
		if i < 0 || i >= len(f.Props) {
			return fmt.Errorf("it speaks of property %d, and there are %d", i, len(f.Props))
		}
		if p := ev.Props[i]; p != nil && p.Counterexample != nil {
			if got, want := len(p.Counterexample.Inputs), len(f.Props[i].Binders); got != 0 && got != want {
				return fmt.Errorf("its counterexample to property %d has %d inputs for %d binders", i, got, want)
			}
		}
	}
	return nil
}

// rederive records in m the verdicts that a put of the function id would reach.
func (k *Kernel) rederive(ctx context.Context, id o1.ID, m *o1.Meta) error {
	d, err := k.newDraft()
	if err != nil {
		return err
	}
	f, err := o1.LookupFunc(d.env, id)
	if err != nil {
		return err
	}
	tests, err := d.test(ctx, id, m.Naming(m.Name))
	if err != nil {
		return err
	}
	recordTests(m, tests)
	totality, err := d.termination(ctx, f)
	if err != nil {
		return err
	}
	m.Termination = totality.Verdict
	capabilities, err := analysis.Confinement(d.env, f)
	for _, capability := range capabilities {
		m.Confinement = append(m.Confinement, capability.Verdict)
	}
	return err
}

// Dir returns the store's folder, for [Fsck] and the other checks that open it
// themselves.
func (k *Kernel) Dir() string { return k.store.Dir() }
