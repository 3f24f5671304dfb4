package explore

import "math/big"

// A variable is one quantity of an input that can be set to any number: a number in
// it, several that move together, a numeral in a text, the length of a list, or
// the depth of a tree.
type variable struct {
	at    *big.Rat // where it stands in the input
	grain form     // the numbers that it can stand at
	// reach, for a size, is the furthest that it may go next. A size costs work, so
	// it grows by steps, and a wrong guess at a far position is noticed early.
	reach *big.Rat
	// set returns the input with the variable elsewhere, or nil if it cannot go there.
	set func(to *big.Rat) *node
}

// snap returns the position nearest to r, or nil if there is none.
func (k *variable) snap(r *big.Rat) *big.Rat {
	const longFraction = 256 // bits
	if k.reach != nil && r.Cmp(k.reach) > 0 {
		return k.reach
	}
	if k.grain == ratForm && r.Denom().BitLen() > longFraction {
		return exact(floatForm.nearest(r))
	}
	return exact(k.grain.nearest(r))
}

// probe draws a position near the present one. A long step gets past a division
// or a rounding that would hide a short one.
func (k *variable) probe(g *generator) *big.Rat {
	step := whole(choose(g, 1, 1, 1, -1, 2, 1<<g.IntN(6), 1<<g.IntN(24)))
	if k.grain != intForm && k.at.Sign() != 0 && g.oneIn(2) {
		step = quo(k.at, whole(g.sign()<<(1+g.IntN(12))))
	}
	if to := k.snap(add(k.at, step)); to != nil {
		return to
	}
	return k.at
}

// variable picks a variable of the input root, and may find none.
func (g *generator) variable(root *node) *variable {
	if g.hasText && g.oneIn(2) {
		at := g.pickWhere(root, func(n *node) bool { return n.shape.isText() })
		if at >= 0 {
			k := g.numeralVariable(root, at)
			if k != nil {
				return k
			}
		}
	}
	wantSize := g.oneIn(3)
	at := g.pickWhere(root, func(n *node) bool { return n.shape.numeric() && !wantSize || wantSize && n.shape.sizable() })
	if at < 0 {
		at = g.pickWhere(root, func(n *node) bool { return n.shape.numeric() || n.shape.sizable() })
	}
	switch {
	case at < 0:
		return nil
	case root.part(at).shape.numeric():
		return g.numberVariable(root, at)
	}
	return g.sizeVariable(root, at)
}

func (s *shape) sizable() bool {
	return s.form == listForm && s.elem.inhabited() || s.form == dataForm && s.grows()
}

func (g *generator) sizeVariable(root *node, at int) *variable {
	n := root.part(at)
	size := 1
	var resize func(int) *node
	if n.shape.form == listForm {
		g.restyle()
		elements := g.resizer(n.shape, n.kids)
		size, resize = len(n.kids), func(length int) *node { return g.withKids(n, elements(length)) }
	} else {
		resize = g.deepener(n)
	}
	if resize == nil {
		return nil
	}
	reach := func(size int) *big.Rat { return whole(min(6*size+64, max(size, g.ceiling))) }
	k := &variable{at: whole(size), grain: intForm, reach: reach(size)}
	k.set = func(to *big.Rat) *node {
		if to.Sign() < 0 || to.Cmp(whole(maxCeiling)) > 0 {
			return nil
		}
		size := int(to.Num().Int64())
		if further := reach(size); further.Cmp(k.reach) > 0 {
			k.reach = further
		}
		resized := resize(size)
		if resized != nil {
			return g.replace(root, at, resized)
		}
		return nil
	}
	return k
}

// numberVariable moves one number. Others may move with it, so as to keep what
// guards tend to ask for: an equality, an order, a difference or a sum.
func (g *generator) numberVariable(root *node, at int) *variable {
	lead := root.part(at)
	start := exact(lead.value)
	if start == nil {
		return nil
	}
	alike := func(n *node) bool { return n.shape.form == lead.shape.form }
	order := func(n *node) int {
		order, _ := pair{n.value, lead.value}.distance()
		return order
	}
	other, partner := -1, g.sign()
	var follows func(*node) bool
	switch g.IntN(10) {
	case 0:
		follows = alike
	case 1:
		follows = func(n *node) bool { return alike(n) && order(n) == 0 }
	case 2:
		follows = func(n *node) bool { return alike(n) && order(n) != -partner }
	case 3, 4:
		other = g.pickWhere(root, alike)
	}
	return &variable{at: start, grain: lead.shape.form, set: func(to *big.Rat) *node {
		delta := sub(to, start)
		return g.rewrite(root, func(i int, n *node) *node {
			switch {
			case i == at || follows != nil && follows(n):
				return shifted(n, delta)
			case i == other:
				return shifted(n, mul(delta, whole(partner)))
			}
			return nil
		})
	}}
}
