package proving

import (
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// terminations returns the certificates, offered and then stored, by which the roots and
// what they use might end where SPEC §6.1 does not see it. None has been checked, so
// what cannot be read is as good as none.
func (a *archive) terminations(offered map[theorem.Key][]*theorem.Certificate, roots ...o1.ID) (all []*theorem.Certificate) {
	seen := o1.RefSet{}
	var visit func(ids ...o1.ID)
	visit = func(ids ...o1.ID) {
		for _, id := range ids {
			if seen[id] {
				continue
			}
			seen[id] = true
			if f := unargued(a.env, id); f != nil {
				visit(o1.Deps(f)...)
				all = append(all, a.terminationsOf(offered, id)...)
			}
		}
	}
	for _, id := range roots {
		if def, err := a.env.Def(id); err == nil {
			visit(append(o1.Deps(def), id)...) // its properties may call what its body does not
		}
	}
	return all
}

// unargued returns the function id, unless it is recorded as total.
func unargued(env o1.Env, id o1.ID) *o1.Func {
	if meta, err := env.Meta(id); err == nil && meta.Termination.Total() {
		return nil
	}
	f, _ := o1.LookupFunc(env, id)
	return f
}

// terminationsOf also tells the ledger of the properties that they may cite.
func (a *archive) terminationsOf(offered map[theorem.Key][]*theorem.Certificate, id o1.ID) (all []*theorem.Certificate) {
	key, err := a.ledger.TerminationKey(a.env, id)
	if err != nil {
		return nil
	}
	all = append(all, offered[key]...)
	if ev, err := evidence.Read(a.snap, id); err == nil && ev.Termination != nil && ev.Termination.Claim == key {
		all = append(all, ev.Termination)
	}
	if all != nil && a.ledger.Lookup(key) == nil {
		cone, _ := o1.Cone(a.env, id) // with none, the replay misses its lemmas
		for _, member := range cone {
			f, err := o1.LookupFunc(a.env, member)
			for i := 0; err == nil && i < len(f.Props); i++ {
				a.ledger.Key(a.env, o1.PropRef{Def: member, Prop: i})
			}
		}
	}
	return all
}

// keepTermination records t, which may be nil, as the proof that the function id ends.
func keepTermination(tx *store.Tx, id o1.ID, t *theorem.Theorem) error {
	if t == nil {
		return nil
	}
	return evidence.Change(tx, id, func(ev *evidence.Evidence) { ev.Termination = t.Standalone() })
}
