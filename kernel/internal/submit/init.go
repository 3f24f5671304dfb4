package submit

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/stddef"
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
	// Skipped names those whose name or constructors mean something else in the store,
	// and those that depend on one of them.
	Skipped []string `json:"skipped,omitempty"`
}

// Init puts the library of package std in the store, and changes the meaning of no name.
func Init(ctx context.Context, to admit.Admitter, by submitter.Submitter) (*InitResult, error) {
	batch, err := to.Begin(by)
	if err != nil {
		return nil, err
	}
	batch.Foreign = true
	result := &InitResult{Put: []examine.Report{}}
	skipped := o1.RefSet{}
	skip := func(def *syntax.Definition, taken bool) bool {
		if taken || slices.ContainsFunc(o1.Deps(def.Def), func(id o1.ID) bool { return skipped[id] }) {
			skipped[def.ID], result.Skipped = true, append(result.Skipped, def.Name)
			return true
		}
		return false
	}
	var requests []*admit.Request
	for _, def := range stddef.All() {
		bound, _ := batch.Snapshot.Resolve(def.Name)
		if bound == def.ID && !reordered(batch.Snapshot, def) {
			result.Present = append(result.Present, def.Name)
		} else if !skip(def, !bound.IsZero() || reordered(batch.Snapshot, def)) {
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
	err = batch.Commit(ctx, func(tx *admit.Tx) error {
		for _, r := range requests {
			captures, err := tx.Captures(r)
			if err != nil {
				return err
			} else if skip(r.Definition, captures || reordered(tx, r.Definition)) {
				continue
			}
			_, err = tx.Meta(r.ID)
			isNew := errors.Is(err, o1.ErrNotFound)
			reports, err := tx.AdmitPlanned([]*admit.Request{r})
			if err == nil && isNew {
				err = tx.ChangeMeta(r.ID, func(meta *o1.Meta) { meta.Waivers = std.Waivers(r.Name) })
			}
			if err != nil {
				return err
			}
			result.Put = append(result.Put, reports...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}
