package analysis

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// backtrack is the search of SPEC §6.1 as it is written.
func backtrack(sites []site, positions []int) bool {
	if len(sites) == 0 {
		return true
	}
	for i, head := range positions {
		at := func(want size) func(site) bool {
			return func(s site) bool {
				return head < len(s.sizes) && s.sizes[head] == want || head >= len(s.sizes) && want == unrelated
			}
		}
		if !slices.ContainsFunc(sites, at(unrelated)) && slices.ContainsFunc(sites, at(smaller)) &&
			backtrack(slices.DeleteFunc(slices.Clone(sites), at(smaller)), slices.Delete(slices.Clone(positions), i, i+1)) {
			return true
		}
	}
	return false
}

func TestGreedySearchDecidesAsBacktrackingDoes(t *testing.T) {
	sizes := rapid.SliceOfN(rapid.SampledFrom([]size{equal, smaller, equal, unrelated}), 2, 4)
	rapid.Check(t, func(t *rapid.T) {
		var sites []site
		for _, row := range rapid.SliceOfN(sizes, 1, 5).Draw(t, "sites") {
			sites = append(sites, site{sizes: row})
		}
		if got, want := len(undischarged(sites, 4)) == 0, backtrack(sites, []int{0, 1, 2, 3}); got != want {
			t.Fatalf("discharged is %v, want %v", got, want)
		}
	})
}
