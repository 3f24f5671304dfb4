package trial

import (
	"math/bits"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Rows is the number of standing tests. Each gives every variable a value.
const Rows = 64

// A Mask is a set of rows.
type Mask uint64

// All is every row.
const All = ^Mask(0)

// Count returns the number of rows in m.
func (m Mask) Count() int { return bits.OnesCount64(uint64(m)) }

// Has reports whether m holds the row.
func (m Mask) Has(row int) bool { return m>>row&1 == 1 }

// A Column is a term's value in each standing test.
type Column struct {
	Values [Rows]*Value
	Known  Mask   // where the value is
	True   Mask   // where a Bool is true
	Hash   uint64 // of all the values
}

// False returns where a Bool is false.
func (c *Column) False() Mask { return c.Known &^ c.True }

// Differs returns where c and d are known and unequal.
func (c *Column) Differs(d *Column) Mask {
	var m Mask
	for row, v := range c.Values {
		if v.Hash != d.Values[row].Hash {
			m |= 1 << row
		}
	}
	return m & c.Known & d.Known
}

// Column evaluates t in the standing tests, and remembers the result.
func (m *Machine) Column(t *logic.Term) *Column {
	if c := m.columns[t]; c != nil {
		return c
	}
	const maxColumns = 50_000
	c := m.Peek(t)
	if len(m.columns) >= maxColumns {
		clear(m.columns)
	}
	m.columns[t] = c
	return c
}

// Peek is Column for a term that may not be needed again.
func (m *Machine) Peek(t *logic.Term) *Column {
	var operands []*Column
	for _, a := range t.Args {
		operands = append(operands, m.Column(a))
	}
	c, args := new(Column), make([]*Value, len(operands))
	operate := func() *Value { return m.operate(t, args) }
	for row := range Rows {
		var v *Value
		if t.Op == logic.Var {
			g := m.generator(mix(mix(uint64(t.N), uint64(t.Sort.Index)), uint64(row)), uint64(row))
			v = g.input(t.Sort, 2+row*4/Rows)
		} else {
			for i, operand := range operands {
				args[i] = operand.Values[row]
			}
			v = m.metered(testFuel/2, operate)
		}
		if !v.partial {
			c.Known |= 1 << row
			c.True |= Mask(v.N&1) << row
		}
		c.Values[row], c.Hash = v, mix(c.Hash, v.Hash)
	}
	m.meter.Spend(Rows)
	return c
}
