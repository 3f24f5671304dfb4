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
	score    string // empty if there is none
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
		r := result{
			function: meta.Termination != "",
			verdicts: fmt.Sprintf("#%s, falsified %q", id.Short(), meta.Guarantee.Falsified),
			proven:   meta.ProvenProps,
		}
		if meta.MutantsTotal > 0 {
			r.score = fmt.Sprintf("%d/%d", meta.MutantsKilled, meta.MutantsTotal)
		}
		results[name] = r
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
		if g, w := got[name], want[name]; !g.covers(w) {
			b.differences++
			b.note("DIFFERENT %q: oath has %v; the reference has %v", name, g, w)
		} else if g.score != w.score {
			b.note("only oath scores %q", name)
		}
	}
	return nil
}

// covers reports whether r has all that the reference's result has. That has no
// score for a function with an infinite or NaN literal.
func (r result) covers(reference result) bool {
	lacks := func(prop int) bool { return !slices.Contains(r.proven, prop) }
	return r.verdicts == reference.verdicts &&
		(r.score == reference.score || reference.score == "") &&
		!slices.ContainsFunc(reference.proven, lacks)
}

func (r result) String() string {
	return fmt.Sprintf("%s, score %q, proven %v", r.verdicts, r.score, r.proven)
}
