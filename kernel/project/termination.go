package project

import (
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// A terminations is the functions that a proof file or a bundle says to end. Whether a
// proof holds "only where evaluation returns" depends on them, and its certificate
// does not say so.
type terminations struct {
	defs o1.Defs
	// stated has the claim about each, and own those that a proof file makes.
	stated map[o1.ID]theorem.Key
	own    o1.RefSet
	below  map[o1.ID]reach
}

// A reach identifies the stated terminations among all that a definition uses.
type reach struct {
	digest string // empty if there are none
	own    bool   // whether one of them is a proof file's
}

// readTerminations also gives names to those of deps/, as claims that the project has.
func (r *run) readTerminations() {
	t := terminations{defs: r.Real, stated: map[o1.ID]theorem.Key{}, own: o1.RefSet{}, below: map[o1.ID]reach{}}
	for _, d := range r.bundledFunctions() {
		if key, err := r.ledger.TerminationKey(r.Real, d.ID); err == nil && r.bundledCerts[key] != nil {
			t.stated[d.ID], r.names[key] = key, append(r.names[key], d.Name)
		}
	}
	for _, id := range r.guide.Terminating() {
		t.stated[id], _ = r.ledger.TerminationKey(r.Real, id) // the guide reports an error
		t.own[id] = true
	}
	r.terminations = t
}

func (t terminations) reach(id o1.ID) reach {
	found, ok := t.below[id]
	if ok || len(t.stated) == 0 {
		return found
	}
	var parts []string
	if key, ok := t.stated[id]; ok {
		parts, found.own = append(parts, key.String()), t.own[id]
	}
	def, _ := t.defs.Def(id) // only sound definitions are asked about
	for _, dep := range o1.Deps(def) {
		if r := t.reach(dep); r.digest != "" {
			parts, found.own = append(parts, r.digest), found.own || r.own
		}
	}
	if parts != nil {
		slices.Sort(parts)
		found.digest = digestOf(fmt.Append(nil, parts))
	}
	t.below[id] = found
	return found
}

// bundledTerminations returns the certificates by which functions of deps/ end.
func (r *run) bundledTerminations() (all []*theorem.Certificate) {
	for _, d := range r.bundledFunctions() {
		if key, ok := r.terminations.stated[d.ID]; ok {
			all = append(all, r.bundledCerts[key]...)
		}
	}
	return all
}
