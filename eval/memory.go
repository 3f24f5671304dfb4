package eval

import "github.com/oath/oath/o1"

// MaxHeldBytes bounds the large numbers that a run with limited fuel holds at
// once. Fuel bounds the rest of its memory, but one unit can buy a number of
// two megabytes.
const MaxHeldBytes = 1 << 30

// produced accounts for the result of a primitive. Each time that enough large
// numbers have been made to matter, it adds up those still in use.
func (m *Machine) produced(v Value) error {
	if m.unweighed += v.bitLen() / 8; m.unweighed < MaxHeldBytes/4 || m.Fuel == Unlimited {
		return nil
	}
	m.unweighed = 0
	if weigh(m.stack[:m.base+m.code.slots]) > MaxHeldBytes {
		return &o1.LimitError{What: "the memory that an evaluation's numbers take", Max: MaxHeldBytes, Unit: "bytes"}
	}
	return nil
}

// weigh returns the bytes of the large numbers that roots lead to.
func weigh(roots []Value) (bytes int) {
	seen := map[*object]bool{nil: true}
	for pending := [][]Value{roots}; len(pending) > 0; {
		values := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, v := range values {
			if !seen[v.obj] {
				seen[v.obj] = true
				bytes += v.bitLen() / 8
				pending = append(pending, v.obj.fields)
			}
		}
	}
	return bytes
}
