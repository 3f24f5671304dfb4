package law

import (
	"cmp"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1/syntax"
)

// A Hit is a definition that a search by type or by words has found.
type Hit struct {
	describe.Section // with no laws
	// Why says how it fits the query, unless it fits as it stands.
	Why string `json:"why,omitempty"`

	rank int // the lowest comes first
}

// search returns the named definitions for which fits has a hit, the best first. It
// fills in their sections.
func search(snap *store.Snapshot, fits func(*syntax.Definition) (*Hit, error)) ([]Hit, error) {
	specifier, hits := describe.NewSpecifier(snap), []Hit{}
	_, err := target.Each(snap, target.Selection{All: true}, func(_ *store.Snapshot, t target.Target) (*Hit, error) {
		def, err := target.Definition(snap, t)
		if err != nil {
			return nil, err
		}
		hit, err := fits(def)
		if hit == nil {
			return nil, err
		}
		hit.Section, err = specifier.Section(t, false)
		if err == nil {
			hits = append(hits, *hit)
		}
		return hit, err
	})
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(a.rank, b.rank) })
	return hits, err
}
