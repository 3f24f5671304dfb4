package admit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// A name is not all that a binding changes. A datatype's constructors can hide another
// type's, or a function (SPEC §1.4); a word can hide the hash that it spells, or a
// shorthand; and the latest put of an object says how it prints. Each is taken only from a definition that
// the submitter could have bound.

// A loss is a word that a binding takes from another definition.
type loss struct {
	word, loser string
	// harmless is set where the word will mean the same for now.
	harmless bool
}

func (a *Attempt) checkCapture() error {
	return a.Tx.checkCapture(a.Name, a.ID, a.written.Naming(a.Name).Ctors)
}

// Captures reports whether r would be blocked for what its words take from others.
func (tx *Tx) Captures(r *Request) (bool, error) {
	err := tx.checkCapture(r.Name, r.ID, r.Naming.Ctors)
	if errors.As(err, new(*refusal)) {
		return true, nil
	}
	return false, err
}

func (tx *Tx) checkCapture(name string, id o1.ID, ctors []string) error {
	losses, err := tx.losses(name, id, ctors)
	if err != nil {
		return err
	}
	allowed := map[string]bool{}
	for _, l := range losses {
		if tx.batch.Foreign && !l.harmless {
			return Blocked("import: %s would take the name %s from %s", name, l.word, l.loser)
		}
		if !allowed[l.loser] {
			allowed[l.loser], err = tx.batch.mayBind(tx, l.loser)
		}
		if err != nil {
			return err
		} else if !allowed[l.loser] {
			return Blocked("%s would take the name %s from the owner of %s; choose another", name, l.word, l.loser)
		}
	}
	return nil
}

// losses returns what others lose if name is bound to id, with the given constructors.
func (tx *Tx) losses(name string, id o1.ID, ctors []string) (losses []loss, _ error) {
	for _, word := range append([]string{name}, ctors...) {
		if tx.isShorthand(word) {
			// The source of any name in the store may have used it.
			names, err := tx.batch.Snapshot.Names()
			if err != nil {
				return nil, err
			}
			for _, user := range names {
				losses = append(losses, loss{word: word, loser: user})
			}
		}
		if t, ok := target.SpeltOut(tx.batch.Snapshot, word); ok && t.Hash != id {
			losses = append(losses, loss{word: word, loser: t.Name})
		}
	}
	finder := &o1.CtorFinder{Env: tx}
	for i, ctor := range ctors {
		holder, err := tx.holders.find(finder, ctor)
		switch {
		case errors.Is(err, o1.ErrNotFound):
			if bound, _ := tx.Resolve(ctor); ctor != name && !bound.IsZero() && !isData(tx, bound) {
				losses = append(losses, loss{word: ctor, loser: ctor})
			}
		case err != nil:
			return nil, err
		case name < holder.name:
			losses = append(losses, loss{word: ctor, loser: holder.name, harmless: holder.data == id && holder.index == i})
		}
		// A prefix may be reserved for functions that are still to come.
		if strings.Contains(ctor, "/") {
			losses = append(losses, loss{word: ctor, loser: ctor, harmless: true})
		}
	}
	return losses, nil
}

// isShorthand reports whether word still has the meaning that package shorthand gives it.
func (tx *Tx) isShorthand(word string) bool {
	if !shorthand.IsWord(word) {
		return false
	}
	_, asName := tx.Resolve(word)
	_, _, asCtor := o1.FindCtor(tx, word)
	return asName != nil && asCtor != nil
}

func isData(defs o1.Defs, id o1.ID) bool {
	_, err := o1.LookupData(defs, id)
	return err == nil
}

// writable returns the metadata to write if the name is bound. An object that is in
// use under another's name, or that an import brings again, only gains an alias.
func (a *Attempt) writable() (*o1.Meta, error) {
	stored, err := a.Tx.Meta(a.ID)
	if err != nil {
		return a.Meta, nil // it is new, since it could be merged
	}
	if !a.Tx.batch.Foreign {
		if stored.Name == a.Name {
			return a.Meta, nil
		}
		if may, err := a.Tx.batch.mayBind(a.Tx, stored.Name); may || err != nil {
			return a.Meta, err
		}
	}
	if used, err := inUse(a.Tx, stored.Name, a.ID); !used {
		return a.Meta, err
	}
	meta := stored.Clone()
	if !a.Tx.batch.Foreign || !slices.Contains(meta.AllNames(), a.Name) {
		meta.AddAlias(a.Name, a.Naming)
	}
	if meta.Guarantee.Level != a.Meta.Guarantee.Level {
		examine.RecordTests(meta, a.Tests) // a level that the tests refute is nobody's to keep
	}
	return meta, nil
}

// inUse reports whether id ever had its name, or anything refers to it. An object that
// was only refused a name has no claim on how it prints.
func inUse(from store.Reader, name string, id o1.ID) (bool, error) {
	standing, err := history.Of(from, name)
	if standing.Bound == id || slices.ContainsFunc(standing.Entries, func(e journal.Entry) bool { return e.Binds() && e.Hash == id.String() }) {
		return true, nil
	}
	users, usersErr := from.Dependents(id)
	return len(users) > 0, cmp.Or(err, usersErr)
}
