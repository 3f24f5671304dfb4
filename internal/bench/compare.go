package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/journal/store"
)

// A result is what a kernel has recorded about one name.
type result struct {
	function bool
	verdicts string // those on which all kernels must agree
	proven   []int
}

func (s *subject) results() (map[string]result, error) {
	st, err := store.Open(s.store())
	if err != nil {
		return nil, err
	}
	snap, err := st.Snapshot()
	if err != nil {
		return nil, err
	}
	names, err := snap.Names()
	if err != nil {
		return nil, err
	}
	results := map[string]result{}
	for _, name := range names {
		id, err := snap.Resolve(name)
		if err != nil {
			return nil, err
		}
		meta, err := snap.Meta(id)
		if err != nil {
			return nil, err
		}
		results[name] = result{
			function: meta.Termination != "",
			verdicts: fmt.Sprintf("#%s, falsified %q, score %d/%d", id.Short(), meta.Guarantee.Falsified, meta.MutantsKilled, meta.MutantsTotal),
			proven:   meta.ProvenProps,
		}
	}
	return results, nil
}

// compare notes each name on which the kernels differ. A speed-up counts only
// for the same work, so oath must also prove all that the reference does.
func (b *bench) compare(ours, theirs *subject) error {
	if theirs == nil {
		return nil
	}
	got, err := ours.results()
	if err != nil {
		return err
	}
	want, err := theirs.results()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(got)) {
		g, w := got[name], want[name]
		if g.verdicts != w.verdicts || slices.ContainsFunc(w.proven, func(i int) bool { return !slices.Contains(g.proven, i) }) {
			b.differences++
			b.note("DIFFERENT %q: oath has %s, proven %v; the reference has %s, proven %v", name, g.verdicts, g.proven, w.verdicts, w.proven)
		}
	}
	return nil
}
