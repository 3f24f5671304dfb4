// Package licensing gathers from the journal the terms asserted for a definition and
// for all that it depends on, and evaluates them with package license (SPEC §12).
package licensing

import (
	"cmp"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1"
)

// A Licensing is what a model derives from the terms asserted for a definition
// and for all that it depends on (SPEC §12).
type Licensing struct {
	Name string `json:"name"`
	license.Evaluation
	// Members are those of the evaluation, with where each came from. The
	// definition itself is first.
	Members []Member `json:"members"`
}

// A Member is one artifact's assertion and its provenance, which is no
// part of the evaluation's identity.
type Member struct {
	Name string `json:"name"`
	license.Member
	Position  int64  `json:"journal_position,omitempty"`
	Publisher string `json:"publisher,omitempty"` // the key that signed the assertion
	// Legacy is set if that key signed a format that had no licence line.
	Legacy bool `json:"legacy,omitempty"`
}

// Evaluate evaluates each selected definition under a model.
func Evaluate(snap *store.Snapshot, sel target.Selection, model *license.Model) ([]Licensing, error) {
	asserted := map[o1.ID]Member{} // of dependencies, which selections often share
	return target.Each(snap, sel, func(snap *store.Snapshot, t target.Target) (Licensing, error) {
		members, err := closureTerms(snap, t, asserted)
		if err != nil {
			return Licensing{}, err
		}
		c := license.Composition{Policy: license.PolicyComposition, Subject: t.Hash.String()}
		for _, m := range members {
			c.Inputs = append(c.Inputs, m.Input)
		}
		ev, err := license.Evaluate(model, c)
		if err != nil {
			return Licensing{}, err
		}
		for i := range members {
			members[i].Member = ev.Members[i]
		}
		return Licensing{Name: t.Name, Evaluation: *ev, Members: members}, nil
	})
}

// closureTerms returns the assertion of t, and then those of its dependencies by name.
func closureTerms(snap *store.Snapshot, t target.Target, asserted map[o1.ID]Member) ([]Member, error) {
	cone, err := o1.Cone(snap, t.Hash)
	if err != nil {
		return nil, err
	}
	subject, err := termsOf(snap, t.Hash, t.Name)
	if err != nil {
		return nil, err
	}
	members := []Member{subject}
	for _, id := range cone[:len(cone)-1] {
		if _, known := asserted[id]; !known {
			m, err := termsOf(snap, id, "")
			if err != nil {
				return nil, err
			}
			asserted[id] = m
		}
		members = append(members, asserted[id])
	}
	slices.SortStableFunc(members[1:], func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
	return members, nil
}

// termsOf returns what was last asserted for an artifact under one of its names.
// An unsigned put asserts nothing, so it takes no terms away.
//
// The name is the one asked for, if the artifact has had it. Otherwise it is the
// one that was first signed for, so that nobody can relicense another's work by
// publishing the same bytes under a name of their own.
func termsOf(snap *store.Snapshot, id o1.ID, asked string) (Member, error) {
	entries, err := bindingsOf(snap, id, asked)
	if err != nil {
		return Member{}, err
	}
	m := Member{Name: o1.Label(snap, id)}
	m.Artifact = id.String()
	if signed := slices.DeleteFunc(slices.Clone(entries), func(e journal.Entry) bool { return e.Publication() == nil }); len(signed) > 0 {
		entries = signed
	}
	for _, e := range slices.Backward(entries) {
		if e.Name != entries[0].Name {
			continue
		}
		m.Name, m.Position, m.Publication = e.Name, e.Seq, e.Digest()
		if p := e.Publication(); p != nil {
			m.License, m.Publisher, m.Legacy = p.License, p.Author, p.Legacy
		}
		break
	}
	return m, nil
}

// bindingsOf returns the entries that bound id, in the journal's order: those of
// the name asked for, or if there is no such name, those of all its names.
func bindingsOf(snap *store.Snapshot, id o1.ID, asked string) ([]journal.Entry, error) {
	meta, err := snap.Meta(id)
	if err != nil {
		return nil, err
	}
	names := meta.AllNames()
	if slices.Contains(names, asked) {
		names = []string{asked}
	}
	var entries []journal.Entry
	for _, name := range names {
		history, err := snap.History(name)
		if err != nil {
			return nil, err
		}
		// A licence comes with a publication, whether or not the name moved
		// (LICENSE-ASSERTED-BY-PUBLICATION).
		for _, e := range history {
			if e.Binds() && e.Hash == id.String() {
				entries = append(entries, e)
			}
		}
	}
	slices.SortFunc(entries, func(a, b journal.Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	return entries, nil
}
