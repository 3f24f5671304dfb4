// Package rewrite simplifies terms by definitions, lemmas and assumptions, and
// decides linear arithmetic. It is not trusted: each result comes with the
// facts that it used, and the solver later derives it again from those.
package rewrite

import "github.com/oath/oath/smt/internal/trusted/check"

// A Why is a set of facts and case assumptions. Nil is the empty set.
type Why struct {
	fact  *check.Fact
	parts []*Why
	cases uint64 // one bit for each level of case analysis
}

// Because returns the set of one fact.
func Because(f check.Fact) *Why { return &Why{fact: &f} }

// InCase returns the assumption made by the case analysis at a level.
func InCase(level int) *Why { return &Why{cases: 1 << min(level, 63)} }

// Needs reports whether w may hold the assumption made at a level.
func (w *Why) Needs(level int) bool { return w != nil && w.cases>>min(level, 63)&1 == 1 }

// Join returns the union of sets.
func Join(sets ...*Why) *Why {
	var only *Why
	several := false
	for _, w := range sets {
		if w != nil && w != only {
			only, several = w, several || only != nil
		}
	}
	if !several {
		return only
	}
	union := &Why{parts: make([]*Why, 0, len(sets))}
	for _, w := range sets {
		if w != nil {
			union.parts = append(union.parts, w)
			union.cases |= w.cases
		}
	}
	return union
}

// Closed returns w without the assumptions from a level on, once all the cases
// there have been covered.
func (w *Why) Closed(level int) *Why {
	if w == nil || level >= 63 {
		return w
	}
	return &Why{parts: []*Why{w}, cases: w.cases & (1<<level - 1)}
}

// Facts lists the facts of w, in a fixed order.
func (w *Why) Facts() []*check.Fact {
	var facts []*check.Fact
	seen := map[*Why]bool{}
	var visit func(w *Why)
	visit = func(w *Why) {
		if w == nil || seen[w] {
			return
		}
		seen[w] = true
		if w.fact != nil {
			facts = append(facts, w.fact)
		}
		for _, part := range w.parts {
			visit(part)
		}
	}
	visit(w)
	return facts
}
