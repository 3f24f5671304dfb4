package explore

import (
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
)

// A node is an input, or a part of one, in a form that is easy to change. It
// is immutable. Parts are numbered in pre-order, from 0 for the node itself.
type node struct {
	shape *shape
	ctor  int
	// kids holds the fields of a record or constructor, or the elements of a
	// list. For a function it holds the default result, then keys and results
	// in turn; an affine function has none.
	kids  []*node
	value eval.Value
	size  int // in nodes
	measure
}

func leaf(s *shape, v eval.Value) *node {
	return &node{shape: s, value: v, size: 1, measure: measureLeaf(s, v)}
}

// A call is one application of a function input.
type call struct {
	function *node
	arg      eval.Value
}

// maxCalls is how many calls of one run are remembered.
const maxCalls = 32

// build returns the node with the given parts. It keeps kids.
func (sp *space) build(s *shape, ctor int, kids []*node) *node {
	n := &node{shape: s, ctor: ctor, kids: kids, size: 1, measure: measureKids(s, ctor, kids)}
	sp.built += int64(1 + len(kids))
	for _, kid := range kids {
		n.size += kid.size
	}
	switch s.form {
	case functionForm:
		n.value = eval.Host(func(arg eval.Value) (eval.Value, error) { return sp.apply(n, arg), nil })
	case listForm:
		n.value = s.data.New(1 - s.cons)
		for _, kid := range slices.Backward(kids) {
			n.value = s.data.New(s.cons, kid.value, n.value)
		}
	default:
		fields := make([]eval.Value, 0, 4)
		for _, kid := range kids {
			fields = append(fields, kid.value)
		}
		if s.form == recordForm {
			n.value = s.record.New(fields...)
		} else {
			n.value = s.data.New(ctor, fields...)
		}
	}
	return n
}

// apply looks arg up in the table f.
func (sp *space) apply(f *node, arg eval.Value) eval.Value {
	if len(sp.calls) < maxCalls {
		sp.calls = append(sp.calls, call{f, arg})
	}
	for row := f.kids[1:]; len(row) > 0; row = row[2:] {
		if eval.Same(row[0].value, arg) {
			return row[1].value
		}
	}
	return f.kids[0].value
}

// keyed reports whether the functions of shape s can tell arguments apart,
// which takes a domain that has values and that == can compare.
func (s *shape) keyed() bool { return !s.parts[0].hasFunction && s.parts[0].inhabited() }

// least returns the simplest value of the inhabited shape s.
func (sp *space) least(s *shape) *node {
	if s.least != nil {
		return s.least
	}
	switch {
	case s.char:
		s.least = leaf(s, eval.Int('a'))
	case s.numeric():
		s.least = leaf(s, s.form.nearest(new(big.Rat)))
	case s.form == boolForm:
		s.least = leaf(s, eval.Bool(false))
	case s.form == functionForm:
		s.least = sp.build(s, 0, []*node{sp.least(s.parts[1])})
	case s.form == listForm:
		s.least = sp.build(s, 0, nil)
	default:
		s.least = sp.rebuildAs(s, s.leastCtor, nil)
	}
	return s.least
}

// rebuildAs applies a constructor to those of spare that fit its fields, and to
// least values for the rest.
func (sp *space) rebuildAs(s *shape, ctor int, spare []*node) *node {
	spare = slices.Clone(spare)
	var kids []*node
	for _, field := range s.ctors[ctor].fields {
		if i := slices.IndexFunc(spare, func(n *node) bool { return n.shape == field }); i >= 0 {
			kids = append(kids, spare[i])
			spare = slices.Delete(spare, i, i+1)
		} else {
			kids = append(kids, sp.least(field))
		}
	}
	return sp.build(s, ctor, kids)
}

// withKids returns n with other kids.
func (sp *space) withKids(n *node, kids []*node) *node { return sp.build(n.shape, n.ctor, kids) }

// withKid returns n with one kid replaced.
func (sp *space) withKid(n *node, i int, kid *node) *node {
	kids := slices.Clone(n.kids)
	kids[i] = kid
	return sp.withKids(n, kids)
}

// locate returns which kid of n holds part i > 0, and the part's number in it.
func (n *node) locate(i int) (kid, within int) {
	for within = i - 1; within >= n.kids[kid].size; kid++ {
		within -= n.kids[kid].size
	}
	return kid, within
}

// part returns part i of n.
func (n *node) part(i int) *node {
	for i > 0 {
		var kid int
		kid, i = n.locate(i)
		n = n.kids[kid]
	}
	return n
}

// replace returns n with another part i.
func (sp *space) replace(n *node, i int, part *node) *node {
	if i == 0 {
		return part
	}
	kid, within := n.locate(i)
	return sp.withKid(n, kid, sp.replace(n.kids[kid], within, part))
}

// walk calls visit on n and, where that returns true, on its parts.
func (n *node) walk(visit func(i int, part *node) bool) { n.walkFrom(0, visit) }

func (n *node) walkFrom(i int, visit func(int, *node) bool) {
	if !visit(i, n) {
		return
	}
	i++
	for _, kid := range n.kids {
		kid.walkFrom(i, visit)
		i += kid.size
	}
}

// rewrite replaces each outermost part of n for which change returns a node.
// It returns n itself if there is none.
func (sp *space) rewrite(n *node, change func(i int, part *node) *node) *node {
	return sp.rewriteFrom(0, n, change)
}

func (sp *space) rewriteFrom(i int, n *node, change func(int, *node) *node) *node {
	other := change(i, n)
	if other != nil {
		return other
	}
	var kids []*node
	i++
	for k, kid := range n.kids {
		other := sp.rewriteFrom(i, kid, change)
		if other != kid {
			if kids == nil {
				kids = slices.Clone(n.kids)
			}
			kids[k] = other
		}
		i += kid.size
	}
	if kids == nil {
		return n
	}
	return sp.withKids(n, kids)
}

// same reports whether n and other are one value of one shape.
func (n *node) same(other *node) bool {
	return n == other || n.shape == other.shape && n.hash == other.hash && compareNodes(n, other) == 0
}

// replaceAll returns root with part in place of every copy of old.
func (sp *space) replaceAll(root, old, part *node) *node {
	return sp.rewrite(root, func(_ int, n *node) *node {
		if n.same(old) {
			return part
		}
		return nil
	})
}
