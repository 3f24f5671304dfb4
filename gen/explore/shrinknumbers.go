package explore

import (
	"iter"
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
)

func compareValues(a, b place) int { return a.value.BigInt().Cmp(b.value.BigInt()) }

// renumber gives the integers consecutive values in the order that they have,
// which is all that a program sees if it only compares them. It does so for all
// of them, and for each role.
func (s *shrinker) renumber() {
	for i := range 1 + min(len(byRole(s.best.places(isInteger))), maxRoles) {
		root := s.best
		numbers := root.places(isInteger)
		group := append([][]place{numbers}, byRole(numbers)...)[i]
		if len(group) < 2 {
			continue
		}
		slices.SortStableFunc(group, compareValues)
		values := byValue(group)
		ranks := map[uint64]int{}
		for rank, copies := range values {
			ranks[copies[0].hash] = rank
		}
		for _, first := range []int{-(len(values) - 1) / 2, 0, 1} {
			if s.try(s.update(root, group, func(p place) *node { return leaf(p.shape, eval.Int(int64(first+ranks[p.hash]))) })) {
				break
			}
		}
	}
}

// maxRoles is how many roles are tried in all their combinations.
const maxRoles = 8

// groups yields sets of integers of root that may have to move together.
func groups(root *node) iter.Seq[[]place] {
	numbers := root.places(isInteger)
	return func(yield func([]place) bool) {
		offer := func(group []place) bool { return len(group) < 2 || yield(group) }
		// Those from some value outwards, to close a gap.
		sorted := slices.SortedStableFunc(slices.Values(numbers), compareValues)
		for i := range sorted {
			if (i == 0 || sorted[i].hash != sorted[i-1].hash) && !(offer(sorted[i:]) && offer(sorted[:i])) {
				return
			}
		}
		roles := byRole(numbers)
		for subset := 1; subset < 1<<min(len(roles), maxRoles); subset++ {
			var group []place
			for i, places := range roles {
				if subset>>i&1 == 1 {
					group = append(group, places...)
				}
			}
			if !offer(group) {
				return
			}
		}
		for _, part := range root.places(func(n *node) bool { return n.size > 2 }) {
			if !offer(slices.DeleteFunc(slices.Clone(numbers), func(p place) bool { return !part.contains(p) })) {
				return
			}
		}
		for a, b := range pairs(byValue(numbers)) {
			if !offer(slices.Concat(a, b)) {
				return
			}
		}
		for a, b := range pairs(numbers) {
			if !offer([]place{a, b}) {
				return
			}
		}
	}
}

// goAsFar looks for the greatest part of distance by which move keeps the
// failure, and reports whether the pass is over.
func (s *shrinker) goAsFar(distance *big.Int, move func(by *big.Int) *node) bool {
	before, whole := s.best, new(big.Int).Abs(distance)
	s.left--
	lessen(whole, func(short *big.Int) bool {
		by := new(big.Int).Sub(whole, short)
		return !s.spent() && s.try(move(by.Mul(by, big.NewInt(int64(distance.Sign())))))
	})
	return s.best != before || s.spent()
}

// shiftTogether moves a group by one amount, which keeps its differences. It goes
// towards where the group's median is zero, or else its first member.
func (s *shrinker) shiftTogether() {
	root := s.best
	for group := range groups(root) {
		s.left -= workPerNode * int64(len(group))
		sorted := slices.SortedFunc(slices.Values(group), compareValues)
		for _, anchor := range []place{sorted[(len(sorted)-1)/2], sorted[len(sorted)/2], group[0]} {
			if s.goAsFar(new(big.Int).Neg(anchor.value.BigInt()), func(by *big.Int) *node { return s.shiftAll(root, group, by) }) {
				return
			}
		}
	}
}

// moveWeight takes from one integer and gives to another, which keeps their sum.
func (s *shrinker) moveWeight() {
	root := s.best
	for a, b := range pairs(root.places(isInteger)) {
		moved := s.goAsFar(a.value.BigInt(), func(by *big.Int) *node {
			return s.replaceBoth(root, a, plus(a.node, new(big.Int).Neg(by)), b, plus(b.node, by))
		})
		if moved {
			return
		}
	}
}

// scaleTogether lowers the common factor of a group, which keeps its ratios, and
// changes the sign of all its members.
func (s *shrinker) scaleTogether() {
	root := s.best
	for group := range groups(root) {
		factor := new(big.Int)
		for _, p := range group {
			factor.GCD(nil, nil, factor, p.value.BigInt())
		}
		s.left -= workPerNode * int64(len(group))
		withFactor := func(other *big.Int) bool {
			return !s.spent() && s.try(s.update(root, group, func(p place) *node {
				n := new(big.Int).Quo(p.value.BigInt(), factor)
				return leaf(p.shape, eval.BigInt(n.Mul(n, other)))
			}))
		}
		if factor.Sign() != 0 && !withFactor(new(big.Int).Neg(factor)) {
			lessen(factor, withFactor)
		}
		if s.best != root || s.spent() {
			return
		}
	}
}

// maxJump is how far from zero, and from where it is, an integer tries every value.
const maxJump = 12

// jump takes an integer, alone or with its copies, over values that do not fail:
// to each small value, each nearby one, and each other integer or its far side.
func (s *shrinker) jump() {
	root := s.best
	numbers := root.places(isInteger)
	values := byValue(numbers)
	for _, group := range slices.Concat(values, slices.Collect(slices.Chunk(numbers, 1))) {
		n := group[0].value.BigInt()
		var targets []*big.Int
		for step := range int64(maxJump + 1) {
			nearer := new(big.Int).Sub(n, big.NewInt(step*int64(n.Sign())))
			targets = append(targets, big.NewInt(step), big.NewInt(-step), nearer, new(big.Int).Neg(nearer))
		}
		for _, others := range values {
			other := others[0].value.BigInt()
			targets = append(targets, other, new(big.Int).Sub(new(big.Int).Lsh(other, 1), n))
		}
		s.left -= int64(len(targets))
		for _, to := range targets {
			if s.spent() || compareInts(to, n) < 0 && s.try(s.shiftAll(root, group, new(big.Int).Sub(to, n))) {
				return
			}
		}
	}
}
