package explore

import "slices"

// An arrangement is an order for the numbers in a value.
type arrangement struct {
	direction     int
	inOrder       bool // see visitingOrder
	role          int  // if positive, picks the one role of numbers that change
	least, spread int  // of the step from one number to the next
}

func (g *generator) arrangement() *arrangement {
	return &arrangement{choose(g, 1, 1, 1, -1), !g.oneIn(4), g.IntN(2) * (1 + g.IntN(12)), choose(g, 1, 1, 0), choose(g, 1, 2, 10)}
}

// arrange gives the numbers in n new values that rise or fall. That makes a
// list sorted, and a tree a search tree or a heap.
func (g *generator) arrange(n *node, a *arrangement) *node {
	last := map[*shape]*node{}
	var only []place
	if a.role > 0 {
		if roles := byRole(n.places(func(n *node) bool { return n.shape.numeric() })); roles != nil {
			only = roles[a.role%len(roles)]
		}
	}
	var visit func(p place) *node
	visit = func(p place) *node {
		n := p.node
		if n.shape.numeric() && (only == nil || p.role == only[0].role) {
			if previous := last[n.shape]; previous != nil {
				n = stepped(previous, a.direction*(a.least+g.IntN(a.spread)))
			}
			last[n.shape] = n
			return n
		}
		if len(n.kids) == 0 || n.shape.form == functionForm {
			return n
		}
		kids := slices.Clone(n.kids)
		for _, i := range visitingOrder(n, a.inOrder) {
			kids[i] = visit(p.kid(i, 0))
		}
		return g.withKids(n, kids)
	}
	return visit(place{node: n})
}

// visitingOrder lists the kids of n with its own fields before its subtrees, or
// if inOrder after the first of several.
func visitingOrder(n *node, inOrder bool) []int {
	var subtrees, order []int
	if n.shape.form == dataForm {
		subtrees = n.shape.ctors[n.ctor].recursive
	}
	rest := subtrees
	if inOrder && len(subtrees) > 1 {
		order, rest = append(order, subtrees[0]), subtrees[1:]
	}
	for i := range n.kids {
		if !slices.Contains(subtrees, i) {
			order = append(order, i)
		}
	}
	return append(order, rest...)
}
