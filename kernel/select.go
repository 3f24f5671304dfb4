package kernel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// A Selection picks definitions from a store.
type Selection struct {
	// Names holds names, or else prefixes of hashes: four hex digits or more,
	// alone or as reports show them (#1a2b3c, name@1a2b3c).
	Names []string
	// All adds every bound name, also where several share a hash.
	All bool
}

// Named selects the given names.
func Named(names ...string) Selection { return Selection{Names: names} }

// A Target is one selected definition, under the name that selected it.
type Target struct {
	Name string `json:"name"`
	Hash o1.ID  `json:"hash"`
}

// An UnknownNameError reports a name that selects nothing. It matches
// [o1.ErrNotFound].
type UnknownNameError struct {
	Name string
	Near string // a bound name that is spelt much like it, if there is one
}

func (e *UnknownNameError) Error() string {
	if e.Near != "" {
		return fmt.Sprintf("no definition named %q; did you mean %s?", e.Name, e.Near)
	}
	return fmt.Sprintf("no definition named %q", e.Name)
}

func (e *UnknownNameError) Unwrap() error { return o1.ErrNotFound }

// Resolve returns what s selects in a snapshot, in order and each name once.
func (s Selection) Resolve(snap *store.Snapshot) ([]Target, error) {
	names := s.Names
	if s.All {
		bound, err := snap.Names()
		if err != nil {
			return nil, err
		}
		names = slices.Concat(names, bound)
	}
	var targets []Target
	seen := map[Target]bool{}
	for _, name := range names {
		t, err := resolve(snap, name)
		if err != nil {
			return nil, err
		}
		if !seen[t] {
			seen[t] = true
			targets = append(targets, t)
		}
	}
	return targets, nil
}

// minPrefix is the fewest hex digits that are taken for a hash.
const minPrefix = 4

func resolve(snap *store.Snapshot, name string) (Target, error) {
	id, err := snap.Resolve(name)
	if !errors.Is(err, o1.ErrNotFound) {
		return Target{Name: name, Hash: id}, err
	}
	prefix := name[strings.LastIndexAny(name, "#@")+1:]
	if len(prefix) < minPrefix || strings.Trim(prefix, "0123456789abcdef") != "" {
		return Target{}, unknownName(snap, name)
	}
	ids, err := snap.Objects()
	if err != nil {
		return Target{}, err
	}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id o1.ID) bool { return !strings.HasPrefix(id.String(), prefix) })
	switch len(ids) {
	case 0:
		return Target{}, unknownName(snap, name)
	case 1:
		return Target{Name: o1.Label(snap, ids[0]), Hash: ids[0]}, nil
	}
	return Target{}, fmt.Errorf("%d hashes start with %s, such as #%s and #%s; give more digits",
		len(ids), prefix, ids[0].Short(), ids[1].Short())
}

func unknownName(snap *store.Snapshot, name string) error {
	names, err := snap.Names()
	if err != nil {
		return err
	}
	return &UnknownNameError{Name: name, Near: text.Nearest(name, names)}
}

// Funcs is like Resolve for work that only functions take. It skips the
// datatypes that All selects, and one that is named is [ErrNotFunction].
func (s Selection) Funcs(snap *store.Snapshot) ([]Target, error) {
	named, err := Named(s.Names...).Resolve(snap)
	if err != nil {
		return nil, err
	}
	// A damaged object is left in, for the work on it to report.
	isData := func(t Target) bool {
		def, _ := snap.Def(t.Hash)
		_, ok := def.(*o1.Data)
		return ok
	}
	if i := slices.IndexFunc(named, isData); i >= 0 {
		return nil, fmt.Errorf("%s: %w", named[i].Name, ErrNotFunction)
	}
	targets, err := s.Resolve(snap)
	return slices.DeleteFunc(targets, isData), err
}

// each runs f on what sel selects in a new snapshot, as collect does.
func each[R any](k *Kernel, sel Selection, f func(*store.Snapshot, Target) (R, error)) ([]R, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	targets, err := sel.Resolve(snap)
	if err != nil {
		return nil, err
	}
	return collect(targets, func(t Target) (R, error) { return f(snap, t) })
}

// eachFunc runs f on the functions that sel selects, as collect does.
func eachFunc[R any](snap *store.Snapshot, sel Selection, f func(Target, *o1.Func) (R, error)) ([]R, error) {
	targets, err := sel.Funcs(snap)
	if err != nil {
		return nil, err
	}
	return collect(targets, func(t Target) (none R, _ error) {
		def, err := o1.LookupFunc(snap, t.Hash)
		if err != nil {
			return none, err
		}
		return f(t, def)
	})
}

// collect runs f on each target. One that fails does not hide the others: the
// results are those that succeeded, and the error joins the rest.
func collect[R any](targets []Target, f func(Target) (R, error)) ([]R, error) {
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
