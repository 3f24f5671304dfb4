package explore

import (
	"iter"
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
)

// A place is a part of an input, with its number there.
type place struct {
	*node
	at   int
	role role
}

// A role is the binder or field that a part fills. The elements of a list have
// the role of the list. Numbers of one role tend to mean the same kind of thing,
// such as keys or heights.
type role struct {
	owner       *shape
	ctor, field int
}

// contains reports whether other is p or a part of it.
func (p place) contains(other place) bool { return p.at <= other.at && other.at < p.at+p.size }

// places returns the parts of n that suit, in order.
func (n *node) places(suits func(*node) bool) (found []place) {
	var visit func(p place)
	visit = func(p place) {
		if suits(p.node) {
			found = append(found, p)
		}
		at := p.at + 1
		for i, kid := range p.kids {
			visit(p.kid(i, at))
			at += kid.size
		}
	}
	visit(place{node: n})
	return found
}

// place returns part number at of n.
func (n *node) place(at int) place {
	path := n.path(at)
	return path[len(path)-1]
}

// outermost returns the outermost part of n that contains p and has its shape.
func (n *node) outermost(p place) place {
	path := n.path(p.at)
	return path[slices.IndexFunc(path, func(outer place) bool { return outer.shape == p.shape })]
}

// path returns the places from n down to its part number at.
func (n *node) path(at int) []place {
	p := place{node: n}
	path := []place{p}
	for p.at < at {
		kid, within := p.locate(at - p.at)
		p = p.kid(kid, at-within)
		path = append(path, p)
	}
	return path
}

// kid returns the place of a kid, given its number in the input.
func (p place) kid(i, at int) place {
	if p.shape.form == listForm {
		return place{p.kids[i], at, p.role}
	}
	return place{p.kids[i], at, role{p.shape, p.ctor, i}}
}

// isInteger leaves out characters.
func isInteger(n *node) bool { return n.shape.form == intForm && !n.shape.char }

func isFilledList(n *node) bool { return n.shape.form == listForm && len(n.kids) > 0 }

// groupBy sorts items into groups that have one key each, in order of appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		i, seen := index[key(item)]
		if !seen {
			i = len(groups)
			index[key(item)], groups = i, append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

func byRole(places []place) [][]place { return groupBy(places, func(p place) role { return p.role }) }

// byValue groups the copies of each value.
func byValue(places []place) [][]place {
	type key struct {
		shape *shape
		hash  uint64
	}
	return groupBy(places, func(p place) key { return key{p.shape, p.hash} })
}

// pairs yields each two items, the earlier first. Neighbours come before the rest.
func pairs[T any](items []T) iter.Seq2[T, T] {
	return func(yield func(T, T) bool) {
		for apart := 1; apart < len(items); apart++ {
			for i := range items[apart:] {
				if !yield(items[i], items[i+apart]) {
					return
				}
			}
		}
	}
}

// update returns root with each of places changed. None may contain another.
func (sp *space) update(root *node, places []place, change func(place) *node) *node {
	if len(places) == 1 {
		return sp.replace(root, places[0].at, change(places[0]))
	}
	changed := make(map[int]*node, len(places))
	for _, p := range places {
		changed[p.at] = change(p)
	}
	sp.built += int64(len(places))
	return sp.rewrite(root, func(at int, _ *node) *node { return changed[at] })
}

// replaceBoth returns root with x at a and y at b. Neither may contain the other.
func (sp *space) replaceBoth(root *node, a place, x *node, b place, y *node) *node {
	if a.at > b.at {
		a, x, b, y = b, y, a, x
	}
	return sp.replace(sp.replace(root, b.at, y), a.at, x)
}

// plus returns the integer n moved by delta.
func plus(n *node, delta *big.Int) *node {
	return leaf(n.shape, eval.BigInt(new(big.Int).Add(n.value.BigInt(), delta)))
}

// shiftAll returns root with the integers at places moved by delta.
func (sp *space) shiftAll(root *node, places []place, delta *big.Int) *node {
	return sp.update(root, places, func(p place) *node { return plus(p.node, delta) })
}
