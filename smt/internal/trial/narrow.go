package trial

import (
	"math/big"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A hole is a part of an input. It is chosen only when a run needs it, so one
// run rules out every input that shares the parts chosen so far.
type hole struct {
	sort    *logic.Sort
	depth   int
	pending *Value // what a run sees until it is chosen
	blocked *Value // what a run gets from working on that

	excluded []int64 // integers that it is known not to be
	scalar   *Value
	ctor     *logic.Constructor
	fields   []*hole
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
	h := &hole{sort: s, depth: depth}
	m.renew(h)
	return h
}

// renew gives h an identity that no earlier run has seen.
func (m *Machine) renew(h *hole) {
	m.holes++
	h.pending = &Value{Hash: mix(8, m.holes), hole: h, unknown: true, partial: true}
	h.blocked = &Value{Hash: mix(9, m.holes), hole: h, unknown: true, partial: true}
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
// conditions reject most partial inputs at once, as a puzzle's do, and soon gives
// up on any other: there even short lists are too many to try.
func (m *Machine) deep(p *program, vars []*logic.Term, fuel int) []*Value {
	const maxLength, short = 100, 5
	for length := 0; length < maxLength && !m.meter.Spent(); length++ {
		n := m.narrowing(p, vars, fuel)
		n.maxDepth, n.scalars = length+12, 65
		lists, found := false, false
		for _, h := range n.inputs {
			lists = n.chooseLength(h, length) || lists
		}
		steps, finished := m.meter.Left()*7/8, false
		if length <= short {
			steps /= 100
		}
		m.meter.Within(steps, func() { found, finished = n.search(1<<20), !m.meter.Spent() })
		if found {
			return n.values(true)
		}
		if !lists || !finished {
			break
		}
	}
	return nil
}

// chooseLength gives h a length, if it is a list. With that settled, a run sees
// all the conditions on the elements at once.
func (n *narrowing) chooseLength(h *hole, length int) (isList bool) {
	s := h.sort
	if len(s.Ctors) != 2 || !slices.Contains(s.Ctors[1-s.Base.Index].Fields, s) || Peano(s) {
		return false
	}
	for range length {
		n.choose(h, s.Ctors[1-s.Base.Index])
		h = h.fields[slices.Index(h.ctor.Fields, s)]
	}
	n.choose(h, s.Base)
	return true
}

func (n *narrowing) choose(h *hole, c *logic.Constructor) {
	h.ctor, h.fields = c, nil
	for _, field := range c.Fields {
		h.fields = append(h.fields, n.newHole(field, h.depth+1))
	}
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
	switch {
	case result.rival != nil:
		return n.equalOrNot(h, result.rival, try)
	case h.sort.Kind != logic.DataSort:
		return n.eachScalar(h, try)
	}
	return n.eachConstructor(h, try)
}

// equalOrNot tries the integer h as the one that a run compared it with, and
// then as any other.
func (n *narrowing) equalOrNot(h *hole, rival *Value, try func(cost int) bool) bool {
	h.scalar = rival
	if try(0) {
		return true
	}
	before := *h
	h.scalar, h.excluded = nil, append(slices.Clip(h.excluded), rival.N)
	if n.renew(h); try(1) {
		return true
	}
	*h = before
	h.scalar = nil
	return false
}

func (n *narrowing) eachScalar(h *hole, try func(cost int) bool) bool {
	for i := 0; i < n.scalars && (i < 2 || h.sort.Kind != logic.BoolSort); i++ {
		h.scalar = n.scalar(h.sort, i)
		if !slices.Contains(h.excluded, h.scalar.N) && try((i+1)/2) {
			return true
		}
	}
	h.scalar = nil
	return false
}

func (n *narrowing) eachConstructor(h *hole, try func(cost int) bool) bool {
	for _, constant := range []bool{true, false} {
		for _, c := range h.sort.Ctors {
			if constant != (len(c.Fields) == 0) || c != h.sort.Base && h.depth >= n.maxDepth {
				continue
			}
			if n.choose(h, c); try(min(len(c.Fields), len(h.sort.Ctors)-1, 1)) {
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
	case complete && len(h.excluded) > 0:
		return n.integer(slices.Max(h.excluded) + 1)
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
