package kernel

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An InitResult says what became of each definition of the standard library.
type InitResult struct {
	Put []PutReport `json:"put"`
	// Present names those that the store already had.
	Present []string `json:"present,omitempty"`
	// Skipped names those whose name means something else in the store, and
	// those that depend on one of them.
	Skipped []string `json:"skipped,omitempty"`
}

// Init puts the library of package std in the store. It never moves a name that
// is already bound, so it is safe on a store that is in use.
func (k *Kernel) Init(ctx context.Context, by Submitter) (*InitResult, error) {
	// The library is elaborated apart, where the store's names cannot capture its own.
	library, err := syntax.Load(o1.NewMemory(nil), std.Source())
	if err != nil {
		return nil, err
	}
	d, err := k.newDraft()
	if err != nil {
		return nil, err
	}
	result := &InitResult{Put: []PutReport{}}
	skipped := o1.RefSet{}
	var moves []move
	for _, def := range library {
		bound, err := d.snap.Resolve(def.Name)
		switch {
		case err != nil && !errors.Is(err, o1.ErrNotFound):
			return nil, err
		case bound == def.ID:
			result.Present = append(result.Present, def.Name)
		case err == nil || slices.ContainsFunc(o1.Deps(def.Def), func(id o1.ID) bool { return skipped[id] }):
			skipped[def.ID] = true
			result.Skipped = append(result.Skipped, def.Name)
		default:
			m, err := d.plan(ctx, def, o1.ID{})
			if err != nil {
				return nil, err
			}
			moves = append(moves, m)
		}
	}
	if len(moves) == 0 {
		return result, nil
	}
	err = k.store.Update(ctx, func(tx *store.Tx) (err error) {
		if result.Put, err = k.admitMoves(tx, moves, by); err != nil {
			return err
		}
		for _, m := range moves {
			if err := changeMeta(tx, m.ID, func(meta *o1.Meta) { addWaivers(meta, std.Waivers(m.Name)) }); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// addWaivers records those of waivers whose mutants have none yet.
func addWaivers(meta *o1.Meta, waivers []o1.Waiver) {
	for _, w := range waivers {
		if !slices.ContainsFunc(meta.Waivers, func(old o1.Waiver) bool { return old.Hash == w.Hash }) {
			meta.Waivers = append(meta.Waivers, w)
		}
	}
}
