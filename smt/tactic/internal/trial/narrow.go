package trial

import (
	"math/big"

	"github.com/oath/oath/smt/tactic/internal/logic"
)

// A hole is a part of an input. It is chosen only when a run needs it, so one
// run rules out every input that shares the parts chosen so far.
type hole struct {
	sort    *logic.Sort
	depth   int
	pending *Value // what a run sees until it is chosen

	scalar *Value
	ctor   *logic.Constructor
	fields []*hole
}

// A narrowing is a depth-first search through partial inputs.
type narrowing struct {
	*Machine
	program  *program
	fuel     int
	inputs   []*hole
	maxDepth int  // of a recursive constructor
	scalars  int  // how many numbers or functions to try
	cut      bool // whether the size bound has ruled anything out
}

func (m *Machine) narrowing(p *program, vars []*logic.Term, fuel int) *narrowing {
	n := &narrowing{Machine: m, program: p, fuel: fuel}
	for _, v := range vars {
		n.inputs = append(n.inputs, m.newHole(v.Sort, 0))
	}
	return n
}

func (m *Machine) newHole(s *logic.Sort, depth int) *hole {
	m.holes++
	h := &hole{sort: s, depth: depth}
	h.pending = &Value{Hash: mix(8, m.holes), hole: h, unknown: true, partial: true}
	return h
}

// exhaustive tries all inputs in order of size.
func (m *Machine) exhaustive(p *program, vars []*logic.Term, fuel int) []*Value {
	n := m.narrowing(p, vars, fuel)
	n.maxDepth, n.scalars, n.cut = 1<<20, 9, true
	for size := 2; n.cut && !m.meter.Spent(); size++ {
		n.cut = false
		if n.search(size) {
			return n.values(true)
		}
	}
	return nil
}

// deep bounds only the depth of inputs, and that loosely. It suits claims whose
// conditions reject most partial inputs at once, as a puzzle's do.
func (m *Machine) deep(p *program, vars []*logic.Term, fuel int) []*Value {
	n := m.narrowing(p, vars, fuel)
	n.maxDepth, n.scalars = 100, 65
	if n.search(1 << 20) {
		return n.values(true)
	}
	return nil
}

// search extends the inputs by at most size, and reports whether that made the
// claim false. If not, it leaves them as they were.
func (n *narrowing) search(size int) bool {
	if n.meter.Spent() {
		return false
	}
	result := n.test(n.program, n.values(false), n.fuel)
	h := result.hole
	if h == nil {
		return result.Is(false)
	}
	try := func(cost int) bool {
		n.cut = n.cut || cost > size
		return cost <= size && n.search(size-cost)
	}
	if h.sort.Kind != logic.DataSort {
		for i := 0; i < n.scalars && (i < 2 || h.sort.Kind != logic.BoolSort); i++ {
			if h.scalar = n.scalar(h.sort, i); try((i + 1) / 2) {
				return true
			}
		}
		h.scalar = nil
		return false
	}
	for _, constant := range []bool{true, false} {
		for _, c := range h.sort.Ctors {
			if constant != (len(c.Fields) == 0) || c != h.sort.Base && h.depth >= n.maxDepth {
				continue
			}
			h.ctor, h.fields = c, nil
			for _, field := range c.Fields {
				h.fields = append(h.fields, n.newHole(field, h.depth+1))
			}
			if try(min(len(c.Fields), 1)) {
				return true
			}
		}
	}
	h.ctor = nil
	return false
}

// scalar returns the i-th value to try of a sort that is no datatype.
func (m *Machine) scalar(s *logic.Sort, i int) *Value {
	zigzag := int64(i+1) / 2 // 0, 1, -1, 2, -2, …
	if i%2 == 0 {
		zigzag = -zigzag
	}
	switch s.Kind {
	case logic.BoolSort:
		return truth(i == 1)
	case logic.RatSort:
		return rational(big.NewRat(zigzag, 2))
	}
	return m.integer(zigzag)
}

// values returns the inputs. With complete set, what is not yet chosen is least.
func (n *narrowing) values(complete bool) []*Value {
	values := make([]*Value, len(n.inputs))
	for i, h := range n.inputs {
		values[i] = n.value(h, complete)
	}
	return values
}

func (n *narrowing) value(h *hole, complete bool) *Value {
	n.meter.Spend(2)
	switch {
	case h.scalar != nil:
		return h.scalar
	case h.ctor != nil:
		var buf [4]*Value
		fields := buf[:0]
		for _, f := range h.fields {
			fields = append(fields, n.value(f, complete))
		}
		return construct(h.ctor.Index, nil, fields)
	case complete:
		return n.least(h.sort)
	}
	return h.pending
}

func (m *Machine) least(s *logic.Sort) *Value {
	if s.Kind != logic.DataSort {
		return m.scalar(s, 0)
	}
	var fields []*Value
	for _, field := range s.Base.Fields {
		fields = append(fields, m.least(field))
	}
	return construct(s.Base.Index, nil, fields)
}
