package explore

import (
	"slices"

	"github.com/oath/oath/eval"
)

// maxRepairs is how many changes are made to get one input past the guards.
const maxRepairs = 6

// repair changes the input of the last run, which failed the guards, by what it was
// compared with, until it passes them. Each try is a case.
func (s *steering) repair(input *node, base *entry) (_ *node, o outcome) {
	for range maxRepairs {
		repaired := s.repairOnce(input)
		if repaired == nil || repaired.size > maxNodes {
			break
		}
		input, o = repaired, s.runCase(repaired, base)
		if o.reached || !o.decided {
			break
		}
	}
	return input, o
}

// repairOnce blames a comparison that came out as it never has past the guards, or
// else one that looked for something and did not find it. It may return nil.
func (s *steering) repairOnce(input *node) *node {
	g, w := s.g, s.runner.tracer
	passes := func(c *comparison, outcome int) bool { return s.corpus.counts[c.outcomes+counter(outcome)][1] != 0 }
	for _, c := range w.compared {
		for outcome, sides := range c.first {
			if w.hits[c.outcomes+counter(outcome)] == 0 || passes(c, outcome) {
				continue
			}
			for _, wanted := range []int{1, 0, 2} {
				if passes(c, wanted) && !g.oneIn(8) {
					return g.turn(input, sides, wanted-1)
				}
			}
		}
	}
	if len(w.compared) == 0 {
		return nil
	}
	c := choose(g, w.compared...)
	planted := g.plant(input, c.unequal(g))
	if planted != nil && !g.oneIn(4) {
		return planted
	}
	return g.turn(input, choose(g, c.early...), g.IntN(3)-1)
}

// plantForConclusion adds to the input of the last run, which passed the guards,
// something that the run looked for in vain. The conclusion may claim its absence.
func (s *steering) plantForConclusion(input *node, base *entry) {
	compared := s.runner.tracer.compared
	if len(compared) == 0 {
		return
	}
	c := choose(s.g, compared...)
	sides := c.last
	if len(c.wholes) > 0 {
		sides = c.wholes[len(c.wholes)-1]
	}
	planted := s.g.plant(input, sides)
	if planted != nil && planted.size <= maxNodes {
		s.runCase(planted, base)
	}
}

// unequal returns the sides of one evaluation of c in the last run, if it can
// those of data that differed.
func (c *comparison) unequal(g *generator) pair {
	if len(c.wholes) > 0 {
		return choose(g, c.wholes...)
	}
	return choose(g, c.last, choose(g, c.early...))
}

// holding returns the number of a random part of input that has the value v, or -1.
func (g *generator) holding(input *node, v eval.Value) int {
	return g.pickWhere(input, func(n *node) bool { return n != input && eval.Same(n.value, v) })
}

// turn changes a part of input that is one side of a comparison, so that the sign
// of x - y becomes order. It returns nil if neither side is a part.
func (g *generator) turn(input *node, sides pair, order int) *node {
	if g.oneIn(2) {
		sides, order = pair{sides.y, sides.x}, -order
	}
	at := g.holding(input, sides.x)
	if at < 0 {
		sides, order = pair{sides.y, sides.x}, -order
		at = g.holding(input, sides.x)
	}
	if at < 0 {
		return nil
	}
	part := g.adopt(input.part(at).shape, sides.y, maxAdopted)
	if part == nil {
		return nil
	}
	if order != 0 && part.shape.numeric() {
		part = stepped(part, order*(1+g.IntN(1+g.IntN(8))))
	}
	return g.replace(input, at, part)
}

// plant adds to a list what was looked for in it. It copies an element that holds
// one side of a comparison, and gives the copy the other side. It may return nil.
func (g *generator) plant(input *node, sides pair) *node {
	if g.oneIn(2) {
		sides = pair{sides.y, sides.x}
	}
	lists := input.places(isFilledList)
	for range 2 {
		sides = pair{sides.y, sides.x}
		if len(lists) == 0 {
			break
		}
		list := choose(g, lists...)
		at := g.holding(list.node, sides.x)
		if at < 0 {
			continue
		}
		index, within := list.locate(at)
		part := g.adopt(list.part(at).shape, sides.y, maxAdopted)
		if part != nil {
			planted := g.replace(list.kids[index], within, part)
			return g.replace(input, list.at, g.withKids(list.node, slices.Insert(slices.Clone(list.kids), choose(g, index, len(list.kids)), planted)))
		}
	}
	return nil
}
