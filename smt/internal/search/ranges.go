package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
)

// Ranges returns the least and the greatest value at which each Int variable of a
// claim meets its conditions. It reports false if it cannot bound them all.
func Ranges(w *logic.World, meter *work.Meter, claim logic.Claim) (ranges [][2]int64, ok bool) {
	const far = 1 << 32
	rules := rewrite.New(w, meter)
	rules.Saturate([]rewrite.Literal{{Term: w.Not(claim.Body)}}, 0)
	// greatest finds the least bound on t that follows, by bisection.
	greatest := func(t *logic.Term) (int64, bool) {
		atMost := func(n int64) bool {
			follows, _ := rules.Normal(w.Le(t, w.Integer(n)))
			return follows == w.True
		}
		low, high := int64(-far), int64(far)
		for bounded := atMost(high); bounded && high-low > 1; {
			if middle := low + (high-low)/2; atMost(middle) {
				high = middle
			} else {
				low = middle
			}
		}
		return high, high < far
	}
	for _, v := range slices.DeleteFunc(slices.Clone(claim.Vars), func(v *logic.Term) bool { return v.Sort != w.Int }) {
		high, above := greatest(v)
		low, below := greatest(w.Scale(-1, v))
		if !above || !below {
			return nil, false
		}
		ranges = append(ranges, [2]int64{-low, high})
	}
	return ranges, true
}
