package evidence

import (
	"github.com/oath/oath/analysis"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// Argued reports whether a function ends by the proofs of termination on record, its own
// or its callees', though SPEC §6.1 does not see it. It replays nothing, so it is for display.
func Argued(snap *store.Snapshot, id o1.ID) bool { return arguments{snap, map[o1.ID]bool{}}.has(id) }

type arguments struct {
	*store.Snapshot
	found map[o1.ID]bool
}

func (a arguments) has(id o1.ID) bool {
	argued, ok := a.found[id]
	if !ok {
		argued = a.argued(id)
		a.found[id] = argued
	}
	return argued
}

func (a arguments) argued(id o1.ID) bool {
	if meta, err := a.Snapshot.Meta(id); err != nil || meta.Termination != o1.Unknown {
		return false
	}
	if ev, err := Read(a.Snapshot, id); err == nil && ev.Termination != nil {
		return true
	}
	f, err := o1.LookupFunc(a, id)
	if err != nil {
		return false
	}
	totality, err := analysis.Termination(a, f, nil)
	return err == nil && totality.Verdict.Total()
}

// Meta is for the analysis, to which an argued function is total.
func (a arguments) Meta(id o1.ID) (*o1.Meta, error) {
	if a.has(id) {
		return &o1.Meta{Termination: o1.Measure}, nil
	}
	return a.Snapshot.Meta(id)
}
