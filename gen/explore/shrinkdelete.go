package explore

import (
	"iter"
	"math/big"
	"slices"
)

// A deletion takes something out of one part of an input: a run of elements out
// of a list, or all of a tree but one descendant.
type deletion struct {
	place
	rest  *node // what is left of the part
	from  int   // the index of the first element that goes
	count int   // of the elements, or the levels of the tree
}

func (s *shrinker) deleteRun(list place, from, count int) deletion {
	return deletion{list, s.withKids(list.node, slices.Concat(list.kids[:from], list.kids[from+count:])), from, count}
}

// deletions yields the ways to take something out of root: from each list, the
// ends of long runs and then each element, and from each tree, each level.
func (s *shrinker) deletions(root *node) iter.Seq[deletion] {
	return func(yield func(deletion) bool) {
		parts := root.places(func(n *node) bool { return n.shape.sizable() && len(n.kids) > 0 })
		for _, p := range parts {
			for run := len(p.kids) / 2; run > 1 && p.shape.form == listForm; run /= 2 {
				if !yield(s.deleteRun(p, 0, run)) || !yield(s.deleteRun(p, len(p.kids)-run, run)) {
					return
				}
			}
		}
		for _, p := range parts {
			for i, kid := range p.kids {
				switch {
				case p.shape.form == listForm && (i == 0 || !kid.same(p.kids[i-1])):
					if !yield(s.deleteRun(p, i, 1)) {
						return
					}
				case kid.shape == p.shape:
					if !yield(deletion{place: p, rest: kid, count: 1}) {
						return
					}
				}
			}
		}
	}
}

// deleteAndAdjust takes something out, and changes the numbers that may have
// counted it, pointed past it, or included it in a total.
func (s *shrinker) deleteAndAdjust() {
	root := s.best
	for d := range s.deletions(root) {
		input := s.replace(root, d.at, d.rest)
		numbers := input.places(isInteger)
		fewer := big.NewInt(-int64(d.count))
		// An index past the gap has moved down, whether it counts from 0 or 1.
		for _, group := range append(byRole(numbers), numbers) {
			for _, bound := range []int{d.from, d.from + 1, 0} {
				past := slices.DeleteFunc(slices.Clone(group), func(p place) bool { return p.value.BigInt().Cmp(big.NewInt(int64(bound))) <= 0 })
				if s.settles(s.shiftAll(input, past, fewer)) {
					return
				}
			}
		}
		deltas := []*big.Int{fewer}
		for _, lost := range lostTotals(d) {
			deltas = append(deltas, lost, new(big.Int).Neg(lost))
		}
		for _, delta := range deltas {
			for _, p := range numbers {
				if s.settles(s.replace(input, p.at, plus(p.node, delta))) {
					return
				}
			}
		}
	}
}

// lostTotals returns, for each role, the sum of the integers that d takes out.
func lostTotals(d deletion) (totals []*big.Int) {
	kept := d.rest.places(isInteger)
	for _, group := range byRole(d.places(isInteger)) {
		total := new(big.Int)
		for _, p := range group {
			total.Add(total, p.value.BigInt())
		}
		for _, p := range kept {
			if p.role == group[0].role {
				total.Sub(total, p.value.BigInt())
			}
		}
		if total.Sign() != 0 {
			totals = append(totals, total)
		}
	}
	return totals
}

// deleteInStep drops the same run from all the lists of one length, which may
// have to stay equally long. Long ones would use up the work one by one.
func (s *shrinker) deleteInStep() {
	root := s.best
	for _, lists := range groupBy(root.places(isFilledList), func(p place) int { return len(p.kids) }) {
		lists = slices.CompactFunc(lists, func(a, b place) bool { return a.contains(b) || b.contains(a) })
		length := len(lists[0].kids)
		for run := (length + 1) / 2; run > 0 && len(lists) > 1; run /= 2 {
			for _, from := range []int{length - run, 0} {
				if s.settles(s.update(root, lists, func(p place) *node { return s.deleteRun(p, from, run).rest })) {
					return
				}
			}
		}
	}
}

// deleteTwo takes out what belongs together: any run of a list, such as a round
// trip; any two of its elements, such as a bracket and its partner; and something
// from each of two parts.
func (s *shrinker) deleteTwo() {
	root := s.best
	for _, list := range root.places(isFilledList) {
		for i, j := range pairs(indices(list.kids)) {
			without := slices.Concat(list.kids[:i], list.kids[i+1:j], list.kids[j+1:])
			if s.settles(s.replace(root, list.at, s.deleteRun(list, i, j+1-i).rest)) ||
				s.settles(s.replace(root, list.at, s.withKids(list.node, without))) {
				return
			}
		}
	}
	var all []deletion
	for d := range s.deletions(root) {
		if workPerNode*s.built > passAllowance/2 {
			break
		}
		all = append(all, d)
	}
	for a, b := range pairs(all) {
		if !a.contains(b.place) && !b.contains(a.place) && s.settles(s.replaceBoth(root, a.place, a.rest, b.place, b.rest)) {
			return
		}
	}
}

func indices[T any](items []T) []int {
	all := make([]int, len(items))
	for i := range all {
		all[i] = i
	}
	return all
}

// merge makes one part do the work of two: two elements become one, a tree
// becomes any of its descendants, and one list takes the elements of another.
func (s *shrinker) merge() {
	root := s.best
	for _, list := range root.places(isFilledList) {
		for i, j := range pairs(indices(list.kids)) {
			for _, joined := range s.joinings(list.kids[i], list.kids[j]) {
				early := slices.Concat(list.kids[:i], []*node{joined}, list.kids[i+1:j], list.kids[j+1:])
				late := slices.Concat(list.kids[:i], list.kids[i+1:j], []*node{joined}, list.kids[j+1:])
				if s.settles(s.replace(root, list.at, s.withKids(list.node, early))) ||
					s.settles(s.replace(root, list.at, s.withKids(list.node, late))) {
					return
				}
			}
		}
	}
	for a, b := range alikePairs(root.places(func(n *node) bool { return n.shape.sizable() })) {
		switch {
		case a.contains(b):
			if s.settles(s.replace(root, a.at, b.node)) {
				return
			}
		case isFilledList(a.node):
			if s.settles(s.replaceBoth(root, a, s.least(a.shape), b, s.join(a.node, b.node))) {
				return
			}
		}
	}
}

// joinings returns the values that may stand for both a and b: the two joined,
// or one of them with a single field that is joined with the other's, or is the
// other's, as two steps of a path make one.
func (sp *space) joinings(a, b *node) []*node {
	all := []*node{sp.join(a, b)}
	if a.shape.form == listForm || a.shape.form == functionForm || a.ctor != b.ctor {
		return all
	}
	for i := range a.kids {
		joined := sp.join(a.kids[i], b.kids[i])
		all = append(all, sp.withKid(a, i, joined), sp.withKid(b, i, joined), sp.withKid(a, i, b.kids[i]), sp.withKid(b, i, a.kids[i]))
	}
	return all
}

// alikePairs yields each two places of one shape.
func alikePairs(places []place) iter.Seq2[place, place] {
	return func(yield func(a, b place) bool) {
		for _, alike := range groupBy(places, func(p place) *shape { return p.shape }) {
			for a, b := range pairs(alike) {
				if !yield(a, b) {
					return
				}
			}
		}
	}
}

// reorder sorts and reverses lists, and swaps any two parts of one shape.
func (s *shrinker) reorder() {
	root := s.best
	for _, list := range root.places(isFilledList) {
		reversed := slices.Clone(list.kids)
		slices.Reverse(reversed)
		for _, kids := range [][]*node{slices.SortedFunc(slices.Values(list.kids), compareNodes), reversed} {
			if s.settles(s.replace(root, list.at, s.withKids(list.node, kids))) {
				return
			}
		}
	}
	for a, b := range alikePairs(root.places(func(*node) bool { return true })) {
		s.left--
		if s.spent() || !a.contains(b) && compareNodes(b.node, a.node) < 0 && s.try(s.replaceBoth(root, a, b.node, b, a.node)) {
			return
		}
	}
}
