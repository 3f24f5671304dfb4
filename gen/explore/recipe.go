package explore

import (
	"slices"

	"github.com/oath/oath/eval"
)

// A recipe says how to draw the value of each binder. It can be followed again
// at other sizes, and the inputs tend to get past the same guards.
type recipe []portion

type portion struct {
	style
	size  int
	order *arrangement // may be nil
	echo  bool         // a list ends with its first element again
	count bool         // an integer is the size itself
}

// input draws a value for each binder.
func (g *generator) input() *node { return g.follow(g.recipe()) }

func (g *generator) recipe() recipe {
	r, size := make(recipe, len(g.root.parts)), 0
	for i, s := range g.root.parts {
		if i == 0 || g.oneIn(2) {
			g.restyle()
			size = g.size()
		}
		if r[i] = (portion{style: g.style, size: size, echo: s.form == listForm && g.oneIn(8)}); s.grows() && g.oneIn(3) {
			r[i].order = g.arrangement()
		}
	}
	return r
}

func (g *generator) follow(r recipe) *node {
	kids := make([]*node, len(r))
	for i, p := range r {
		g.style = p.style
		kid := g.fresh(g.root.parts[i], p.size)
		if p.count {
			kid = leaf(kid.shape, eval.Int(int64(p.size)))
		}
		if p.order != nil {
			kid = g.arrange(kid, p.order)
		}
		if p.echo && len(kid.kids) > 1 {
			kid = g.withKids(kid, slices.Concat(kid.kids, kid.kids[:1]))
		}
		kids[i] = kid
	}
	if len(kids) > 1 && g.oneIn(2) {
		i, j := g.IntN(len(kids)), g.IntN(len(kids))
		if kids[i].size > kids[j].size {
			i, j = j, i
		}
		if part := g.related(kids[i].shape, kids[j]); part != nil && part != kids[j] && !r[i].count {
			kids[i] = part
		}
	}
	return g.build(g.root, 0, kids)
}

// related returns a value of shape s that has to do with another binder's, or
// nil: what is looked for in a list or a tree should often be there, and an
// index should often be near the end.
func (g *generator) related(s *shape, other *node) *node {
	if s.form == intForm && other.shape.form == listForm && g.oneIn(3) {
		return leaf(s, eval.Int(int64(len(other.kids)+1-g.IntN(3))))
	}
	return g.borrow(s, other)
}
