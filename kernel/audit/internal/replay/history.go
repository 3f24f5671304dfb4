package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
	"github.com/oath/oath/o1"
)

// readJournal verifies the whole journal, since its chain is one, and folds the
// history of every name. It keeps those that names.json or the journal has in the
// cone. An audit of the whole store keeps them all, so that one cannot be hidden by
// dropping it from names.json.
func (r *run) readJournal(ctx context.Context) error {
	bindings := map[string]*Binding{}
	binding := func(name string) *Binding {
		if bindings[name] == nil {
			b := &Binding{Name: strings.Clone(name), Journaled: []o1.ID{{}}}
			b.Hash, _ = r.snap.Resolve(name) // it fails only for a name that is not bound
			bindings[b.Name] = b
		}
		return bindings[name]
	}
	names, _ := r.spec.Names() // a Memory over nothing has no lookup to fail
	for _, name := range names {
		binding(name)
	}
	lines, err := r.snap.Journal()
	if err != nil {
		return err
	}
	defer lines.Close()

	report, monitor := new(journal.Report), authority.NewMonitor()
	for record, err := range journal.Records(ctx, lines) {
		if err != nil {
			return err
		}
		monitor.Check(record)
		report.Add(record)
		if e := record.Entry; e != nil && (e.Binds() || mayBind(e)) {
			r.fold(record, binding(e.Name))
		}
	}
	r.Journal = report
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		b := bindings[name]
		if b.Member = cmp.Or(r.members[b.Hash], r.members[b.Last()]); b.Member != nil || len(r.Names) == 0 {
			r.Bindings = append(r.Bindings, b)
		}
	}
	return nil
}

// fold takes in an entry that binds the name b, or may have.
func (r *run) fold(record *journal.Record, b *Binding) {
	e := record.Entry
	id, err := o1.ParseID(e.Hash)
	if err != nil {
		return
	}
	m := r.members[id]
	signed := m != nil && record.Statement != nil && len(record.Findings)+len(record.Warnings) == 0 && e.Publication() != nil
	if signed {
		m.Signed = true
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
	unrecorded := e.Kind == journal.KindPut && e.Status == journal.Accepted || e.Status == "migrated"
	return unrecorded && e.Transition == "" || e.Binds() && e.ForeignImport()
}
