package licensing

import (
	"cmp"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A reader finds in the journal whose terms count for an artifact.
type reader struct {
	snap     *store.Snapshot
	rules    ownership.Rules  // with no policy, which is no part of the journal
	asserted map[o1.ID]Member // of dependencies, which selections often share
}

// closure returns the assertion of t, and then those of its dependencies by name.
func (r *reader) closure(t target.Target) ([]Member, error) {
	cone, err := o1.Cone(r.snap, t.Hash)
	if err != nil {
		return nil, err
	}
	subject, err := r.terms(t.Hash, t.Name)
	if err != nil {
		return nil, err
	}
	members := []Member{subject}
	for _, id := range cone[:len(cone)-1] {
		if _, known := r.asserted[id]; !known {
			m, err := r.terms(id, "")
			if err != nil {
				return nil, err
			}
			r.asserted[id] = m
		}
		members = append(members, r.asserted[id])
	}
	slices.SortStableFunc(members[1:], func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
	return members, nil
}

// terms returns what its publisher last asserted for an artifact under one name. An
// unsigned put asserts nothing, so it takes no terms away.
func (r *reader) terms(id o1.ID, asked string) (Member, error) {
	m := Member{Name: o1.Label(r.snap, id)}
	m.Artifact = id.String()
	entries, err := r.bindings(id, asked)
	if err != nil || len(entries) == 0 {
		return m, err
	}
	last := &entries[len(entries)-1]
	if first := authority.FirstSigned(entries); first != nil {
		control, err := r.rules.Control(r.snap, first.Name, entries)
		if err != nil {
			return m, err
		}
		// The keys of one namespace speak for each other. No other key speaks for the first.
		for _, e := range slices.Backward(entries) {
			if p := e.Publication(); p != nil && (p.Author == first.AuthorPubkey || control.Claims(first)) {
				last, m.License, m.Publisher, m.Legacy = &e, p.License, p.Author, p.Legacy
				break
			}
		}
	}
	m.Name, m.Position, m.Publication = last.Name, last.Seq, last.Digest()
	return m, nil
}

// bindings returns the entries that bound one name to id. That is the name asked for,
// if the artifact has had it. Otherwise it is the first that it ever had, so that nobody
// can relicense another's work by publishing the same bytes under a name of their own.
func (r *reader) bindings(id o1.ID, asked string) (earliest []journal.Entry, _ error) {
	meta, err := r.snap.Meta(id)
	if err != nil {
		return nil, err
	}
	names := meta.AllNames()
	if slices.Contains(names, asked) {
		names = []string{asked}
	}
	for _, name := range names {
		entries, err := r.snap.History(name)
		if err != nil {
			return nil, err
		}
		// A licence comes with a publication, whether or not the name moved
		// (LICENSE-ASSERTED-BY-PUBLICATION).
		entries = slices.DeleteFunc(entries, func(e journal.Entry) bool { return !(e.Binds() && e.Hash == id.String()) })
		if len(entries) > 0 && (earliest == nil || entries[0].Seq < earliest[0].Seq) {
			earliest = entries
		}
	}
	return earliest, nil
}
