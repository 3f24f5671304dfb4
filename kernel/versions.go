package kernel

import (
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// earlierVersions returns what t's name was bound to before, by the journal:
// each hash once, the most recent first.
func earlierVersions(snap *store.Snapshot, t Target) ([]o1.ID, error) {
	history, err := snap.History(t.Name)
	if err != nil {
		return nil, err
	}
	var versions []o1.ID
	seen := o1.RefSet{t.Hash: true}
	for _, e := range slices.Backward(history) {
		// A store that was migrated to O1 has hashes of the older encoding too.
		if id, err := o1.ParseID(e.Hash); err == nil && e.Binds() && !seen[id] {
			seen[id] = true
			versions = append(versions, id)
		}
	}
	return versions, nil
}

// previousVersion returns what t's name was bound to before its last move.
func previousVersion(snap *store.Snapshot, t Target) (o1.ID, error) {
	versions, err := earlierVersions(snap, t)
	if err != nil {
		return o1.ID{}, err
	}
	if len(versions) == 0 {
		return o1.ID{}, fmt.Errorf("%s has no earlier version", t.Name)
	}
	return versions[0], nil
}

// A RevertRequest asks for names to be given back to earlier versions.
type RevertRequest struct {
	Names []string
	// To is a hash prefix of one of the name's earlier versions. The default is
	// the version before the last move, so a second revert undoes the first.
	To string
	Submitter
}

// Revert binds each name to a version that it had before. That is a put like
// any other: tested, journaled, and subject to policy and authority.
func (k *Kernel) Revert(ctx context.Context, req RevertRequest) (*PutResult, error) {
	result := &PutResult{}
	d, err := k.newDraft()
	if err != nil {
		return result, err
	}
	targets, err := boundTargets(d.snap, Named(req.Names...))
	if err != nil {
		return result, err
	}
	moves := make([]move, len(targets))
	for i, t := range targets {
		id, err := revertTarget(d.snap, t, req.To)
		if err != nil {
			return result, err
		}
		def, meta, err := lookup(d.snap, id)
		if err != nil {
			return result, err
		}
		earlier := &syntax.Definition{Name: t.Name, Def: def, ID: id, Naming: meta.Naming(t.Name)}
		if moves[i], err = d.plan(ctx, earlier, t.Hash); err != nil {
			return result, err
		}
	}
	var reports []PutReport
	err = k.store.Update(ctx, func(tx *store.Tx) (err error) {
		reports, err = k.admitMoves(tx, moves, req.Submitter)
		return err
	})
	if err == nil {
		result.Reports = reports
		k.warnOfOldCallers(reports)
	}
	return result, err
}

func revertTarget(snap *store.Snapshot, t Target, to string) (o1.ID, error) {
	if to == "" {
		return previousVersion(snap, t)
	}
	wanted, err := resolve(snap, to)
	if err != nil {
		return o1.ID{}, err
	}
	versions, err := earlierVersions(snap, t)
	if err == nil && !slices.Contains(versions, wanted.Hash) {
		err = fmt.Errorf("#%s is not an earlier version of %s; `oath log %[2]s` lists them", wanted.Hash.Short(), t.Name)
	}
	return wanted.Hash, err
}

// boundTargets is [Selection.Resolve] for work on names, which a superseded
// definition no longer has.
func boundTargets(snap *store.Snapshot, sel Selection) ([]Target, error) {
	targets, err := sel.Resolve(snap)
	for _, t := range targets {
		if stillBound(snap, t.Name, t.Hash) != nil {
			return nil, fmt.Errorf("%s is superseded; give a name that is bound", t.Name)
		}
	}
	return targets, err
}

// An Outdated is a bound definition that uses a superseded one directly.
type Outdated struct {
	Target
	Uses    Target `json:"uses"`    // under the name that it last had
	Current o1.ID  `json:"current"` // what that name is bound to now
}

// Outdated finds the selected definitions' uses of superseded versions.
func (k *Kernel) Outdated(sel Selection) ([]Outdated, error) {
	found, err := each(k, sel, func(snap *store.Snapshot, t Target) (uses []Outdated, _ error) {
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
	})
	return append([]Outdated{}, slices.Concat(found...)...), err
}
