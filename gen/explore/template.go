package explore

import (
	"slices"

	"github.com/oath/oath/eval"
)

// A template says how to draw the value of each binder. It can be followed again
// at other sizes, and the inputs tend to get past the same guards.
type template []binderTemplate

type binderTemplate struct {
	style
	size  int
	order *arrangement // may be nil
	echo  bool         // a list ends with its first element again
	reuse bool         // it is made of the other binders' parts
	count bool         // an integer is the size itself
}

// input draws a value for each binder.
func (g *generator) input() *node { return g.follow(g.template()) }

func (g *generator) template() template {
	r, size := make(template, len(g.root.parts)), 0
	for i, s := range g.root.parts {
		if i == 0 || g.oneIn(2) {
			g.restyle()
			size = g.size()
		}
		r[i] = binderTemplate{style: g.style, size: size, echo: s.form == listForm && g.oneIn(8)}
		if s.grows() && g.oneIn(3) {
			r[i].order = g.arrangement()
		}
	}
	return r
}

// relatedTemplate is template for binders that guards may relate to each other.
func (g *generator) relatedTemplate() template {
	r := g.template()
	for i := range r {
		r[i].reuse = g.oneIn(2)
		if g.oneIn(2) {
			r[i].style, r[i].order = r[0].style, r[0].order
		}
	}
	return r
}

// atSize returns r with other sizes.
func (r template) atSize(size func() int) template {
	r, common := slices.Clone(r), size()
	alike := !slices.ContainsFunc(r, func(p binderTemplate) bool { return p.size != r[0].size })
	for i := range r {
		r[i].size = common
		if !alike {
			r[i].size = size()
		}
	}
	return r
}

func (g *generator) follow(r template) *node {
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
	for i, p := range r {
		if p.reuse && len(kids) > 1 {
			kids[i] = g.reuse(kids[i], slices.Delete(slices.Clone(kids), i, i+1))
		}
	}
	if len(kids) > 1 && g.oneIn(2) {
		i, j := g.IntN(len(kids)), g.IntN(len(kids))
		if kids[i].size > kids[j].size {
			i, j = j, i
		}
		part := g.related(kids[i].shape, kids[j])
		if part != nil && part != kids[j] && !r[i].count {
			kids[i] = part
		}
	}
	return g.build(g.root, 0, kids)
}

// reuse returns n with parts of others in place of its own, wherever they have one
// of the shape. A list or a tree keeps its outline, and a text counts as one part.
func (g *generator) reuse(n *node, others []*node) *node {
	stock := map[*shape][]*node{}
	for _, other := range others {
		other.walk(func(_ int, part *node) bool {
			stock[part.shape] = append(stock[part.shape], part)
			return !part.shape.isText()
		})
	}
	return g.rewrite(n, func(_ int, part *node) *node {
		if s := part.shape; stock[s] != nil && (s != n.shape || s.bounded || s.isText()) {
			return choose(g, stock[s]...)
		}
		return nil
	})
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
