package describe

import (
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
)

// A Listing is source text for some definitions and all that they depend on.
// It puts to the same hashes in an empty store.
type Listing struct {
	Definitions []target.Target `json:"definitions"` // those that were selected
	Source      string          `json:"source"`
}

// Source returns source text for what sel selects. An object that no text
// gives is a [*source.UnspellableError].
func Source(snap *store.Snapshot, sel target.Selection) (*Listing, error) {
	targets, err := sel.Resolve(snap)
	if err != nil {
		return nil, err
	}
	var names []string
	var unbound []o1.ID
	for _, t := range targets {
		if target.IsBound(snap, t.Name, t.Hash) {
			names = append(names, t.Name)
		} else {
			unbound = append(unbound, t.Hash)
		}
	}
	var env o1.Env = snap
	if len(targets) == 1 {
		env = history.VocabularyOf(snap, targets[0])
	}
	text, err := source.Print(withBinders{env, binder.NewIndex(snap)}, names, unbound...)
	if err != nil {
		return nil, err
	}
	return &Listing{Definitions: append([]target.Target{}, targets...), Source: text}, nil
}

// Forms returns the source text of each of ids, with its author's names for binders.
func Forms(snap *store.Snapshot, ids ...o1.ID) (map[o1.ID]string, error) {
	return source.Forms(withBinders{snap, binder.NewIndex(snap)}, ids...)
}

// withBinders is an environment that is also a [source.BinderNamer].
type withBinders struct {
	o1.Env
	binders *binder.Index
}

func (s withBinders) BinderNames(ref o1.PropRef) []string { return s.binders.Of(ref) }
