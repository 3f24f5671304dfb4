package kernel

import (
	"cmp"
	"errors"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// A standing is where one name is, and how it got there.
type standing struct {
	bound   o1.ID // zero if it is not
	history []journal.Entry
}

func standingOf(from store.Reader, name string) (s standing, err error) {
	if s.bound, err = from.Resolve(name); err != nil && !errors.Is(err, o1.ErrNotFound) {
		return s, err
	}
	s.history, err = from.History(name)
	return s, err
}

// head returns the parent and revision that the name's next publication cites.
//
// Another kernel may have left a name bound that its journal never moved, or the
// reverse. No envelope can describe that (ENV-PARENT-CONSISTENT), so there the
// journal decides, as it will for whoever verifies the entry.
func (s standing) head() envelope.Head {
	derived := journal.Fold(s.history)
	head := envelope.Head{Parent: cmp.Or(derived.Hash, envelope.None), ParentRev: envelope.Rev(derived.Rev)}
	if derived.Rev > 0 && !s.bound.IsZero() {
		head.Parent = s.bound.String()
	}
	return head
}

// Head returns the parent and revision that a publication of name must cite now
// (SPEC §8.6.2).
func (k *Kernel) Head(name string) (envelope.Head, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return envelope.Head{}, err
	}
	s, err := standingOf(snap, name)
	return s.head(), err
}
