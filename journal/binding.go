package journal

import "strings"

// A Binding is the state of one name, derived from its history (SPEC §8.6.2).
// The zero value is a name that was never published.
type Binding struct {
	Hash string // what the name is bound to
	Rev  int64  // how many entries have moved it
}

// Transition derives what e, the name's next entry, does to the name.
//
// It never believes e's own name_transition, which the store wrote and no author
// signed (ENV-VERIFY-DERIVED-TRANSITION). Nor can it go by prev, which older
// kernels left out when the hash stayed the same.
func (b Binding) Transition(e *Entry) Transition {
	switch {
	case !e.Binds():
		return None
	case e.Hash == b.Hash:
		return Unchanged
	}
	return Applied
}

// Apply moves b past e, the name's next entry, and returns what e did.
func (b *Binding) Apply(e *Entry) Transition {
	t := b.Transition(e)
	if t == Applied {
		b.Hash = strings.Clone(e.Hash) // so that b does not keep e's whole line alive
		b.Rev++
	}
	return t
}

// Binds reports whether e leaves its name bound to its hash, be that a move or
// a no-op.
//
// SPEC §8.5 has the proof worker bind with kind put, which §8.6.2's fold leaves
// out. Such an entry counts when it carries name_transition; older workers wrote
// none, and the revisions that their journals' authors signed did not count them.
func (e *Entry) Binds() bool {
	publishes := e.Kind == KindData || e.Kind == KindFunc || e.Kind == "" || e.Kind == KindPut && e.Transition != ""
	return publishes && (e.Status == Accepted || e.Status == Falsified) && e.Hash != ""
}

// ForeignImport reports whether e is an import by a kernel that states no
// transition. Such a kernel writes "accepted" even where it left the name alone.
func (e *Entry) ForeignImport() bool {
	return e.Transition == "" && strings.HasPrefix(e.Context, "import:")
}

// Fold returns the state that one name's entries, in journal order, leave it in.
func Fold(history []Entry) Binding {
	var b Binding
	for i := range history {
		b.Apply(&history[i])
	}
	return b
}
