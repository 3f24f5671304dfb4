package explore

import (
	"cmp"
	"math/big"
	"slices"
)

// A way is one manner of making an input that should get past the guards. Each
// has a rate of its own, so a steering learns which parts are free to change.
type way struct {
	method  method
	role    role // of the part that changes
	variant int
}

type method uint8

const (
	byNewTemplate method = iota
	byOldTemplate
	byBuilding  // through the program's own functions
	byRepairing // from what a failed guard compared
	byInserting // into a list, or several
	byComposing // a tree from smaller ones
	byCopying   // a part over another of its shape
	byMutating
	byRedrawing
	byRenaming // all the copies of a value
	byShifting // many numbers by one amount
	byShuffling
	methods
)

// grows reports whether m can lead to larger inputs than the pool has.
func (m method) grows() bool { return m <= byCopying }

// propose picks a way of some method, and returns the function that goes it, or
// nil if the method has nothing to work on. base, which may be nil, has passed
// the guards.
func (s *steering) propose(m method, base *entry) (way, func() *node) {
	g, w := s.g, way{method: m}
	switch {
	case m == byNewTemplate:
		return w, func() *node {
			r := g.relatedTemplate()
			s.templates = append(s.templates, r)
			return g.follow(r.atSize(s.realSize))
		}
	case m == byOldTemplate && len(s.templates) > 0:
		w.variant = g.IntN(len(s.templates))
		return w, func() *node { return g.follow(s.templates[w.variant].atSize(s.realSize)) }
	case m == byBuilding:
		return s.proposeBuilding(base)
	case m == byRepairing:
		return w, func() *node {
			if base == nil || g.oneIn(2) {
				return g.follow(g.relatedTemplate().atSize(func() int { return g.IntN(s.realSize() + 1) }))
			}
			return g.mutate(base.input, base.input)
		}
	case base == nil || base.input.size == 1:
		return w, nil
	}
	return s.proposeChange(m, base.input)
}

// proposeChange is propose for the methods that start at some part of root.
func (s *steering) proposeChange(m method, root *node) (way, func() *node) {
	g := s.g
	at := g.pick(root)
	if m == byInserting || m == byShuffling {
		at = g.pickWhere(root, func(n *node) bool { return n.shape.form == listForm && n.shape.elem.inhabited() })
	} else if m == byComposing {
		at = g.pickWhere(root, func(n *node) bool { return n.shape.form == dataForm && n.shape.grows() })
	}
	if at < 0 {
		return way{}, nil
	}
	p := root.place(at)
	w := way{m, p.role, int(p.shape.form)}
	with := func(part *node) *node { return g.replace(root, p.at, cmp.Or(part, p.node)) }
	switch m {
	case byInserting:
		w.variant = g.IntN(2 * insertions)
		return w, func() *node { return g.insert(root, p, w.variant%insertions, w.variant >= insertions) }
	case byComposing:
		// Only at the top of a tree does no other part depend on the result.
		p = root.outermost(p)
		w.role, w.variant = p.role, g.IntN(4)
		return w, func() *node { return with(s.compose(p.node, w.variant)) }
	case byCopying:
		return w, func() *node { return with(g.borrow(p.shape, choose(g, root, s.pick().input))) }
	case byMutating:
		return w, func() *node { return with(g.tweak(p.node)) }
	case byRedrawing:
		return w, func() *node { return with(g.fresh(p.shape, p.elements+g.IntN(3))) }
	case byRenaming:
		return w, func() *node { return g.replaceAll(root, p.node, g.tweak(p.node)) }
	case byShifting:
		w.variant = g.IntN(3)
		return w, func() *node { return g.shift(root, p, w.variant) }
	case byShuffling:
		return w, func() *node {
			kids := slices.Clone(p.kids)
			g.Shuffle(len(kids), func(i, j int) { kids[i], kids[j] = kids[j], kids[i] })
			return with(g.withKids(p.node, kids))
		}
	}
	return w, nil
}

// shift moves the integer at p, and with it those of its role, those that are no
// smaller, or all.
func (g *generator) shift(root *node, p place, variant int) *node {
	if !isInteger(p.node) {
		return nil
	}
	moved := slices.DeleteFunc(root.places(isInteger), func(other place) bool {
		return variant == 0 && other.role != p.role || variant == 1 && compareValues(other, p) < 0
	})
	delta := big.NewInt(1 + g.Int64N(1<<g.IntN(8)))
	if variant != 1 && g.oneIn(2) {
		delta.Neg(delta)
	}
	return g.shiftAll(root, moved, delta)
}

// The elements that insert can add.
const (
	freshElement   = iota
	reusedElement  // made of the input's own parts
	similarElement // like its neighbour
	nextElement    // the last with higher numbers, at the end
	insertions
)

// insert gives a list in root one more element. If inStep, every binder that is a
// list gets one too, and the same where it can.
func (g *generator) insert(root *node, list place, kind int, inStep bool) *node {
	lists := []place{list}
	if inStep {
		lists = root.places(func(n *node) bool {
			return n.shape.form == listForm && n.shape.elem.inhabited() && slices.Contains(root.kids, n)
		})
	}
	at, elem := g.element(root, list.node, kind)
	return g.update(root, lists, func(p place) *node {
		added := elem
		if p.shape != list.shape {
			_, added = g.element(root, p.node, kind)
		}
		return g.withKids(p.node, slices.Insert(slices.Clone(p.kids), max(len(p.kids)-len(list.kids)+at, 0), added))
	})
}

// element returns a new one for a list in root, and where it should go.
func (g *generator) element(root, list *node, kind int) (at int, elem *node) {
	at, elem = g.IntN(len(list.kids)+1), g.small(list.shape.elem)
	switch {
	case kind == reusedElement:
		elem = g.rewrite(elem, func(_ int, n *node) *node {
			if len(n.kids) == 0 || g.oneIn(3) {
				return g.borrow(n.shape, root)
			}
			return nil
		})
	case kind == freshElement || len(list.kids) == 0:
	case kind == similarElement:
		elem = list.kids[max(at-1, 0)]
		inner := g.pick(elem)
		elem = g.replace(elem, inner, g.tweak(elem.part(inner)))
	default:
		at, elem = len(list.kids), list.kids[len(list.kids)-1]
		elem = g.shiftAll(elem, elem.places(isInteger), big.NewInt(1+g.Int64N(1+g.Int64N(20))))
	}
	return at, elem
}

// compose puts a tree that met the guards under a new node, beside itself or a
// tree of about its size. Most invariants then fail at that node alone, where they
// can be repaired. An order does not, so one role of numbers may be arranged afresh.
func (s *steering) compose(tree *node, role int) *node {
	g := s.g
	g.split, g.distribution = evenly, byteValues
	parent := g.fresh(tree.shape, 1)
	siblings := []*node{tree, tree}
	for _, near := range []*node{tree, s.pick().input} {
		for _, kid := range near.kids {
			if kid.shape == tree.shape {
				siblings = append(siblings, kid)
			}
		}
	}
	kids := slices.Clone(parent.kids)
	for i, kid := range kids {
		if kid.shape == tree.shape {
			kids[i] = choose(g, siblings...)
		}
	}
	parent = g.withKids(parent, kids)
	if role == 0 {
		return parent
	}
	order := g.arrangement()
	order.role = role
	return g.arrange(parent, order)
}
