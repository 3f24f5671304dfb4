package check

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// conclude works out what the termination steps show of the goal's evaluation.
// A function is total if it ends on its whole domain and all that it calls is total.
func (c *checker) conclude(goal logic.Claim) {
	proven := map[*logic.Term]bool{}
	for s := range c.lemmas {
		proven[s.Formula] = true
	}
	safe := func(e logic.Effects) bool {
		return !slices.ContainsFunc(e.Hazards, func(h *logic.Term) bool { return !proven[h] })
	}
	c.Total, c.Ends, c.Safe = map[o1.ID]o1.Termination{}, true, safe(goal.Effects)
	total := map[*logic.Func]bool{}
	var visit func(f *logic.Func) bool
	visit = func(f *logic.Func) bool {
		if ends, seen := total[f]; seen {
			return ends
		}
		ends := c.domain(f) == c.True
		if !ends {
			c.Unargued = append(c.Unargued, f)
		}
		for _, callee := range f.Callees {
			ends = visit(callee) && ends
		}
		total[f], c.Safe = ends, c.Safe && safe(f.Effects)

		// A generic function can only compare the values of its type variables,
		// and Int has a distinct value for each of any other type.
		if ends && !slices.ContainsFunc(f.TypeArgs, func(s *logic.Sort) bool { return s != c.Int }) {
			c.Total[f.ID] = verdict(f)
		}
		return ends
	}
	for _, f := range goal.Callees {
		c.Ends = visit(f) && c.Ends
	}
}

func verdict(f *logic.Func) o1.Termination {
	switch {
	case len(f.Sites) == 0:
		return o1.Nonrecursive
	case f.Evident():
		return o1.Structural
	}
	return o1.Measure
}
