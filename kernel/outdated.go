package kernel

import (
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// An Outdated is a bound definition that uses a superseded one directly.
type Outdated struct {
	Target
	Uses    Target `json:"uses"`    // under the name that it last had
	Current o1.ID  `json:"current"` // what that name is bound to now
}

// Outdated finds the selected definitions' uses of superseded versions.
func (k *Kernel) Outdated(sel Selection) ([]Outdated, error) {
	found, err := each(k, sel, outdatedUses)
	return append([]Outdated{}, slices.Concat(found...)...), err
}

func outdatedUses(snap *store.Snapshot, t Target) (uses []Outdated, _ error) {
	def, err := snap.Def(t.Hash)
	if err != nil {
		return nil, err
	}
	for _, dep := range o1.Deps(def) {
		meta, err := snap.Meta(dep)
		if err != nil {
			return nil, err
		}
		// A definition that has several names is outdated under any that left it.
		for _, name := range meta.AllNames() {
			current, err := snap.Resolve(name)
			if err != nil || current == dep {
				continue
			}
			versions, err := earlierVersions(snap, Target{Name: name, Hash: current})
			if err != nil {
				return nil, err
			}
			if slices.Contains(versions, dep) {
				uses = append(uses, Outdated{Target: t, Uses: Target{Name: name, Hash: dep}, Current: current})
			}
		}
	}
	return uses, nil
}
