package explore

import (
	"math/big"
	"slices"
)

// together shrinks parts that must change at once. It stops at its first success.
func (s *shrinker) together() {
	root := s.best
	for _, pass := range []func(){s.copies, func() { s.zip(1, maxNodes) }, func() { s.slide(1) }, func() { s.slide(-1) }, s.transfer} {
		if s.best == root && s.left > 0 {
			pass()
		}
	}
}

// copies shrinks all the copies of a value as one, for each value that has some.
func (s *shrinker) copies() {
	var repeated []*node
	copies := map[uint64]int{}
	s.best.walk(func(_ int, n *node) bool {
		s.left -= int64(min(n.size, 64))
		hash := n.value.Hash()
		if copies[hash]++; copies[hash] == 2 && !n.shape.hasFunction {
			repeated = append(repeated, n)
		}
		return true
	})
	for _, n := range repeated {
		root := s.best
		s.left -= int64(root.size)
		s.whole(n, func(simpler *node) *node { return s.replaceAll(root, n, simpler) })
	}
}

// maxPartners is how many parts are tried in pairs.
const maxPartners = 12

// partners returns the numbers of the first few parts of the best input that suit.
func (s *shrinker) partners(suits func(*node) bool) (found []int) {
	s.best.walk(func(at int, n *node) bool {
		if len(found) < maxPartners && suits(n) {
			found = append(found, at)
		}
		return len(found) < maxPartners
	})
	return found
}

// zip drops the same run, of at least some length, from two lists, which may have
// to be equally long. It tries each length at so many places, from the end.
func (s *shrinker) zip(shortest, places int) {
	root := s.best
	lists := s.partners(func(n *node) bool { return n.shape.form == listForm && len(n.kids) > 0 })
	for i, first := range lists {
		a := root.part(first)
		for _, second := range lists[i+1:] {
			b := root.part(second)
			if second < first+a.size || len(a.kids) != len(b.kids) {
				continue
			}
			without := func(n *node, from, to int) *node { return s.withKids(n, slices.Concat(n.kids[:from], n.kids[to:])) }
			for run := (len(a.kids) + 1) / 2; run >= shortest; run /= 2 {
				for to := len(a.kids); to >= run && to > len(a.kids)-places*run && s.left > 0; to -= run {
					if s.accept(s.replace(s.replace(root, second, without(b, to-run, to)), first, without(a, to-run, to))) {
						return
					}
				}
			}
		}
	}
}

// transfer adds one integer to another, which keeps their sum.
func (s *shrinker) transfer() {
	root := s.best
	numbers := s.partners(func(n *node) bool { return n.shape.form == intForm && !n.shape.char && !s.isLeast(n) })
	for i, from := range numbers {
		for _, to := range numbers[i+1:] {
			a, b := root.part(from), root.part(to)
			if sum := s.join(b, a); sum != nil && s.accept(s.replace(s.replace(root, to, sum), from, s.least(a.shape))) {
				return
			}
		}
	}
}

// slide moves the integers of one sign towards zero by one amount: all of them,
// or else all from some size on.
func (s *shrinker) slide(sign int) {
	root := s.best
	moves := func(n *node) bool { return n.shape.form == intForm && !n.shape.char && n.value.BigInt().Sign() == sign }
	var sizes []*big.Int
	root.walk(func(_ int, n *node) bool {
		if moves(n) {
			sizes = append(sizes, new(big.Int).Abs(n.value.BigInt()))
		}
		return true
	})
	slices.SortFunc(sizes, (*big.Int).Cmp)
	for i := 0; i+1 < len(sizes) && s.left > 0 && s.best == root; i++ {
		if i > 0 && sizes[i].Cmp(sizes[i-1]) == 0 {
			continue
		}
		lessen(sizes[i], func(size *big.Int) bool {
			delta := mul(new(big.Rat).SetInt(new(big.Int).Sub(size, sizes[i])), whole(sign))
			return s.accept(s.rewrite(root, func(_ int, n *node) *node {
				if moves(n) && n.value.BigInt().CmpAbs(sizes[i]) >= 0 {
					return shifted(n, delta)
				}
				return nil
			}))
		})
	}
}
