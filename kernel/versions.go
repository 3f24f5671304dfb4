package kernel

import (
	"fmt"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// earlierVersions returns what t's name was bound to before, by the journal:
// each hash once, the most recent first.
func earlierVersions(snap *store.Snapshot, t Target) ([]o1.ID, error) {
	history, err := snap.History(t.Name)
	if err != nil {
		return nil, err
	}
	var versions []o1.ID
	seen := o1.RefSet{t.Hash: true}
	for _, e := range slices.Backward(history) {
		// A store that was migrated to O1 has hashes of the older encoding too.
		if id, err := o1.ParseID(e.Hash); err == nil && e.Binds() && !seen[id] {
			seen[id] = true
			versions = append(versions, id)
		}
	}
	return versions, nil
}

// previousVersion returns what t's name was bound to before its last move.
func previousVersion(snap *store.Snapshot, t Target) (o1.ID, error) {
	versions, err := earlierVersions(snap, t)
	if err != nil {
		return o1.ID{}, err
	}
	if len(versions) == 0 {
		return o1.ID{}, fmt.Errorf("%s has no earlier version", t.Name)
	}
	return versions[0], nil
}

// boundTargets is [Selection.Resolve] for work on names, which a superseded
// definition no longer has.
func boundTargets(snap *store.Snapshot, sel Selection) ([]Target, error) {
	targets, err := sel.Resolve(snap)
	for _, t := range targets {
		if stillBound(snap, t.Name, t.Hash) != nil {
			return nil, fmt.Errorf("%s is superseded; give a name that is bound", t.Name)
		}
	}
	return targets, err
}
