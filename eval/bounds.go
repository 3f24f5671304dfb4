package eval

import (
	"cmp"
	"math/big"
	"math/bits"

	"github.com/oath/oath/o1"
)

// bounds say where a number x lies, by powers of two.
type bounds struct {
	rational bool
	sign     int // of x, or 0 if x may be zero or of either sign
	low      int // 2^low ≤ |x|, if sign is known
	high     int // |x| < 2^high
}

func bigBounds(n *big.Int) bounds {
	return bounds{sign: n.Sign(), low: n.BitLen() - 1, high: n.BitLen()}
}

func wordBounds(n int64) bounds {
	length := bits.Len64(magnitude(n))
	return bounds{sign: cmp.Compare(n, 0), low: length - 1, high: length}
}

// ratio bounds the exact quotient x/y. The sign of y must be known.
func ratio(x, y bounds) bounds {
	return bounds{true, x.sign * y.sign, x.low - y.high, x.high - y.low}
}

func (x bounds) negated() bounds {
	x.sign = -x.sign
	return x
}

func (x bounds) plus(y bounds) bounds {
	z := bounds{rational: x.rational, high: max(x.high, y.high) + 1}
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
func (x bounds) arith(op o1.Op, y bounds) (z bounds, ok bool) {
	switch {
	case op == o1.OpAdd:
		return x.plus(y), true
	case op == o1.OpSub:
		return x.plus(y.negated()), true
	case op == o1.OpMul:
		return bounds{x.rational, x.sign * y.sign, x.low + y.low, x.high + y.high}, true
	case y.sign == 0:
		return z, false // the divisor may be zero
	case op == o1.OpMod:
		return bounds{high: y.high}, true
	}
	z = ratio(x, y)
	if !x.rational {
		z.rational, z.high = false, max(z.high, 0)
		if z.low < 0 {
			z.sign = 0 // it may be truncated to zero
		}
	}
	return z, true
}
