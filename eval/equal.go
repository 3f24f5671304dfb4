package eval

import (
	"math/big"
	"slices"
)

// Equal is the language's == (SPEC §3). The error is [ErrFunctionEqual], if
// the comparison reaches two functions before it finds a difference.
func Equal(x, y Value) (bool, error) {
	var c comparison
	return c.equal(x, y)
}

// Same reports whether x and y are built alike, so that no program can tell
// them apart. It agrees with [Equal] on first-order values. Two functions are
// the same if they have the same code and the same captured values.
func Same(x, y Value) bool {
	var c comparison
	return c.compare(x, y, byStructure) == alike
}

// Hash returns a number that is equal for values that are the [Same], in every
// process. It reads only the first few hundred nodes of v.
func (v Value) Hash() uint64 {
	budget := 512
	return v.hash(0, &budget)
}

func (v Value) hash(h uint64, budget *int) uint64 {
	word := uint64(v.word)
	switch head := v.head().(type) {
	case *big.Int:
		word = uint64(head.Bits()[0])
	case *big.Rat:
		word = BigInt(head.Num()).Hash() - 3*BigInt(head.Denom()).Hash()
	}
	h = (h + word + 1) * 0x9E3779B97F4A7C15
	h ^= h >> 29
	if v.obj != nil {
		for _, field := range v.obj.fields {
			if *budget--; *budget < 0 {
				break
			}
			h = field.hash(h, budget)
		}
	}
	return h
}

type outcome uint8

const (
	different outcome = iota
	alike
	incomparable // two functions
	uncertain    // an estimate
)

// A functionRule says what a comparison does when it meets two functions.
type functionRule bool

const (
	byLanguage  functionRule = false // they are incomparable
	byStructure functionRule = true  // it looks inside them
)

// forgetful is how many pairs of objects a comparison opens before it starts
// to remember them. Remembering is slow, but keeps values that share nodes
// from being unfolded.
const forgetful = 1 << 14

// A comparison holds the scratch space of compare, for reuse.
type comparison struct {
	pending []fieldPair
	opened  int // pairs of objects, over all calls
}

// A fieldPair holds the fields of two objects that are still to be compared.
type fieldPair struct{ xs, ys []Value }

func (c *comparison) equal(x, y Value) (bool, error) {
	switch outcome := c.compare(x, y, byLanguage); outcome {
	case incomparable:
		return false, ErrFunctionEqual
	case uncertain:
		return false, errInexact
	default:
		return outcome == alike, nil
	}
}

// compare goes left to right and stops at the first difference.
func (c *comparison) compare(x, y Value, rule functionRule) outcome {
	var seen map[[2]*object]bool
	start := c.opened
	c.pending = c.pending[:0]
	for {
		if result := compareHeads(x, y, rule); result != alike {
			return result
		}
		// In the language even one object is not equal to itself, if it holds
		// a function.
		open := x.obj != nil && len(x.obj.fields) > 0 && (x.obj != y.obj || rule == byLanguage)
		if open {
			if c.opened++; c.opened-start > forgetful {
				if seen == nil {
					seen = map[[2]*object]bool{}
				}
				// Marking the pair early is safe: any difference ends the comparison.
				pair := [2]*object{x.obj, y.obj}
				open, seen[pair] = !seen[pair], true
			}
		}
		if open {
			c.pending = append(c.pending, fieldPair{x.obj.fields, y.obj.fields})
		}
		if len(c.pending) == 0 {
			return alike
		}
		x, y = c.next()
	}
}

func (c *comparison) next() (x, y Value) {
	top := &c.pending[len(c.pending)-1]
	x, y = top.xs[0], top.ys[0]
	if len(top.xs) == 1 {
		c.pending = c.pending[:len(c.pending)-1]
	} else {
		top.xs, top.ys = top.xs[1:], top.ys[1:]
	}
	return x, y
}

// compareHeads compares all of two values but their fields.
func compareHeads(x, y Value, rule functionRule) outcome {
	switch {
	case isEstimate(x) || isEstimate(y):
		return uncertain
	case x.word != y.word || x.obj == nil || y.obj == nil:
		return alikeIf(x == y)
	}
	var same bool
	switch a := x.obj.head.(type) {
	case *Datatype:
		b, ok := y.obj.head.(*Datatype)
		same = ok && (a == b || a.id == b.id)
	case *RecordShape:
		b, ok := y.obj.head.(*RecordShape)
		same = ok && (a == b || slices.Equal(a.names, b.names))
	case *big.Int:
		b, ok := y.obj.head.(*big.Int)
		same = ok && a.Cmp(b) == 0
	case *big.Rat:
		b, ok := y.obj.head.(*big.Rat)
		same = ok && a.Num().Cmp(b.Num()) == 0 && a.Denom().Cmp(b.Denom()) == 0
	case Kind:
		same = x.obj == y.obj
	default:
		// A closure and a native function are merely unequal.
		if rule == byLanguage && x.Kind() == y.Kind() {
			return incomparable
		}
		same = a == y.obj.head
	}
	return alikeIf(same && len(x.obj.fields) == len(y.obj.fields))
}

func alikeIf(same bool) outcome {
	if same {
		return alike
	}
	return different
}
