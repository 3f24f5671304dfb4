package explore

import (
	"math/rand/v2"
	"slices"
)

// A generator draws inputs, and changes them at random.
type generator struct {
	*rand.Rand
	*space
	literals *dictionary
	awkward  []rune

	style     // of what is now being drawn
	room  int // nodes, after which only least values are drawn
	// ceiling bounds the size that is asked of a value. At 0 all that is drawn is
	// short, and has small numbers.
	ceiling int
}

// A style is what the parts of one value have in common.
type style struct {
	distribution distribution
	edge         int // which one the extremes are near
	split        split
}

// A split is how a value's size is shared among its parts, which decides
// whether a tree is balanced or deep.
type split uint8

const (
	randomly split = iota
	evenly
	toFirst
	toLast
	toAnyOne
	splits
)

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }
func (g *generator) sign() int        { return 2*g.IntN(2) - 1 }
func (g *generator) smallOnly() bool  { return g.ceiling == 0 }

func choose[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

// restyle picks the style of the next values.
func (g *generator) restyle() {
	g.distribution = min(distribution(g.IntN(int(distributions)+2)), anyValues)
	if g.smallOnly() {
		g.distribution = distribution(g.IntN(int(smallDistributions)))
	}
	g.edge = g.IntN(1 << 16)
	g.split = choose(g, randomly, split(g.IntN(int(splits))))
}

// size draws the length of a list, or the number of inner nodes of a tree.
func (g *generator) size() int {
	switch {
	case g.smallOnly():
		return g.IntN(1 + g.IntN(12))
	case !g.oneIn(5):
		return min(g.IntN(1+g.IntN(12)), g.ceiling)
	case !g.oneIn(4):
		return min(g.IntN(40), g.ceiling)
	}
	n, _ := g.known().Int64()
	if n < 8 || n > int64(g.ceiling) || g.oneIn(3) {
		n = choose[int64](g, 16, 32, 50, 64, 100, 128, 256, 1<<(4+g.IntN(12)), choose[int64](g, 200, 500, 1000, 2000, 10_000))
	}
	return min(int(n)+g.IntN(4)-1, g.ceiling)
}

// fresh draws a value of the inhabited shape s.
func (g *generator) fresh(s *shape, size int) *node {
	g.room = 64 + 6*size
	return g.draw(s, size)
}

// small draws a value of the inhabited shape s to be part of another.
func (g *generator) small(s *shape) *node { return g.fresh(s, g.IntN(4)) }

func (g *generator) draw(s *shape, size int) *node {
	g.room--
	if g.room < 0 && s.form >= functionForm {
		return g.least(s)
	}
	switch s.form {
	case functionForm:
		return g.function(s, size)
	case listForm:
		if s.isText() && 0 < size && size < 12 && g.oneIn(10) {
			return g.formatted(s)
		}
		return g.list(s, size)
	case recordForm, dataForm:
		return g.construct(s, g.constructor(s, size), size)
	}
	return leaf(s, g.scalar(s))
}

func (g *generator) function(s *shape, size int) *node {
	if s.takesAffine() && g.oneIn(2) {
		return g.affine(s)
	}
	size = min(size, 4)
	kids := []*node{g.draw(s.parts[1], size/2)}
	for rows := g.IntN(4); rows > 0 && s.keyed(); rows-- {
		kids = append(kids, g.draw(s.parts[0], size/2), g.draw(s.parts[1], size/2))
	}
	return g.build(s, 0, kids)
}

func (g *generator) list(s *shape, size int) *node {
	length := size
	switch {
	case !s.elem.inhabited():
		length = 0
	case size == 0 || !s.elem.grows() || g.split == toAnyOne:
	case g.split == randomly:
		length = 1 + g.IntN(size)
	case g.split == evenly:
		length = min(size, 2+g.IntN(3))
	default:
		length = min(size, choose(g, 1, 1, 1, 2))
	}
	kids := make([]*node, length)
	for i, share := range g.share(size-length+1, length) {
		kids[i] = g.draw(s.elem, share)
	}
	return g.build(s, 0, kids)
}

// constructor picks one that can use up size: a recursive one if size allows,
// and any other where it does not.
func (g *generator) constructor(s *shape, size int) int {
	suits := func(c ctor) bool { return c.recursive == nil }
	if size > 0 && (g.split == evenly || !g.oneIn(2+size*size*size)) && s.grows() {
		suits = func(c ctor) bool { return c.recursive != nil }
		if !slices.ContainsFunc(s.ctors, suits) {
			suits = ctor.grows
		}
	}
	picked, seen := s.leastCtor, 0
	for i, c := range s.ctors {
		if c.leastSize() <= maxNodes && suits(c) {
			seen++
			if g.oneIn(seen) {
				picked = i
			}
		}
	}
	return picked
}

// construct shares size among the recursive fields or, if there are none, among
// all that can grow.
func (g *generator) construct(s *shape, index, size int) *node {
	c := s.ctors[index]
	growing := c.recursive
	if growing != nil {
		size = max(size-1, 0)
	} else {
		for i, field := range c.fields {
			if field.grows() {
				growing = append(growing, i)
			}
		}
	}
	shares := g.share(size, len(growing))
	kids := make([]*node, len(c.fields))
	for i, field := range c.fields {
		if nth := slices.Index(growing, i); nth >= 0 {
			kids[i] = g.draw(field, shares[nth])
		} else {
			kids[i] = g.draw(field, g.IntN(min(size, 3)+1))
		}
	}
	return g.build(s, index, kids)
}

// share splits size into n parts.
func (g *generator) share(size, n int) []int {
	shares := make([]int, n)
	switch {
	case n == 0:
	case g.split == toFirst:
		shares[0] = size
	case g.split == toLast:
		shares[n-1] = size
	case g.split == toAnyOne:
		shares[g.IntN(n)] = size
	default:
		for i := range shares {
			shares[i] = size / (n - i)
			if g.split == randomly && i < n-1 {
				shares[i] = g.IntN(min(size, 2*shares[i]+1) + 1)
			}
			size -= shares[i]
		}
	}
	return shares
}
