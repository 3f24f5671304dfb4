package eval

// Bounds on the search for a loop.
const (
	everyFrame  = 64      // frames at the bottom of the stack that are all tried
	loopOpenMax = 1 << 20 // pairs of objects that comparisons may open
)

// reentered reports whether two calls in progress have the same code and
// arguments. Evaluation is deterministic, so the inner one will do as the
// outer did, for ever.
//
// From such a call on the stack repeats itself. As in Brent's algorithm, it is
// then enough to compare the frames at powers of two with those that follow,
// up to the next power. The search is bounded, and may miss a loop.
func (m *Machine) reentered() bool {
	frames := append(m.callers, m.frame)
	limit := m.comparison.opened + loopOpenMax
	for i := 0; i < len(frames); {
		for _, inner := range frames[i+1 : min(2*i+everyFrame, len(frames))] {
			if m.sameCall(frames[i], inner) {
				return true
			}
			if m.comparison.opened > limit {
				return false
			}
		}
		if i < everyFrame {
			i++
		} else {
			i *= 2
		}
	}
	return false
}

func (m *Machine) sameCall(outer, inner frame) bool {
	if outer.code != inner.code {
		return false
	}
	inputs := outer.code.arity
	if outer.code.local {
		inputs++ // the closure
	}
	for i := range inputs {
		if m.comparison.compare(m.stack[outer.base+i], m.stack[inner.base+i], byStructure) != alike {
			return false
		}
	}
	return true
}
