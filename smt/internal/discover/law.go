package discover

import (
	"cmp"
	"slices"

	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A lawSearch looks for what one pattern equals.
type lawSearch struct {
	*bank
	pattern *logic.Term
	column  *trial.Column
	found   []Conjecture
	trials  int // thorough tests left
}

// Laws returns conjectures that say what a pattern equals, in terms up to a
// weight. With partial set they may hold only under a condition.
func (e *Explorer) Laws(pattern *logic.Term, weight int, partial bool) []Conjecture {
	if e.rules.Plain(pattern) != pattern || e.machine.Column(pattern).Known.Count() < trial.Rows/2 {
		return nil
	}
	search := func(t *logic.Term) *lawSearch {
		b := e.bank(logic.Sorts(sortedVars(t)), weight)
		s := &lawSearch{bank: b, pattern: t, column: e.machine.Column(t), trials: 8}
		if partial {
			s.conditional()
		} else if !s.closedForm() && !s.equalTerms() && !s.connective() {
			s.byCases()
			s.series()
			s.bounds()
		}
		return s
	}
	found := search(pattern).found
	if pattern.IsSize() && trial.Peano(pattern.Args[0].Sort) && len(found) == 0 {
		return search(pattern.Args[0]).found
	}
	return found
}

// propose keeps a law that is new and survives testing.
func (s *lawSearch) propose(law *logic.Term, cost int) bool {
	if s.trials == 0 || s.rules.Plain(law) == s.w.True {
		return false
	}
	if s.trials--; !s.Plausible(law) {
		return false
	}
	s.found = append(s.found, s.conjecture(law, cost))
	return true
}

// simpler reports whether t could replace the pattern for good.
func (s *lawSearch) simpler(t *logic.Term) bool { return s.rules.Simpler(t, s.pattern) }

// equalTerms proposes a simpler term with the pattern's values, or else others
// such as its arguments swapped. It reports whether it found the former.
func (s *lawSearch) equalTerms() bool {
	var others []*entry
	for _, en := range s.entries[s.pattern.Sort] {
		s.meter.Spend(8)
		if en.column.Differs(s.column) != 0 || logic.Occurs(s.pattern, en.term) {
			continue
		}
		if !s.simpler(en.term) {
			others = append(others, en)
		} else if s.propose(s.w.Eq(s.pattern, en.term), 0) {
			return true
		}
	}
	for _, en := range others[:min(len(others), 3)] {
		if en.term.Size <= s.pattern.Size+2 {
			s.propose(s.w.Eq(s.pattern, en.term), 3+2*len(s.found)+2*max(int(en.term.Size-s.pattern.Size), 0))
		}
	}
	return false
}

// closedForm proposes a polynomial for an integer pattern.
func (s *lawSearch) closedForm() bool {
	if s.pattern.Sort != s.w.Int {
		return false
	}
	for _, atoms := range s.atomSets() {
		if sum := s.fit(atoms, trial.All); sum != nil && s.propose(s.w.Eq(s.pattern, sum), 0) {
			return true
		}
	}
	return false
}

// usable returns the conditions that a law about the pattern may have.
func (s *lawSearch) usable() []*entry {
	var all []*entry
	for _, c := range s.tests() {
		if s.simpler(c.term) {
			all = append(all, c)
		}
	}
	return all
}

// connective proposes that a Bool pattern is a constant, a condition, or two joined.
func (s *lawSearch) connective() bool {
	w, holds, fails := s.w, s.column.True, s.column.False()
	if s.pattern.Sort != w.Bool {
		return false
	}
	if fails == 0 && s.propose(s.pattern, 0) || holds == 0 && s.propose(w.Not(s.pattern), 0) {
		return true
	}
	var necessary, sufficient []*entry
	for _, c := range s.usable() {
		misses, adds := holds&c.column.False() != 0, fails&c.column.True != 0
		switch {
		case !misses && !adds && s.propose(w.Eq(s.pattern, c.term), 0):
			return true
		case !misses:
			necessary = append(necessary, c)
		case !adds:
			sufficient = append(sufficient, c)
		}
	}
	for i, c := range necessary {
		for _, d := range necessary[:i] {
			if fails&c.column.True&d.column.True == 0 && s.propose(w.Eq(s.pattern, w.And(d.term, c.term)), 1) {
				return true
			}
		}
	}
	for i, c := range sufficient {
		for _, d := range sufficient[:i] {
			if holds&c.column.False()&d.column.False() == 0 && s.propose(w.Eq(s.pattern, w.Or(d.term, c.term)), 1) {
				return true
			}
		}
	}
	return false
}

// minRows is how many tests must bear on a conditional law.
const minRows = 7

// valuesUnder returns a function that finds a simple term with the pattern's
// values in some rows, or nil.
func (s *lawSearch) valuesUnder() func(rows trial.Mask) *logic.Term {
	type candidate struct {
		term    *logic.Term
		differs trial.Mask
	}
	var candidates []candidate
	if s.pattern.Sort == s.w.Bool {
		candidates = []candidate{{s.w.True, s.column.False()}, {s.w.False, s.column.True}}
	}
	for _, en := range s.firsts[s.pattern.Sort] {
		s.meter.Spend(8)
		differs := en.column.Differs(s.column)
		if differs != 0 && differs.Count() <= trial.Rows-minRows && !logic.Occurs(s.pattern, en.term) && s.simpler(en.term) {
			candidates = append(candidates, candidate{en.term, differs | ^en.column.Known})
		}
	}
	var atoms []*entry
	if s.pattern.Sort == s.w.Int {
		atoms = s.linearAtoms(1)
		atoms = atoms[:min(len(atoms), 6)]
	}
	return func(rows trial.Mask) *logic.Term {
		if rows &= s.column.Known; rows.Count() < minRows {
			return nil
		}
		s.meter.Spend(len(candidates) / 8)
		for _, c := range candidates {
			if c.differs&rows == 0 {
				return c.term
			}
		}
		if len(atoms) > 0 {
			return s.fit(atoms, rows)
		}
		return nil
	}
}

// byCases proposes a value for the pattern in each of two cases or, failing
// that, of three.
func (s *lawSearch) byCases() {
	const maxFirstCases = 6
	under := s.valuesUnder()
	conditions := slices.DeleteFunc(s.usable(), func(c *entry) bool {
		return isEmptiness(c.term) || c.term.Op == logic.Not && isEmptiness(c.term.Args[0])
	})
	// split calls found with each condition that settles the pattern in some of
	// rows, its value there, and the rows left over, until that returns true.
	split := func(rows trial.Mask, found func(c, value *logic.Term, rest trial.Mask) bool) bool {
		return slices.ContainsFunc(conditions, func(c *entry) bool {
			value := under(rows & c.column.True)
			return value != nil && found(c.term, value, rows&c.column.False())
		})
	}
	law := func(t *logic.Term, cost int) bool { return s.propose(s.w.Eq(s.pattern, t), cost) }
	if split(trial.All, func(c, then *logic.Term, rest trial.Mask) bool {
		otherwise := under(rest)
		return otherwise != nil && law(s.w.Ite(c, then, otherwise), 1)
	}) || s.pattern.Sort != s.w.Int {
		return
	}
	tried := 0
	split(trial.All, func(c, first *logic.Term, rest trial.Mask) bool {
		tried++
		return tried > maxFirstCases || split(rest, func(d, second *logic.Term, last trial.Mask) bool {
			third := under(last)
			return third != nil && law(s.w.Ite(c, first, s.w.Ite(d, second, third)), 2)
		})
	})
}

// isEmptiness reports whether t only asks if a variable is its sort's least
// value, which unfolding would settle anyway.
func isEmptiness(t *logic.Term) bool { return t.Op == logic.Eq && t.Args[1].Op == logic.Ctor }

// conditional proposes values for the pattern under the widest conditions.
func (s *lawSearch) conditional() {
	const maxLaws = 3
	conditions := s.usable()
	slices.SortStableFunc(conditions, func(a, b *entry) int {
		return cmp.Compare(b.column.True.Count()-4*b.weight, a.column.True.Count()-4*a.weight)
	})
	under := s.valuesUnder()
	var covered trial.Mask
	for _, c := range conditions {
		if len(s.found) == maxLaws {
			return
		}
		if (c.column.True&^covered).Count() < 4 || isEmptiness(c.term) || c.term.Op == logic.Eq && c.term.Args[0].Op == logic.Var {
			continue
		}
		if value := under(c.column.True); value != nil && s.propose(s.w.Implies(c.term, s.w.Eq(s.pattern, value)), c.weight+len(s.found)) {
			covered |= c.column.True
		}
	}
}

// bounds proposes the tightest simple bound on each side of an integer pattern.
func (s *lawSearch) bounds() {
	if s.pattern.Sort != s.w.Int || len(s.found) > 0 {
		return
	}
	limits := []*logic.Term{s.w.Integer(1), s.w.Integer(0)}
	for _, en := range slices.Backward(s.linearAtoms(1)) {
		limits = append([]*logic.Term{en.term}, limits...)
	}
	for _, upper := range []bool{true, false} {
		for _, limit := range limits {
			bound := s.w.Le(limit, s.pattern)
			if upper {
				bound = s.w.Le(s.pattern, limit)
			}
			if s.machine.Column(bound).False() == 0 && s.propose(bound, 2) {
				break
			}
		}
	}
}
