package explore

import (
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
)

// direct runs an entry again to see what it is compared with, and then tries to
// turn one of those comparisons.
func (s *search) direct(e *entry) {
	a := &directedSearch{search: s, entry: e, left: s.budget.advance / 2}
	decided := a.run(e.input)
	if !decided {
		return
	}
	switch g := s.g; {
	case len(s.runner.calls) > 0 && g.oneIn(2):
		a.run(a.answerCall())
	case len(s.runner.tracer.compared) == 0:
	case len(s.runner.tracer.moduli) > 0 && g.oneIn(4):
		a.run(a.stride())
	case g.oneIn(3):
		a.run(a.substitute())
	default:
		a.turnComparison()
	}
}

// An directedSearch is the work on one entry.
type directedSearch struct {
	*search
	entry *entry
	left  int64 // work, so that one large input does not take all that the search has
}

// run tries an input, which may be nil, and reports whether the tracer now
// holds a whole run of it.
func (a *directedSearch) run(input *node) bool {
	b := a.budget
	if input == nil || input.size > maxNodes || a.left < 0 {
		return false
	}
	o := a.try(input, b.fuel(b.directed, input, a.entry, a.g.oneIn(8)), &b.directed)
	a.entry.spent += o.work
	a.left -= o.work
	return o.decided
}

// maxAdopted bounds a value that is taken from a run into an input.
const maxAdopted = 2048

// answerCall gives a function input a new result for an argument that it was
// called with.
func (a *directedSearch) answerCall() *node {
	g := a.g
	c := choose(g, g.calls...)
	s := c.function.shape
	if !s.keyed() {
		return nil
	}
	key := g.adopt(s.parts[0], c.arg, maxAdopted)
	if key == nil {
		return nil
	}
	g.restyle()
	result := g.small(s.parts[1])
	rows := slices.Insert(slices.Clone(c.function.kids), 1, key, result)
	return g.replaceAll(a.entry.input, c.function, g.withKids(c.function, rows))
}

// substitute puts one side of a comparison where the input has the other. If
// the input has no such part, it goes wherever it fits.
func (a *directedSearch) substitute() *node {
	g, input := a.g, a.entry.input
	c := leastTargeted(g, a.runner.tracer.compared, func(c *comparison) *comparison { return c })
	sides := choose(g, c.last, choose(g, c.early...))
	if len(c.wholes) > 0 && !g.oneIn(4) {
		sides = choose(g, c.wholes[len(c.wholes)-1], c.unequal(g))
	}
	if g.oneIn(3) {
		planted := g.plant(input, sides)
		if planted != nil {
			return planted
		}
	}
	for _, strict := range []bool{true, false} {
		for range 2 {
			sides.x, sides.y = sides.y, sides.x
			id, _ := sides.y.Ctor()
			at := g.pickWhere(input, func(n *node) bool {
				return n.shape != g.root && n.shape.id == id && kinds[n.shape.form] == sides.y.Kind() && (!strict || eval.Same(n.value, sides.x))
			})
			if at < 0 || !strict && g.oneIn(2) {
				continue
			}
			old := input.part(at)
			part := g.adopt(old.shape, sides.y, maxAdopted)
			switch {
			case part == nil || part.shape.numeric() && exact(part.value) == nil && part.shape.form != floatForm:
				continue
			case part.shape.numeric() && g.oneIn(3):
				part = leaf(part.shape, g.beside(part.value))
			}
			if g.oneIn(3) {
				return g.replaceAll(input, old, part)
			}
			return g.replace(input, at, part)
		}
	}
	return nil
}

// stride moves a number by one that the program takes a remainder by, or to the
// next multiple of it, as to the next century. No gradient leads there.
func (a *directedSearch) stride() *node {
	g, input := a.g, a.entry.input
	division := choose(g, a.runner.tracer.moduli...).last
	at := g.pickWhere(input, func(n *node) bool { return n.shape.form == intForm && eval.Same(n.value, division.x) })
	if at < 0 {
		at = g.pickWhere(input, func(n *node) bool { return n.shape.form == intForm })
	}
	modulus := exact(division.y)
	if at < 0 || modulus == nil || modulus.Sign() == 0 {
		return nil
	}
	number := input.part(at)
	delta := mul(modulus, whole(g.sign()))
	if x := exact(number.value); x != nil && g.oneIn(2) {
		delta = sub(mul(new(big.Rat).SetInt(floor(quo(x, delta))), delta), x)
	}
	return g.replace(input, at, shifted(number, delta))
}

// leastTargeted picks one of options, favouring a comparison that has had few
// tries. A try counts for less until the sides have met, where an off-by-one shows.
func leastTargeted[T any](g *generator, options []T, of func(T) *comparison) T {
	best := choose(g, options...)
	for range 3 {
		rival := choose(g, options...)
		if of(rival).targeted < of(best).targeted {
			best = rival
		}
	}
	of(best).targeted++
	if of(best).met {
		of(best).targeted += 3
	}
	return best
}
