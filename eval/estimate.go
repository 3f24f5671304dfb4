package eval

import (
	"cmp"
	"errors"
	"math/big"
	"math/bits"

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

// An estimate is the head of a number x that is known only by bounds.
type estimate struct {
	rational bool
	sign     int // of x, or 0 if x may be zero or of either sign
	low      int // 2^low ≤ |x|, if sign is known
	high     int // |x| < 2^high
	den      int // x's denominator ≤ 2^den
}

// estimateOf returns bounds on an integer, a rational or an estimate.
func estimateOf(v Value) estimate {
	switch head := v.head().(type) {
	case *estimate:
		return *head
	case *big.Int:
		return boundsOf(head.Sign(), head.BitLen())
	case *big.Rat:
		return ratio(boundsOf(head.Sign(), head.Num().BitLen()), boundsOf(1, head.Denom().BitLen()))
	case Kind:
		if head == RatKind {
			num, den := v.halves()
			return ratio(wordBounds(num), wordBounds(den))
		}
	}
	return wordBounds(v.word)
}

func boundsOf(sign, bitLen int) estimate { return estimate{sign: sign, low: bitLen - 1, high: bitLen} }

func wordBounds(n int64) estimate { return boundsOf(cmp.Compare(n, 0), bits.Len64(magnitude(n))) }

// ratio bounds x/y, which is exact. The sign of y must be known.
func ratio(x, y estimate) estimate {
	numeratorOfY := y.high + y.den
	return estimate{true, x.sign * y.sign, x.low - y.high, x.high - y.low, x.den + numeratorOfY}
}

func (x estimate) negated() estimate {
	x.sign = -x.sign
	return x
}

func (x estimate) plus(y estimate) estimate {
	z := estimate{rational: x.rational, high: max(x.high, y.high) + 1, den: x.den + y.den}
	switch {
	case x.sign == y.sign:
		z.sign, z.low = x.sign, max(x.low, y.low)
	case x.sign != 0 && x.low > y.high: // |y| is under half of |x|
		z.sign, z.low = x.sign, x.low-1
	case y.sign != 0 && y.low > x.high:
		z.sign, z.low = y.sign, y.low-1
	}
	return z
}

// arith bounds the result of + - * / or %.
func (x estimate) arith(op o1.Op, y estimate) (z estimate, ok bool) {
	switch {
	case op == o1.OpAdd:
		return x.plus(y), true
	case op == o1.OpSub:
		return x.plus(y.negated()), true
	case op == o1.OpMul:
		return estimate{x.rational, x.sign * y.sign, x.low + y.low, x.high + y.high, x.den + y.den}, true
	case y.sign == 0:
		return z, false // the divisor may be zero
	case op == o1.OpMod:
		return estimate{high: y.high}, true
	}
	if z = ratio(x, y); !x.rational {
		z.rational, z.den, z.high = false, 0, max(z.high, 0)
		if z.low < 0 {
			z.sign = 0 // it may be truncated to zero
		}
	}
	return z, true
}

// value returns z as a value, if it is certain whether z is within the limit on
// integers.
func (z estimate) value() (Value, error) {
	switch {
	case z.high+z.den <= o1.MaxIntBits && z.den < o1.MaxIntBits:
		return Value{obj: &object{head: &z}}, nil
	case z.sign != 0 && z.low >= o1.MaxIntBits:
		return Value{}, errIntTooLarge()
	}
	return Value{}, errInexact
}

func isEstimate(v Value) bool {
	_, ok := v.head().(*estimate)
	return ok
}

// estimated applies a primitive to estimates.
func estimated(op o1.Op, x, y estimate) (Value, error) {
	switch op {
	case o1.OpAdd, o1.OpSub, o1.OpMul, o1.OpDiv, o1.OpMod:
		if z, ok := x.arith(op, y); ok {
			return z.value()
		}
	case o1.OpEq, o1.OpLess, o1.OpLessEq:
		if order := x.plus(y.negated()).sign; order != 0 {
			return Bool(order < 0 && op != o1.OpEq), nil
		}
	case o1.OpNeg:
		return x.negated().value()
	case o1.OpToRat:
		x.rational = true
		return x.value()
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
