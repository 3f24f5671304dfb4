package trial

import (
	"math/big"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A generator draws small values. They are small on purpose: conditions such
// as equality and membership then hold often.
type generator struct {
	*Machine
	state  uint64
	spread int // how many different numbers to draw from
	// With rising set, the numbers inside a container never fall from left to
	// right, which satisfies conditions about order.
	rising bool
	level  int
	signed bool // it draws as many negative numbers as others
	// theme is the same for all the inputs of one test. See related.
	theme  uint64
	common bool // it is drawing a value that several of them may hold
}

func (m *Machine) generator(seed, theme uint64) *generator {
	g := &generator{Machine: m, state: seed, theme: theme}
	g.spread = 2 + g.below(4)
	return g
}

func (g *generator) below(n int) int {
	g.state += 0x9e3779b97f4a7c15
	return int(mix(7, g.state) % uint64(n))
}

// input draws a value for a variable.
func (g *generator) input(s *logic.Sort, maxSize int) *Value {
	g.rising, g.level = s.Kind == logic.DataSort && g.below(3) == 0, 0
	return g.value(s, g.below(maxSize+1))
}

// value draws a value with about size recursive constructors.
func (g *generator) value(s *logic.Sort, size int) *Value {
	g.meter.Spend(2)
	switch s.Kind {
	case logic.BoolSort:
		return truth(g.below(2) == 1)
	case logic.IntSort:
		return g.integer(g.number())
	case logic.RatSort:
		return rational(big.NewRat(g.number(), int64(1+g.below(3))))
	case logic.DataSort:
		if v := g.related(s, size); v != nil {
			return v
		}
		return g.datum(s, size)
	case logic.FloatSort:
		return g.integer(int64(g.below(g.spread)))
	}
	return g.integer(int64(g.below(maxInt))) // the seed of a function
}

func (g *generator) number() int64 {
	switch n := g.below(12); {
	case g.signed:
		return int64(g.below(2*g.spread+1) - g.spread - 1)
	case n >= 6 && g.theme%2 == 1 && len(g.marks) > 0:
		return g.marks[g.below(len(g.marks))]
	case g.rising:
		return int64(g.next())
	case n == 0 && len(g.literals) > 0:
		return g.literals[g.below(len(g.literals))] + int64(g.below(3)-1)
	case n <= 2:
		return int64(g.below(4*g.spread) - 2*g.spread)
	}
	return int64(g.below(g.spread))
}

// next draws a small natural number for an element of a container.
func (g *generator) next() int {
	if !g.rising {
		return g.below(g.spread)
	}
	g.level += g.below(5) / 2 // 0, 0, 1, 1 or 2
	return min(g.level, 8)
}

func (g *generator) datum(s *logic.Sort, size int) *Value {
	inner := func(field *logic.Sort) bool { return field.Contains(s) }
	var choices []*logic.Constructor
	for _, c := range s.Ctors {
		if slices.ContainsFunc(c.Fields, inner) == (size > 0 && s.Recursive()) {
			choices = append(choices, c)
		}
	}
	c := s.Base
	if len(choices) > 0 && size > -6 {
		c = choices[g.below(len(choices))]
	}
	left := 0
	for _, field := range c.Fields {
		if inner(field) {
			left++
		}
	}
	fields, rest := make([]*Value, len(c.Fields)), size-1
	for i, field := range c.Fields {
		switch {
		case inner(field):
			share := rest
			if left--; left > 0 && rest > 0 {
				share = g.below(rest + 1)
				rest -= share
			}
			fields[i] = g.value(field, share)
		case Peano(field):
			fields[i] = g.value(field, g.next())
		case size < 0:
			fields[i] = g.value(field, size-1)
		case s.Recursive():
			fields[i] = g.value(field, g.below(4))
		default:
			fields[i] = g.value(field, g.below(size+3)-1)
		}
	}
	return construct(c.Index, nil, fields)
}

// Peano reports whether s is a unary natural number: it has one constant and
// one constructor that holds just another s.
func Peano(s *logic.Sort) bool {
	return len(s.Ctors) == 2 && len(s.Base.Fields) == 0 && slices.Equal(s.Ctors[1-s.Base.Index].Fields, []*logic.Sort{s})
}
