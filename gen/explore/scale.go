package explore

import "github.com/oath/oath/eval"

// Bounds on scaleUp.
const (
	firstSize    = 24 // the size that it starts at
	maxTemplates = 48 // that are tried there
	lastSteps    = 2  // between the largest size that ran and the least that did not
)

// scaleUp runs ever larger inputs of one kind, up to the largest that fuel and
// depth allow. A limit on a length or a count shows at any size past it, and
// this gets there for about the cost of its last few cases, even of quadratic ones.
func (s *search) scaleUp() {
	first, second := s.byTemplate, s.byStretching
	if s.g.oneIn(2) {
		first, second = second, first
	}
	grow := first()
	if grow == nil {
		grow = second()
		if grow == nil {
			return
		}
	}
	runs := func(size int) bool {
		input := grow(size)
		if input == nil || input.size > maxNodes {
			return false
		}
		o := s.try(input, min(eval.DefaultFuel, s.budget.advance), &s.budget.scaling)
		return o.decided && o.reached
	}
	ran, size := firstSize, firstSize*3/2
	for ; size <= maxCeiling && s.budget.scaling > -s.budget.advance && runs(size); size += size / 2 {
		ran = size
	}
	for range lastSteps {
		middle := (ran + size) / 2
		decided := s.budget.scaling > -s.budget.advance && runs(middle)
		if decided {
			ran = middle
		} else {
			size = middle
		}
	}
}

// A scaler gives an input of any size, or nil for one that it cannot.
type scaler func(size int) *node

// byTemplate follows a template that gets past the guards, and may find none.
func (s *search) byTemplate() scaler {
	g, b := s.g, s.budget
	var scalable []int
	for i, part := range g.root.parts {
		if part.grows() || part.form == intForm {
			scalable = append(scalable, i)
		}
	}
	for tries := 0; tries < maxTemplates && scalable != nil && !s.over(); tries++ {
		r, scaled := g.template(), []int{choose(g, scalable...)}
		if g.oneIn(3) {
			scaled = scalable
		}
		grow := func(size int) *node {
			for i := range r {
				r[i].size = min(r[i].size, firstSize)
			}
			for _, i := range scaled {
				r[i].size, r[i].count = size, g.root.parts[i].form == intForm
			}
			return g.follow(r)
		}
		input := grow(firstSize)
		o := s.try(input, b.fuel(b.scaling, input, nil, tries == 0), &b.scaling)
		if o.reached {
			return grow
		}
	}
	return nil
}

// byStretching lengthens or deepens a part of an entry, and may find none.
func (s *search) byStretching() scaler {
	g := s.g
	if len(s.corpus.all) == 0 {
		return nil
	}
	input := s.corpus.pick(g).input
	at := g.pickWhere(input, func(n *node) bool { return n.shape.sizable() })
	if at < 0 {
		return nil
	}
	k := g.sizeVariable(input, at)
	if k == nil {
		return nil
	}
	return func(size int) *node { return k.set(whole(size)) }
}
