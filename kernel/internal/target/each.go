package target

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// Each runs f on what sel selects, as [Collect] does.
func Each[R any](snap *store.Snapshot, sel Selection, f func(*store.Snapshot, Target) (R, error)) ([]R, error) {
	targets, err := sel.Resolve(snap)
	if err != nil {
		return nil, err
	}
	return Collect(targets, func(t Target) (R, error) { return f(snap, t) })
}

// EachFunc runs f on the functions that sel selects, as [Collect] does.
func EachFunc[R any](snap *store.Snapshot, sel Selection, f func(Target, *o1.Func) (R, error)) ([]R, error) {
	targets, err := sel.Funcs(snap)
	if err != nil {
		return nil, err
	}
	return Collect(targets, func(t Target) (none R, _ error) {
		def, err := o1.LookupFunc(snap, t.Hash)
		if err != nil {
			return none, err
		}
		return f(t, def)
	})
}

// Collect runs f on each target. One that fails does not hide the others: the
// results are those that succeeded, and the error joins the rest.
func Collect[R any](targets []Target, f func(Target) (R, error)) ([]R, error) {
	results := make([]R, 0, len(targets))
	var failures []error
	for _, t := range targets {
		switch r, err := f(t); {
		case err == nil:
			results = append(results, r)
		case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
			return results, err
		default:
			failures = append(failures, fmt.Errorf("%s: %w", t.Name, err))
		}
	}
	return results, errors.Join(failures...)
}
