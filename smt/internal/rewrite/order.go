package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Simpler reports whether t is below s in a lexicographic path order, so that
// rewriting instances of s to those of t comes to an end.
func (r *Rewriter) Simpler(t, s *logic.Term) bool {
	const maxSize = 120 // the comparison can take exponential time
	if t.Size > maxSize || s.Size > maxSize || s.Op == logic.Var || t == s || r.meter.Spent() {
		return false
	}
	r.meter.Spend(1)
	if t.Op == logic.Var {
		return logic.Occurs(t, s)
	}
	if slices.ContainsFunc(s.Args, func(a *logic.Term) bool { return a == t || r.Simpler(t, a) }) {
		return true
	}
	if slices.ContainsFunc(t.Args, func(a *logic.Term) bool { return !r.Simpler(a, s) }) {
		return false
	}
	if !s.SameHead(t) && (s.Op != logic.Call || r.rank(t) != r.rank(s) || len(s.Args) != len(t.Args)) {
		return r.rank(t) < r.rank(s)
	}
	// Compare first the argument on which the function recurs.
	if s.Op == logic.Call && s.Fn.Structural >= 0 {
		if i := s.Fn.Structural; s.Args[i] != t.Args[i] {
			return r.Simpler(t.Args[i], s.Args[i])
		}
	}
	for i := range s.Args {
		if s.Args[i] != t.Args[i] {
			return r.Simpler(t.Args[i], s.Args[i])
		}
	}
	return false
}

// rank orders the heads of terms: constructors and primitives, then sizes, then
// the program's functions.
func (r *Rewriter) rank(t *logic.Term) int {
	switch {
	case t.IsSize():
		return 2
	case t.Op == logic.Call:
		return r.funcRank(t.Fn)
	case len(t.Args) > 0:
		return 1
	}
	return 0
}

// funcRank puts a function above those that it calls. Among the rest, one that
// accumulates is above one that does not, as is one that turns its argument
// into another sort, since lemmas usually explain those by the others.
func (r *Rewriter) funcRank(f *logic.Func) int {
	if rank, ok := r.ranks[f]; ok {
		return rank
	}
	const level = 1 << 20
	rank := level
	for _, g := range f.Callees {
		rank = max(rank, r.funcRank(g)/level*level+level)
	}
	if f.Kind == logic.Helper {
		// It ranks with the function that it carries over to another sort.
		for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && t.Fn != f }, f.Body) {
			rank = max(rank, r.rank(call))
		}
		r.ranks[f] = rank
		return rank
	}
	if f.Structural >= 0 && f.Params[f.Structural].Sort != f.Result {
		rank += level
	}
	if accumulates(f) {
		rank += 3 * level
	}
	r.ranks[f] = rank + f.Index
	return r.ranks[f]
}

// accumulates reports whether some recursive call passes a new value of the
// result's sort.
func accumulates(f *logic.Func) bool {
	return f.Structural >= 0 && slices.ContainsFunc(f.Sites, func(site logic.Site) bool {
		return slices.ContainsFunc(site.Args, func(a *logic.Term) bool { return a.Sort == f.Result && !a.Ground && !isPath(a) })
	})
}
