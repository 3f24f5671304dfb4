package admit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// Constructors of one shape can change places and leave their datatype's hash as it
// was. A stored definition refers to them by place, so it would silently come to mean
// the other one. That is allowed only if no name is left on such a definition.

// ErrLeftBehind ends the commit of a batch in which constructors changed places, and
// that did not put all of their users again. See [Batch.MayReorder].
var ErrLeftBehind = errors.New("constructors changed places, and some of their users were not put again")

// reorderedFile has, for each datatype whose constructors have changed places, the
// position of the entry at which they last did.
const reorderedFile = "reordered.json"

// order follows the constructors that change places in one update.
type order struct {
	seen, stored map[o1.ID]int64 // reorderedFile in the batch's snapshot, and under the lock
	added        map[o1.ID]int64
	reordering
}

// A reordering is what constructors that changed places have left to do.
type reordering struct {
	stale o1.RefSet       // the definitions that were written for the old order
	owed  map[string]bool // the names that are still bound to one
}

func readOrder(snap *store.Snapshot, tx *store.Tx) (*order, error) {
	o := &order{added: map[o1.ID]int64{}, reordering: reordering{o1.RefSet{}, map[string]bool{}}}
	return o, cmp.Or(readReordered(snap, &o.seen), readReordered(tx, &o.stored))
}

func readReordered(from store.Reader, into *map[o1.ID]int64) error {
	raw, err := from.ReadFile(reorderedFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return fmt.Errorf("%s is damaged: %w; restore it, or remove it", reorderedFile, err)
	}
	return nil
}

// finish records what has changed places, unless a name is left behind.
func (o *order) finish(tx *store.Tx) error {
	if len(o.owed) > 0 {
		return ErrLeftBehind
	} else if len(o.added) == 0 {
		return nil
	}
	all := map[o1.ID]int64{}
	maps.Copy(all, o.stored)
	maps.Copy(all, o.added)
	raw, err := json.Marshal(all)
	tx.WriteFile(reorderedFile, raw)
	return err
}

// noteBinding takes in a name that has just been bound.
func (o *order) noteBinding(a *Attempt, position int64) {
	if len(o.stale) > 0 && slices.ContainsFunc(o1.Deps(a.Def), func(id o1.ID) bool { return o.stale[id] }) {
		o.stale[a.ID], o.owed[a.Name] = true, true
	} else {
		delete(o.stale, a.ID)
		delete(o.owed, a.Name)
	}
	if a.reordering != nil {
		o.added[a.ID] = position
		maps.Copy(o.stale, a.reordering.stale)
		maps.Copy(o.owed, a.reordering.owed)
	}
}

// checkOrder refuses a vocabulary that gives a known constructor a new place.
func (a *Attempt) checkOrder() error {
	ctors := a.written.Naming(a.Name).Ctors
	stored, err := a.Tx.Meta(a.ID)
	if err != nil || len(ctors) == 0 || a.Bound == a.ID && slices.Equal(stored.Naming(a.Name).Ctors, ctors) {
		return nil
	}
	var ctor string
	for _, name := range stored.AllNames() {
		moved, ok := Moved(stored.Naming(name).Ctors, ctors)
		if !ok {
			continue
		}
		if name != a.Name && target.IsBound(a.Tx, name, a.ID) || name != a.Name && name == a.written.Name {
			return Blocked("%s has the shape of %s, and so its hash, but %s in another place; use the order of %[2]s", a.Name, name, moved)
		}
		ctor = moved
		if naming, ok := a.written.Aliases[name]; ok {
			naming.Ctors = ctors // or a revert would bring the old order back
			a.written.AddAlias(name, naming)
		}
	}
	if ctor == "" {
		return nil
	}
	a.reordering, err = usersOfCtors(a.Tx, a.ID)
	if err != nil || len(a.reordering.owed) == 0 || a.Tx.batch.MayReorder {
		return err
	}
	return Blocked("%s keeps its hash with %s in another place, so stored definitions would silently mean another constructor; keep the order, or put these again after it in the same put: %.300s",
		a.Name, ctor, strings.Join(slices.Sorted(maps.Keys(a.reordering.owed)), ", "))
}

// checkNotStale refuses a definition that was written before constructors which it uses
// changed places: an earlier version, one that has waited for a proof, or one that
// another writer has overtaken.
func (a *Attempt) checkNotStale() error {
	written := int64(math.MaxInt64)
	for _, e := range a.Entries {
		if a.Source == nil && !a.Current && e.Hash == a.ID.String() && (e.Binds() || e.Status == journal.Pending) {
			written = e.Seq
		}
	}
	for data, position := range a.Tx.order.stored {
		overtaken := position != a.Tx.order.seen[data]
		if !overtaken && position < written {
			continue
		}
		stale, err := reachesCtors(a.Tx, a.ID, data)
		switch {
		case err != nil:
			return err
		case stale && overtaken:
			return fmt.Errorf("%s: %w", o1.Label(a.Tx, data), ErrConflict)
		case stale:
			return Blocked("the constructors of %s have changed places since this version of %s was written; put its source again", o1.Label(a.Tx, data), a.Name)
		}
	}
	return nil
}

// CheckRecord says what is wrong with the store's record of constructors that changed places.
func CheckRecord(from store.Reader) error { return readReordered(from, new(map[o1.ID]int64)) }
