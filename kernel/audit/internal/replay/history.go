package replay

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

// readJournal verifies the whole journal, since its chain is one, and folds the
// history of the members' names. An audit of the whole store follows every name,
// so that one cannot be hidden by dropping it from names.json.
func (r *run) readJournal(ctx context.Context) error {
	bindings := map[string]*Binding{}
	names, _ := r.spec.Names() // a Memory over nothing has no lookup to fail
	for _, name := range names {
		id, _ := r.spec.Resolve(name)
		bindings[name] = &Binding{Name: name, Hash: id, Member: r.members[id], Journaled: []o1.ID{{}}}
	}
	lines, err := r.snap.Journal()
	if err != nil {
		return err
	}
	defer lines.Close()

	report := new(journal.Report)
	for record, err := range journal.Records(ctx, lines) {
		if err != nil {
			return err
		}
		report.Add(record)
		e := record.Entry
		if e == nil || !e.Binds() && !mayBind(e) {
			continue
		}
		if bindings[e.Name] == nil && len(r.Names) == 0 {
			name := strings.Clone(e.Name)
			bindings[name] = &Binding{Name: name, Journaled: []o1.ID{{}}}
		}
		r.fold(record, bindings[e.Name])
	}
	r.Journal = report
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		r.Bindings = append(r.Bindings, bindings[name])
	}
	return nil
}

// fold takes in an entry that binds its name, or may have. b is nil for a name
// that is not followed.
func (r *run) fold(record *journal.Record, b *Binding) {
	e := record.Entry
	id, err := o1.ParseID(e.Hash)
	if err != nil {
		return
	}
	m := r.members[id]
	signed := m != nil && record.Statement != nil && len(record.Findings) == 0 && e.Publication() != nil
	if signed {
		m.Signed = true
	}
	if b == nil {
		return
	}
	if !mayBind(e) {
		b.Journaled, b.Signed = nil, b.Signed && id == b.Hash
	}
	if !slices.Contains(b.Journaled, id) {
		b.Journaled = append(b.Journaled, id)
	}
	b.Signed = b.Signed || signed && id == b.Hash
}

// mayBind reports whether e leaves open where its name is. Another kernel's proof
// worker and its migration move names without recording a transition, and its
// import is journaled alike whether or not it does.
func mayBind(e *journal.Entry) bool {
	return e.Transition == "" && (e.Kind == journal.KindPut && e.Status == journal.Accepted ||
		e.Status == "migrated" || e.Binds() && strings.HasPrefix(e.Context, "import:"))
}
