package submit

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An InitResult says what became of each definition of the standard library.
type InitResult struct {
	Put []examine.Report `json:"put"`
	// Present names those that the store already had.
	Present []string `json:"present,omitempty"`
	// Skipped names those whose name means something else in the store, and
	// those that depend on one of them.
	Skipped []string `json:"skipped,omitempty"`
}

// Init puts the library of package std in the store. It never moves a name that
// is already bound, so it is safe on a store that is in use.
func Init(ctx context.Context, to admit.Admitter, by submitter.Submitter) (*InitResult, error) {
	// The library is elaborated apart, where the store's names cannot capture its own.
	library, err := syntax.Load(o1.NewMemory(nil), std.Source())
	if err != nil {
		return nil, err
	}
	batch, err := to.Begin(by)
	if err != nil {
		return nil, err
	}
	result := &InitResult{Put: []examine.Report{}}
	skipped := o1.RefSet{}
	var requests []*admit.Request
	for _, def := range library {
		bound, err := batch.Snapshot.Resolve(def.Name)
		switch {
		case err != nil && !errors.Is(err, o1.ErrNotFound):
			return nil, err
		case bound == def.ID:
			result.Present = append(result.Present, def.Name)
		case err == nil || slices.ContainsFunc(o1.Deps(def.Def), func(id o1.ID) bool { return skipped[id] }):
			skipped[def.ID] = true
			result.Skipped = append(result.Skipped, def.Name)
		default:
			request, err := batch.Prepare(ctx, def)
			if err != nil {
				return nil, err
			}
			requests = append(requests, request)
		}
	}
	if len(requests) == 0 {
		return result, nil
	}
	err = batch.Commit(ctx, func(tx *admit.Tx) (err error) {
		result.Put, err = tx.AdmitPlanned(requests)
		if err != nil {
			return err
		}
		for _, m := range requests {
			if err := tx.ChangeMeta(m.ID, func(meta *o1.Meta) { addWaivers(meta, std.Waivers(m.Name)) }); err != nil {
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
