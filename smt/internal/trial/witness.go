package trial

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A source supplies one parameter of a predicate that random values seldom meet.
type source struct {
	witnesses [][]*hole // arguments that meet it, whatever their open parts become
	param     int
}

// Enrich has the tests that follow often meet the predicates among funcs, such as
// a tree's invariant. Without that, anything would seem to follow from those.
func (m *Machine) Enrich(funcs []*logic.Func) {
	const maxPredicates = 6
	sources, found := map[*logic.Sort][]source{}, 0
	for _, f := range slices.Backward(funcs) {
		if f.Kind != logic.Defined || f.Result != m.w.Bool || found == maxPredicates ||
			!slices.ContainsFunc(f.Operands(), structured) || slices.ContainsFunc(f.Operands(), (*logic.Sort).HasFunction) {
			continue
		}
		fails := compile(m.w.Not(m.w.Call(f, f.Params...)), f.Params)
		if !m.rare(fails, f.Params) {
			continue
		}
		witnesses := m.witnesses(fails, f.Params)
		for i, s := range f.Operands() {
			if len(witnesses) > 0 && s.Kind == logic.DataSort {
				sources[s] = append(sources[s], source{witnesses, i})
			}
		}
		found++
	}
	m.sources = sources
}

// structured reports whether the values of s have so many parts that two drawn at
// random are seldom related.
func structured(s *logic.Sort) bool {
	return slices.ContainsFunc(s.Ctors, func(c *logic.Constructor) bool {
		return len(c.Fields) > 3 || !s.Recursive() && slices.ContainsFunc(c.Fields, func(field *logic.Sort) bool {
			return field.Recursive() && !Peano(field) || structured(field)
		})
	})
}

// rare reports whether p is seldom false on inputs of some size.
func (m *Machine) rare(p *program, vars []*logic.Term) bool {
	const tries, enough = 24, 5
	values, met := make([]*Value, len(vars)), 0
	for try := range tries {
		g := m.generator(uint64(try), 0)
		for i, v := range vars {
			values[i] = g.value(v.Sort, 3)
		}
		if m.test(p, values, testFuel).Is(false) {
			met++
		}
	}
	return met < enough
}

// witnesses returns inputs of various sizes on which p is false.
func (m *Machine) witnesses(p *program, vars []*logic.Term) (all [][]*hole) {
	const tries, steps = 32, 8_000
	for try := range tries {
		n, g := m.narrowing(p, vars, testFuel), m.generator(uint64(try), 0)
		m.meter.Within(steps, func() {
			if n.wander(g, 1+try%5) {
				all = append(all, n.inputs)
			}
		})
	}
	return all
}

// wander is a search that makes its choices at random, and grows the inputs by
// about size recursive constructors before it ends them.
func (n *narrowing) wander(g *generator, size int) bool {
	const numbers = 4
	if n.meter.Spent() {
		return false
	}
	result := n.test(n.program, n.values(false), n.fuel)
	h := result.hole
	if h == nil {
		return result.Is(false)
	}
	if h.sort.Kind != logic.DataSort {
		first := g.below(numbers)
		for i := range numbers {
			h.scalar = n.scalar(h.sort, max(2*((first+i)%numbers)-1, 0))
			if i == 0 && result.rival != nil && g.below(3) > 0 {
				h.scalar = result.rival
			}
			if n.wander(g, size) {
				return true
			}
		}
		h.scalar = nil
		return false
	}
	grows := func(c *logic.Constructor) bool { return slices.Contains(c.Fields, h.sort) }
	first, grow := g.below(len(h.sort.Ctors)), size > 0 && g.below(size+h.depth) < size
	for _, wanted := range []bool{grow, !grow} {
		for _, c := range slices.Concat(h.sort.Ctors[first:], h.sort.Ctors[:first]) {
			if grows(c) != wanted || wanted && size < 0 || h.depth > 12 && c != h.sort.Base {
				continue
			}
			left := size
			if wanted {
				left--
			}
			if n.choose(h, c); n.wander(g, left) {
				return true
			}
		}
	}
	h.ctor = nil
	return false
}

// related draws a value that has to do with the others of its test: one that they
// may hold too, or that meets a predicate with them. It may return nil.
func (g *generator) related(s *logic.Sort, size int) *Value {
	if g.theme%4 == 0 || size < 0 {
		return nil
	}
	if structured(s) && !s.Recursive() && !g.common && g.below(2) == 0 {
		common := g.generator(mix(mix(g.theme, uint64(s.Index)), uint64(g.below(3))), g.theme)
		common.common = true
		return common.value(s, 2)
	}
	sources := g.sources[s]
	if len(sources) == 0 || g.below(4) == 0 {
		return nil
	}
	from := sources[int(g.theme/4)%len(sources)]
	which := int(g.theme/4) / len(sources)
	if len(from.witnesses[0]) == 1 {
		which = g.below(len(from.witnesses))
	}
	return g.complete(from.witnesses[which%len(from.witnesses)][from.param])
}

// complete draws the open parts of h.
func (g *generator) complete(h *hole) *Value {
	g.meter.Spend(2)
	switch {
	case h.scalar != nil:
		return h.scalar
	case h.ctor == nil && h.sort.Kind == logic.DataSort:
		return g.datum(h.sort, g.below(3)-1)
	case h.ctor == nil:
		return g.value(h.sort, 0)
	}
	fields := make([]*Value, len(h.fields))
	for i, field := range h.fields {
		fields[i] = g.complete(field)
	}
	return construct(h.ctor.Index, nil, fields)
}
