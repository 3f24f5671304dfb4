package eval

import (
	"context"
	"unsafe"

	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/o1"
)

// maxHeldBytes bounds the values that a run with limited fuel holds at once, if
// its context has no budget. Fuel alone does not: one unit can buy a number of two
// megabytes, or a closure over a thousand variables.
const maxHeldBytes = 1 << 30

// memory is a run's account of what it takes from Go's heap. The arena is not
// counted, so [Machine.runFast] has nothing to do with it.
type memory struct {
	// allowance is how many more bytes may be made before the next check.
	allowance int
	heavy     bool   // it has had a check
	turnOver  func() // set while it has its budget's turn
	// litter is what earlier runs have made, and the machine may still point to.
	litter int
}

// maxLitter bounds what a machine keeps from the collector between runs.
const maxLitter = 32 << 20

func (m *Machine) startAccount() {
	m.memory.litter += budget.Light - m.memory.allowance
	if m.memory.heavy || m.memory.litter > maxLitter {
		m.tidy()
	}
	m.memory.allowance, m.memory.heavy = budget.Light, false
}

// new is [arena.new], accounted for.
func (m *Machine) new(head any, fields []Value) *object {
	m.memory.allowance -= objectBytes(len(fields))
	return m.arena.new(head, fields)
}

func objectBytes(fields int) int {
	return int(unsafe.Sizeof(object{})) + fields*int(unsafe.Sizeof(Value{}))
}

// checkMemory is called when the allowance is spent. The first time the run
// becomes heavy. After that, it is weighed whenever it has made a quarter of its
// limit.
func (m *Machine) checkMemory(ctx context.Context) (err error) {
	limit, b := maxHeldBytes, budget.Of(ctx)
	if b != nil {
		limit = b.Bytes
	}
	first := !m.memory.heavy
	m.memory.allowance, m.memory.heavy = limit/4, true
	switch {
	case b != nil && m.memory.turnOver == nil:
		_, m.memory.turnOver, err = b.Turn(ctx)
		return err
	case first, b == nil && m.Fuel == Unlimited, m.weigh() <= limit:
		return nil
	case b != nil:
		return b.Exceeded()
	}
	return &o1.LimitError{What: "the memory that an evaluation's values take", Max: maxHeldBytes, Unit: "bytes"}
}

// weigh returns the bytes of the values that the run can still reach. It lets go
// of the rest, which the stack and the arena would keep from the collector.
func (m *Machine) weigh() (bytes int) {
	top := m.base + m.code.slots
	clear(m.stack[top:])
	pending := [][]Value{m.stack[:top]}
	if m.arena.lent {
		pending = append(pending, m.arena.fields[:m.arena.nFields])
	}
	seen := map[*object]bool{nil: true}
	for len(pending) > 0 {
		values := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, v := range values {
			if !seen[v.obj] {
				seen[v.obj] = true
				bytes += objectBytes(len(v.obj.fields)) + v.bitLen()/8
				pending = append(pending, v.obj.fields)
			}
		}
	}
	for i := range m.arena.nObjects {
		if o := &m.arena.objects[i]; !seen[o] && !m.arena.lent {
			clear(o.fields)
		}
	}
	return bytes
}

// endTurn gives up the budget's turn, if the run has it, and what it made.
func (m *Machine) endTurn() {
	if m.memory.turnOver != nil {
		m.tidy()
		m.memory.turnOver()
		m.memory = memory{allowance: budget.Light}
	}
}

// tidy lets go of every value of the runs so far.
func (m *Machine) tidy() {
	clear(m.stack)
	m.arena = arena{size: m.arena.size, overflowed: true}
	m.comparison.pending, m.memory.litter = nil, 0
}
