package replay

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
)

// load finds the cone breadth first, so that paths are the shortest, and puts
// its whole members into the empty store.
func (r *run) load() error {
	var queue []*Member
	reach := func(t kernel.Target, via *Member, asLemma bool) *Member {
		if r.members[t.Hash] == nil {
			r.members[t.Hash] = &Member{Target: t, Via: via, AsLemma: asLemma, layer: unplaced}
			queue = append(queue, r.members[t.Hash])
		}
		return r.members[t.Hash]
	}
	for _, t := range r.Targets {
		reach(t, nil, false).Named = len(r.Names) > 0
	}
	for i := 0; i < len(queue); i++ {
		m := queue[i]
		r.readRecord(m)
		for _, id := range r.readObject(m) {
			m.deps = append(m.deps, reach(r.target(id), m, false))
		}
		for _, lemma := range r.lemmasOf(m) {
			reach(r.target(lemma.Def), m, true)
		}
	}
	for _, m := range queue {
		r.place(m)
	}
	return r.bindNames()
}

func (r *run) target(id o1.ID) kernel.Target {
	return kernel.Target{Name: o1.Label(r.snap, id), Hash: id}
}

// readRecord reads what the store claims of m. Having no record claims nothing.
func (r *run) readRecord(m *Member) {
	var err error
	m.Record, err = r.snap.Meta(m.Hash)
	if err != nil {
		m.Record = &o1.Meta{Guarantee: o1.Guarantee{Level: o1.Asserted}}
		if !errors.Is(err, o1.ErrNotFound) {
			r.unreadable(m, "meta/"+m.Hash.String()+".json", err)
		}
	}
	m.Evidence, err = kernel.ReadEvidence(r.snap, m.Hash)
	if err != nil {
		m.Evidence = &kernel.Evidence{}
		r.unreadable(m, "evidence/"+m.Hash.String()+".json", err)
	}
}

// readObject reads m through the store's checks of hash, encoding and gate, and
// returns its dependencies.
func (r *run) readObject(m *Member) []o1.ID {
	def, err := r.snap.Def(m.Hash)
	if err == nil {
		m.Def = def
		return o1.Deps(def)
	}
	// The gate reads the objects that m mentions, so the damage may be in one of those.
	if damage, ok := errors.AsType[*store.DamageError](err); ok {
		if id, err := o1.ParseID(strings.TrimSuffix(filepath.Base(damage.Path), ".bin")); err == nil && id != m.Hash {
			return []o1.ID{id}
		}
	}
	r.unreadable(m, "objects/"+m.Hash.String()+".bin", err)
	return nil
}

// unreadable notes that a file of m could not be used.
func (r *run) unreadable(m *Member, file string, err error) {
	if doubt := r.doubt(err); doubt.Reason == Limit || errors.Is(err, store.ErrStale) {
		m.Doubt = doubt
		return
	}
	if damage, ok := errors.AsType[*store.DamageError](err); ok {
		err = damage.Err
	} else if errors.Is(err, o1.ErrNotFound) {
		err = errors.New("the file is missing")
	}
	m.Damage = append(m.Damage, Damage{file, err})
}

// lemmasOf returns the stored properties that the proofs of m use: those that a
// certificate lists or, for a proof that must be found anew, the hints that are live.
func (r *run) lemmasOf(m *Member) (lemmas []o1.PropRef) {
	f, ok := m.Def.(*o1.Func)
	if !ok {
		return nil
	}
	for i := range f.Props {
		p := &Prop{Owner: m, Index: i}
		stored := p.Stored()
		if p.RecordedProven() {
			lemmas = append(lemmas, where(stored.Lemmas(), r.exists)...)
		}
		if stored.Certificate == nil && stored.Extended == nil && (r.Profile >= Proven || p.RecordedProven()) {
			lemmas = append(lemmas, where(m.Record.Hints[i], r.claimed)...)
		}
	}
	return lemmas
}

// exists reports whether the store has, or has lost, the definition of a property.
func (r *run) exists(ref o1.PropRef) bool {
	_, err := r.snap.Def(ref.Def)
	return !errors.Is(err, o1.ErrNotFound)
}

// claimed reports whether the store records a proof of a property.
func (r *run) claimed(ref o1.PropRef) bool {
	owner := &Member{Target: kernel.Target{Hash: ref.Def}}
	r.readRecord(owner)
	return (&Prop{Owner: owner, Index: ref.Prop}).RecordedProven()
}

// RecordedProven reports whether the store records a proof of p, of either tier.
func (p *Prop) RecordedProven() bool {
	stored := p.Stored()
	return slices.Contains(p.Owner.Record.ProvenProps, p.Index) || stored.Extended != nil && !stored.Rejected
}

const unplaced = -1

// place lists m after its dependencies and, if they are all whole, stores it
// with its names and hints and no verdict.
func (r *run) place(m *Member) {
	if m.layer != unplaced {
		return
	}
	m.layer = 0
	for _, dep := range m.deps {
		r.place(dep)
		m.layer = max(m.layer, dep.layer+1)
	}
	if slices.ContainsFunc(m.deps, func(dep *Member) bool { return dep.Def == nil }) {
		m.Def = nil
	} else if m.Def == nil && len(m.deps) > 0 {
		m.Doubt = &Doubt{Aborted, "an object that it mentions changed while it was being read"}
	}
	r.Members = append(r.Members, m)
	if m.Def == nil {
		return
	}
	meta := &o1.Meta{Aliases: m.Record.Clone().Aliases, Hints: m.Record.Hints, Guarantee: o1.Guarantee{Level: o1.Asserted}}
	meta.Rename(m.Record.Name, m.Record.Naming(m.Record.Name))
	r.spec.SetDef(m.Hash, m.Def)
	r.spec.SetMeta(m.Hash, meta)
	m.Func, _ = m.Def.(*o1.Func)
	if m.Func == nil {
		return
	}
	names := o1.Meta{PropNames: m.Record.Naming(m.Name).Props}
	for i := range m.Func.Props {
		m.Props = append(m.Props, &Prop{Owner: m, Index: i, Name: names.PropName(i)})
	}
	for len(r.layers) <= m.layer {
		r.layers = append(r.layers, nil)
	}
	r.layers[m.layer] = append(r.layers[m.layer], m)
}

// bindNames binds the names of the members as the store does. A certificate of
// format 1 does not have those that its scripts were made with.
func (r *run) bindNames() error {
	names, err := r.snap.Names()
	for _, name := range names {
		id, err := r.snap.Resolve(name)
		if err != nil {
			return err
		}
		if r.members[id] != nil {
			r.spec.Bind(name, id)
		}
	}
	return err
}
