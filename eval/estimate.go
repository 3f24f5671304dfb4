package eval

import (
	"errors"
	"math/big"

	"github.com/oath/oath/o1"
)

// A runaway often drags along a number that grows at each call and decides
// nothing, such as the accumulator of a factorial that has missed its base
// case. Computing it takes time and memory quadratic in the depth.
//
// So once a run has done much work on large numbers, the machine keeps only
// bounds on further ones. If it reaches its end without needing more than the
// bounds, the outcome is certain. If not, it runs again and computes them all.

// errInexact ends a run that needs the value of an estimate.
var errInexact = errors.New("an estimate is not enough")

// Estimating starts when operands of largeBits or more have come to muchBits.
const (
	largeBits = 1 << 9
	muchBits  = 1 << 20
)

// An estimate is the head of a number that is not known exactly.
type estimate struct {
	bounds
	residue residue // of an integer
}

func isEstimate(v Value) bool {
	_, ok := v.head().(*estimate)
	return ok
}

// estimateOf takes an integer, a rational or an estimate.
func estimateOf(v Value) estimate {
	switch head := v.head().(type) {
	case *estimate:
		return *head
	case *big.Int:
		return estimate{bigBounds(head), residueOf(v)}
	case *big.Rat:
		return estimate{bounds: ratio(bigBounds(head.Num()), bigBounds(head.Denom()))}
	}
	if v.obj == &ratMark {
		num, den := v.halves()
		return estimate{bounds: ratio(wordBounds(num), wordBounds(den))}
	}
	return estimate{wordBounds(v.word), residueOf(v)}
}

// value returns z as a value, unless its magnitude may be past the limit on
// integers. A rational of modest magnitude is taken to be within the limit: its
// terms may be long, but they are never computed.
func (z estimate) value() (Value, error) {
	const limit = o1.MaxIntBits
	switch {
	case z.sign != 0 && (z.low >= limit || z.high <= -limit):
		return Value{}, errIntTooLarge()
	case z.high > limit || z.high <= -limit || z.sign != 0 && z.low <= -limit:
		return Value{}, errInexact
	}
	cell := &struct {
		object
		estimate
	}{estimate: z}
	cell.head = &cell.estimate
	return Value{obj: &cell.object}, nil
}

// estimated applies a primitive to numbers without computing with them.
func estimated(op o1.Op, left, right Value) (Value, error) {
	x, y := estimateOf(left), estimateOf(right)
	if op == o1.OpMod {
		if y.sign != 0 && y.low >= x.high {
			return left, nil // it is smaller than the divisor
		}
		if v, ok := x.residue.remainder(x.sign, right); ok {
			return v, nil
		}
	}
	switch op {
	case o1.OpAdd, o1.OpSub, o1.OpMul, o1.OpDiv, o1.OpMod:
		if z, ok := x.arith(op, y.bounds); ok {
			return estimate{z, x.residue.arith(op, y.residue)}.value()
		}
	case o1.OpEq, o1.OpLess, o1.OpLessEq:
		if order := x.plus(y.negated()).sign; order != 0 {
			return Bool(order < 0 && op != o1.OpEq), nil
		}
	case o1.OpNeg:
		return estimate{x.negated(), residueOf(Int(0)).arith(o1.OpSub, x.residue)}.value()
	case o1.OpToRat:
		x.rational = true
		return estimate{bounds: x.bounds}.value()
	}
	return Value{}, errInexact
}

// An estimator decides when a run starts to estimate.
type estimator struct {
	allowed bool // the run can be repeated
	work    int  // the bits of large operands so far
	active  bool // estimates may exist
}

// takes reports whether arithmetic on two exact numbers is to be estimated.
func (e *estimator) takes(x, y Value) bool {
	size := max(x.bitLen(), y.bitLen())
	if size < largeBits || !e.allowed {
		return false
	}
	e.work += size
	e.active = e.work > muchBits
	return e.active
}

// bitLen returns the size of a number that does not fit in a word, or else 0.
func (v Value) bitLen() int {
	switch head := v.head().(type) {
	case *big.Int:
		return head.BitLen()
	case *big.Rat:
		return head.Num().BitLen() + head.Denom().BitLen()
	}
	return 0
}
