package history

import (
	"slices"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// Datatypes of one shape are one object, which prints in the words of its latest put. A
// put by another owner, or an import, is not allowed to become that. Its words are used
// all the same where the reader has asked about something of its own.

// Vocabulary returns snap as it reads to one who wrote words, for printing the given
// definitions. An error costs only the choice of words.
func Vocabulary(snap *store.Snapshot, words []string, ids []o1.ID) o1.Env {
	env := o1.NewMemory(snap)
	for _, id := range ids {
		meta, err := snap.Meta(id)
		if err != nil || len(meta.CtorNames) == 0 || len(meta.Aliases) == 0 {
			continue
		}
		if alias := meant(snap, id, meta, words); alias != "" {
			meta = meta.Clone()
			meta.Rename(alias, meta.Naming(alias))
			env.SetMeta(id, meta)
		}
	}
	return env
}

// meant returns an alias that was kept from being a datatype's latest put, if one of words
// is its constructor or a definition of the same origin.
func meant(snap *store.Snapshot, id o1.ID, meta *o1.Meta, words []string) string {
	written, origins := map[string]bool{}, map[origin]bool{}
	for _, word := range words {
		if !written[word] && !slices.Contains(meta.CtorNames, word) {
			written[word] = true
			if from, seq := lastBinding(snap, word); seq > 0 {
				origins[from] = true
			}
		}
	}
	latest, latestSeq := lastBinding(snap, meta.Name)
	if origins[latest] {
		clear(origins)
	}
	for _, alias := range meta.AllNames()[1:] {
		from, seq := lastBinding(snap, alias)
		mentioned := slices.ContainsFunc(meta.Naming(alias).Ctors, func(ctor string) bool { return written[ctor] })
		if seq > latestSeq && (mentioned || origins[from]) && target.IsBound(snap, alias, id) {
			return alias
		}
	}
	return ""
}

// An origin is who bound a name, and from which bundle if any.
type origin struct{ author, bundle string }

// lastBinding returns the position 0 if the journal shows none.
func lastBinding(snap *store.Snapshot, name string) (from origin, seq int64) {
	entries, _ := snap.History(name)
	for _, e := range slices.Backward(entries) {
		if !e.Binds() {
			continue
		}
		if strings.HasPrefix(e.Context, "import:") {
			from.bundle = e.Context
		}
		from.author = e.Author
		return from, e.Seq
	}
	return from, 0
}

// VocabularyOf is [Vocabulary] for all that one definition rests on.
func VocabularyOf(snap *store.Snapshot, t target.Target) o1.Env {
	cone, _ := o1.Cone(snap, t.Hash)
	return Vocabulary(snap, []string{t.Name}, cone)
}
