package proving

import (
	"cmp"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// Stored returns a certificate for each proven property of a stored definition, and any
// for its termination.
func Stored(snap *store.Snapshot, ledger *theorem.Ledger, id o1.ID) (all []*theorem.Certificate, _ error) {
	meta, err := snap.Meta(id)
	if err != nil {
		return nil, err
	}
	ev, err := evidence.Read(snap, id)
	if err != nil {
		return nil, err
	}
	for i := range meta.PropNames {
		if p := ev.Prop(i); !p.Rejected && p.Verdict(meta, meta.Name, i).Proven() {
			certificates, _ := p.Certificates(snap, ledger, o1.PropRef{Def: id, Prop: i}) // one that is lost is searched for again
			all = append(all, certificates...)
		}
	}
	if ev.Termination != nil {
		all = append(all, ev.Termination)
	}
	return all, nil
}

// A Folder is certificates that cite each other, as a project keeps them. Its Ledger
// must know their claims, and need have no theorem.
type Folder struct {
	Defs    o1.Defs
	Ledger  *theorem.Ledger
	ByClaim map[theorem.Key][]*theorem.Certificate
}

// Standalone returns the certificates of a function's properties and termination, each made
// to replay wherever the function is. It is [theorem.Theorem.Standalone] with no solver,
// and also carries a property of any function that this one does not reach.
func (f Folder) Standalone(id o1.ID) (all []*theorem.Certificate) {
	def, err := o1.LookupFunc(f.Defs, id)
	if err != nil {
		return nil
	}
	cone := &lazyCone{defs: f.Defs, found: o1.RefSet{id: true}, next: []o1.ID{id}}
	for i := range def.Props {
		key, _ := f.Ledger.Key(f.Defs, o1.PropRef{Def: id, Prop: i}) // with no key it has no certificate
		for _, c := range f.ByClaim[key] {
			all = append(all, f.enclose(c, cone))
		}
	}
	key, _ := f.Ledger.TerminationKey(f.Defs, id)
	for _, c := range f.ByClaim[key] {
		all = append(all, f.enclose(c, cone))
	}
	return all
}

func (f Folder) enclose(c *theorem.Certificate, cone *lazyCone) *theorem.Certificate {
	var carried []*theorem.Certificate
	known, seen := []o1.ID{cmp.Or(c.Terminates, o1.ID(c.Claim))}, map[theorem.Key]bool{c.Claim: true}
	var carry func(user *theorem.Certificate)
	carry = func(user *theorem.Certificate) {
		for _, key := range user.Needs() {
			inCone := func(ref o1.PropRef) bool { return cone.has(ref.Def) }
			if seen[key] || f.ByClaim[key] == nil || slices.ContainsFunc(f.Ledger.Props(key), inCone) {
				continue
			}
			seen[key] = true
			lemma := *f.ByClaim[key][0]
			carry(&lemma)
			subject := cmp.Or(lemma.Terminates, o1.ID(key))
			stated, err := f.Ledger.Claims().Encode([]o1.ID{subject}, known)
			if err != nil {
				continue // nothing states it any more, and the replay will say so
			}
			carried = append(carried, lemma.With...)
			// A store keeps inside a certificate only those lemmas that are guided.
			lemma.Defs, lemma.With, lemma.Guided = slices.Concat(stated, lemma.Defs), nil, true
			carried, known = append(carried, &lemma), append(known, subject)
		}
	}
	carry(c)
	whole := *c
	whole.With = slices.Concat(carried, c.With)
	return &whole
}

// A lazyCone is what a function reaches, nearest first, and only as far as is asked.
type lazyCone struct {
	defs  o1.Defs
	found o1.RefSet
	next  []o1.ID
}

func (c *lazyCone) has(id o1.ID) bool {
	for ; !c.found[id] && len(c.next) > 0; c.next = c.next[1:] {
		def, _ := c.defs.Def(c.next[0]) // the function has a key, so all of them are there
		for _, dep := range o1.Deps(def) {
			if !c.found[dep] {
				c.found[dep], c.next = true, append(c.next, dep)
			}
		}
	}
	return c.found[id]
}
