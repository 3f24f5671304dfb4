package history

import (
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// An Outdated is a bound definition that uses a superseded one directly.
type Outdated struct {
	target.Target
	Uses    target.Target `json:"uses"`    // under the name that it last had
	Current o1.ID         `json:"current"` // what that name is bound to now
}

// OutdatedUses returns the superseded versions that t uses directly. The standard
// library has none: a user who takes one of its names makes no new version for it.
func OutdatedUses(snap *store.Snapshot, t target.Target) (uses []Outdated, _ error) {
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
			versions, err := EarlierVersions(snap, target.Target{Name: name, Hash: current})
			if err != nil {
				return nil, err
			}
			if slices.Contains(versions, dep) {
				uses = append(uses, Outdated{Target: t, Uses: target.Target{Name: name, Hash: dep}, Current: current})
			}
		}
	}
	if uses != nil && stddef.Has(t.Name, t.Hash) {
		return nil, nil
	}
	return uses, nil
}
