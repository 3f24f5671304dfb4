// Package history reads the journal: where a name stands, what it was bound to
// before, what still uses those versions, and what can be established about an entry.
package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A Standing is where one name is, and how it got there.
type Standing struct {
	Bound   o1.ID // zero if it is not
	Entries []journal.Entry
}

// Of returns the standing of a name, which need not be bound.
func Of(from store.Reader, name string) (Standing, error) {
	bound, err := from.Resolve(name)
	if err != nil && !errors.Is(err, o1.ErrNotFound) {
		return Standing{}, err
	}
	entries, err := from.History(name)
	return Standing{Bound: bound, Entries: entries}, err
}

// Head returns the parent and revision that the name's next publication cites.
//
// Another kernel may have left a name bound that its journal never moved, or the
// reverse. No envelope can describe that (ENV-PARENT-CONSISTENT), so there the
// journal decides, as it will for whoever verifies the entry.
func (s Standing) Head() envelope.Head {
	derived := journal.Fold(s.Entries)
	head := envelope.Head{Parent: cmp.Or(derived.Hash, envelope.None), ParentRev: envelope.Rev(derived.Rev)}
	if derived.Rev > 0 && !s.Bound.IsZero() {
		head.Parent = s.Bound.String()
	}
	return head
}

// EarlierVersions returns what t's name was bound to before, by the journal:
// each hash once, the most recent first.
func EarlierVersions(snap *store.Snapshot, t target.Target) ([]o1.ID, error) {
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

// PreviousVersion returns what t's name was bound to before its last move.
func PreviousVersion(snap *store.Snapshot, t target.Target) (o1.ID, error) {
	versions, err := EarlierVersions(snap, t)
	if err != nil {
		return o1.ID{}, err
	}
	if len(versions) == 0 {
		return o1.ID{}, fmt.Errorf("%s has no earlier version", t.Name)
	}
	return versions[0], nil
}
