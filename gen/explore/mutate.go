package explore

import (
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
)

// mutate returns root with one random change. donor is another input, from
// which parts may be taken.
func (g *generator) mutate(root, donor *node) *node {
	g.restyle()
	at := g.pick(root)
	old := root.part(at)
	var part *node
	switch g.IntN(10) {
	case 0:
		part = g.fresh(old.shape, g.size())
	case 1:
		part = g.borrow(old.shape, choose(g, root, root, donor))
	case 2:
		// Inputs that are nearly equal tell comparisons apart.
		part = g.borrow(old.shape, root)
		if part != nil {
			inner := g.pick(part)
			part = g.replace(part, inner, g.tweak(part.part(inner)))
		}
	case 3:
		part = g.literal(old.shape)
	}
	if part == nil {
		part = g.tweak(old)
	}
	if g.oneIn(6) {
		return g.replaceAll(root, old, part)
	}
	return g.replace(root, at, part)
}

// pick returns the number of a random part of n. Half the time every part is as
// likely as another, and otherwise a number is not drowned by a long list.
func (g *generator) pick(n *node) (at int) {
	if n.shape != g.root && g.oneIn(n.size) || n.size == 1 {
		return 0
	}
	if g.oneIn(2) {
		return 1 + g.IntN(n.size-1)
	}
	for len(n.kids) > 0 && (at == 0 || g.oneIn(2)) {
		kid := choose(g, 0, len(n.kids)-1, g.IntN(len(n.kids)), g.IntN(len(n.kids)))
		at++
		for _, before := range n.kids[:kid] {
			at += before.size
		}
		n = n.kids[kid]
	}
	return at
}

// pickWhere returns the number of a random part of n that suits, or -1.
func (g *generator) pickWhere(n *node, suits func(*node) bool) int {
	for range 3 {
		at := g.pick(n)
		if suits(n.part(at)) {
			return at
		}
	}
	picked, seen := -1, 0
	n.walk(func(at int, part *node) bool {
		if suits(part) {
			seen++
			if g.oneIn(seen) {
				picked = at
			}
		}
		return true
	})
	return picked
}

// borrow returns a part of from that has the type of s, or nil.
func (g *generator) borrow(s *shape, from *node) *node {
	at := g.pickWhere(from, func(n *node) bool { return n.shape == s || n.shape.form == intForm && s.form == intForm })
	if at < 0 {
		return nil
	}
	if s.form == intForm {
		return leaf(s, from.part(at).value)
	}
	return from.part(at)
}

// literal returns a string, list or other literal of the program that has shape
// s, or nil.
func (g *generator) literal(s *shape) *node {
	if s.ctors == nil || len(g.literals.data) == 0 {
		return nil
	}
	for range 3 {
		n := g.adopt(s, choose(g, g.literals.data...), maxNodes)
		if n != nil {
			return n
		}
	}
	return nil
}

// tweak returns a value that is like n.
func (g *generator) tweak(n *node) *node {
	if n.shape.isText() && g.oneIn(4) {
		text := g.tweakNumeral(n)
		if text != nil {
			return text
		}
	}
	switch s := n.shape; {
	case s.numeric():
		return g.tweakNumber(n)
	case s.form == boolForm:
		return leaf(s, eval.Bool(!n.value.Bool()))
	case s.grows() && g.oneIn(8):
		return g.arrange(n, g.arrangement())
	case s.form == listForm && s.elem.inhabited():
		return g.withKids(n, g.tweakList(s, slices.Clone(n.kids)))
	case s.form == dataForm:
		return g.tweakData(n)
	}
	return g.small(n.shape)
}

func (g *generator) tweakNumber(n *node) *node {
	r := exact(n.value)
	choice := g.IntN(8)
	switch {
	case r == nil || choice < 3:
		return leaf(n.shape, g.scalar(n.shape))
	case choice < 5:
		return leaf(n.shape, g.beside(n.value))
	case choice == 5:
		return shifted(n, whole(g.sign()*choose(g, 2, 3, 'a'-'A', 1+g.IntN(16))))
	case choice == 6 && !g.smallOnly():
		return shifted(n, mul(whole(g.sign()), choose(g, exact(g.known()), new(big.Rat).SetInt(g.round()))))
	}
	return leaf(n.shape, n.shape.form.nearest(mul(r, choose(g, whole(-1), whole(2), big.NewRat(1, 2)))))
}

// tweakList changes the elements of a list of shape s. It may change kids.
func (g *generator) tweakList(s *shape, kids []*node) []*node {
	from := choose(g, 0, len(kids), g.IntN(len(kids)+1), g.IntN(len(kids)+1))
	to := from + g.IntN(1+g.IntN(len(kids)-from+1))
	switch g.IntN(10) {
	case 0:
		return slices.Delete(kids, from, to)
	case 1:
		return slices.Delete(kids, max(from, 1)-1, max(from, min(len(kids), 1)))
	case 2:
		return slices.Insert(kids, to, slices.Clone(kids[min(from, max(to, 1)-1):to])...)
	case 3:
		slices.Reverse(kids[from:max(to, min(from+2, len(kids)))])
		return kids
	case 4:
		return g.resizer(s, kids)(g.size())
	case 5, 6:
		piece := g.literal(s)
		if piece != nil {
			return slices.Insert(kids, from, piece.kids...)
		}
	case 7:
		if s.elem.char {
			return slices.Insert(kids, from, characters(s, choose(g, fragments[:]...))...)
		}
	case 8:
		// A palindrome.
		mirror := slices.Clone(kids)
		slices.Reverse(mirror)
		return append(kids, mirror[min(g.IntN(2), len(mirror)):]...)
	}
	return slices.Insert(kids, from, g.small(s.elem))
}

// resizer returns a function that cuts or continues a list to any length. It
// continues in one of the ways that keep a list sorted, distinct or valid.
func (g *generator) resizer(s *shape, kids []*node) func(length int) []*node {
	if len(kids) == 0 {
		kids = []*node{g.small(s.elem)}
	}
	period, step := choose(g, 1, len(kids)), 0
	if s.elem.numeric() && !s.elem.char && g.oneIn(2) {
		period, step = 1, g.mostlyPositive()
	}
	atFront := step == 0 && g.oneIn(4)
	return func(length int) []*node {
		resized := slices.Clone(kids[:min(length, len(kids))])
		for len(resized) < length {
			next := resized[len(resized)-period]
			if step != 0 {
				next = stepped(next, step)
			}
			resized = append(resized, next)
		}
		if atFront && length > len(kids) {
			return slices.Concat(resized[len(kids):], kids)
		}
		return resized
	}
}

// stepped is shifted for a small step, and quick on a small integer.
func stepped(n *node, step int) *node {
	if x, ok := n.value.Int64(); ok && x == int64(int32(x)) {
		return leaf(n.shape, eval.Int(x+int64(step)))
	}
	return shifted(n, whole(step))
}

// tweakData gives n another constructor, puts it under one, or swaps two fields.
func (g *generator) tweakData(n *node) *node {
	s := n.shape
	index := g.IntN(len(s.ctors))
	choice := g.IntN(5)
	switch {
	case s.ctors[index].leastSize() > maxNodes:
	case choice == 0:
		return g.rebuildAs(s, index, n.kids)
	case choice == 1 && len(n.kids) > 1:
		i, j := g.IntN(len(n.kids)), g.IntN(len(n.kids))
		if n.kids[i].shape == n.kids[j].shape {
			return g.withKid(g.withKid(n, i, n.kids[j]), j, n.kids[i])
		}
	case choice == 2:
		deepen := g.deepener(n)
		if deepen != nil {
			deeper := deepen(g.size())
			if deeper != nil {
				return deeper
			}
		}
	case choice == 3:
		parent := g.fresh(s, 1+g.IntN(2))
		at := g.pickWhere(parent, func(part *node) bool { return part != parent && part.shape == s })
		if at > 0 {
			return g.replace(parent, at, n)
		}
	}
	return g.small(s)
}

// deepener returns a function that repeats, any number of times, the step from
// n down to a nearest part of its own shape. That function returns nil for a
// result that is too large. It is itself nil if n has no such part.
func (g *generator) deepener(n *node) func(times int) *node {
	var below []int
	n.walk(func(at int, part *node) bool {
		if at > 0 && part.shape == n.shape {
			below = append(below, at)
		}
		return at == 0 || part.shape != n.shape
	})
	if below == nil {
		return nil
	}
	at := choose(g, below...)
	return func(times int) *node {
		deep := n.part(at)
		if times*(n.size-deep.size) > maxNodes {
			return nil
		}
		for range times {
			deep = g.replace(n, at, deep)
		}
		return deep
	}
}

func (g *generator) affine(s *shape) *node {
	offset, _ := g.int().Int64()
	return leaf(s, eval.Affine(choose[int64](g, 1, 1, -1, 2, -2, 3), choose(g, 0, offset)))
}
