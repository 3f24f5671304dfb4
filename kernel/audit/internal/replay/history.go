package replay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/envelope"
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

	report, monitor, state := new(journal.Report), authority.NewMonitor(), authority.Replay(nil)
	for record, err := range journal.Records(ctx, lines) {
		if err != nil {
			return err
		}
		monitor.Check(record)
		report.Add(record)
		e := record.Entry
		if e == nil {
			continue
		}
		if e.Binds() || mayBind(e) {
			b := binding(e.Name)
			r.fold(record, b, r.refusal(state, b, record))
		}
		state.Apply(e)
	}
	r.Journal = report
	for _, name := range slices.Sorted(maps.Keys(bindings)) {
		b := bindings[name]
		b.Member = cmp.Or(r.members[b.Hash], r.members[b.Last()])
		if b.Member != nil || len(r.Names) == 0 {
			r.Bindings = append(r.Bindings, b)
		}
	}
	return nil
}

// refusal says why an entry had no right to bind b at its place in the journal, or is "".
func (r *run) refusal(state *authority.State, b *Binding, record *journal.Record) string {
	// An entry signature will do, as some kernels make no statement for a local put.
	e := record.Entry
	key := e.Pubkey
	if p, ok := record.Statement.(*envelope.Publication); ok && p.Name == e.Name && p.Artifact == e.Hash {
		key = p.Author
	}
	why := r.Rules.Judge(state.Control(b.Name, b.founding), b.founding, key)
	if len(b.founding) == 0 || e.Publication() != nil && !slices.ContainsFunc(b.founding, published) {
		b.founding = append(b.founding, *e)
	}
	return why
}

func published(e journal.Entry) bool { return e.Status == journal.Accepted && e.Publication() != nil }

// fold takes in an entry that binds the name b, or may have. One that had no right
// to, for the reason given, explains nothing.
func (r *run) fold(record *journal.Record, b *Binding, refusal string) {
	e := record.Entry
	id, err := o1.ParseID(e.Hash)
	if err != nil || refusal != "" && mayBind(e) {
		return
	}
	switch {
	case refusal == "" && !mayBind(e):
		b.Breach = nil
	case refusal != "" && id != b.Last():
		b.Breach = &Breach{Line: record.Line, Why: refusal}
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
