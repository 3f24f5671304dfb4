package eval

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/oath/oath/o1"
)

// A small rational keeps its numerator in the upper half of the word and its
// denominator in the lower. Both fit in 31 bits and a sign, so that a sum of
// cross products fits in an int64.
func fitsHalf(n int64) bool { return -math.MaxInt32 <= n && n <= math.MaxInt32 }

func smallRat(num, den int64) Value { return Value{&ratMark, num<<32 | den} }

func (v Value) halves() (num, den int64) { return v.word >> 32, v.word & math.MaxUint32 }

// Rat returns a rational. It keeps r, which must not change afterwards.
func Rat(r *big.Rat) Value {
	num, den := r.Num(), r.Denom()
	if num.BitLen() < 32 && den.BitLen() < 32 {
		return smallRat(num.Int64(), den.Int64())
	}
	return Value{obj: &object{head: r}}
}

// Fraction returns the rational num/den in lowest terms. It needs den > 0.
func Fraction(num, den int64) Value {
	if den != 1 {
		g := int64(gcd(magnitude(num), uint64(den)))
		num, den = num/g, den/g
	}
	if fitsHalf(num) && fitsHalf(den) {
		return smallRat(num, den)
	}
	return Value{obj: &object{head: reduced(big.NewInt(num), big.NewInt(den))}}
}

// Rat returns the rational v, which the caller must not change.
func (v Value) Rat() *big.Rat {
	if r, ok := v.head().(*big.Rat); ok {
		return r
	}
	num, den := v.halves()
	return reduced(big.NewInt(num), big.NewInt(den))
}

// reduced returns num/den, which are already in lowest terms, without the
// search for a common factor that big.Rat's own setters make.
func reduced(num, den *big.Int) *big.Rat {
	r := new(big.Rat).SetInt(num)
	r.Denom().Set(den) // Denom is a reference once r has been set
	return r
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// gcd is Stein's algorithm. It needs b > 0.
func gcd(a, b uint64) uint64 {
	if a == 0 {
		return b
	}
	twos := bits.TrailingZeros64(a | b)
	a >>= bits.TrailingZeros64(a)
	for b != 0 {
		b >>= bits.TrailingZeros64(b)
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return a << twos
}

// ratArith applies + - * or / to two rationals.
func ratArith(op o1.Op, x, y Value) (Value, error) {
	if op == o1.OpDiv && y == smallRat(0, 1) {
		return Value{}, ErrDivideByZero
	}
	if x.obj != &ratMark || y.obj != &ratMark {
		return bigRatArith(op, x.Rat(), y.Rat())
	}
	a, b := x.halves()
	c, d := y.halves()
	switch {
	case op == o1.OpAdd:
		return Fraction(a*d+c*b, b*d), nil
	case op == o1.OpSub:
		return Fraction(a*d-c*b, b*d), nil
	case op == o1.OpMul:
		return Fraction(a*c, b*d), nil
	case c < 0:
		return Fraction(-a*d, -b*c), nil
	}
	return Fraction(a*d, b*c), nil
}

// bigRatArith follows Knuth (TAOCP 4.5.1). big.Rat's own operations search the
// whole result for a common factor, which takes quadratic time even where one
// operand is small.
func bigRatArith(op o1.Op, x, y *big.Rat) (Value, error) {
	var num, den *big.Int
	switch op {
	case o1.OpAdd:
		num, den = ratSum(x.Num(), x.Denom(), y.Num(), y.Denom())
	case o1.OpSub:
		num, den = ratSum(x.Num(), x.Denom(), new(big.Int).Neg(y.Num()), y.Denom())
	case o1.OpMul:
		num, den = ratProduct(x, y)
	default:
		num, den = ratProduct(x, new(big.Rat).Inv(y))
	}
	if max(num.BitLen(), den.BitLen()) > o1.MaxIntBits {
		return Value{}, errIntTooLarge()
	}
	return Rat(reduced(num, den)), nil
}

// ratSum returns a/b + c/d in lowest terms.
func ratSum(a, b, c, d *big.Int) (num, den *big.Int) {
	restOfB, restOfD, shared := cancel(b, d)
	num = times(a, restOfD)
	num, shared, _ = cancel(num.Add(num, times(c, restOfB)), shared)
	return num, times(times(restOfB, restOfD), shared)
}

func ratProduct(x, y *big.Rat) (num, den *big.Int) {
	a, b, c, d := x.Num(), x.Denom(), y.Num(), y.Denom()
	if x != y { // a square is in lowest terms already
		a, d, _ = cancel(a, d)
		c, b, _ = cancel(c, b)
	}
	return times(a, c), times(b, d)
}

func times(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }

// cancel divides x and y by their greatest common divisor. It needs y > 0.
func cancel(x, y *big.Int) (restOfX, restOfY, divisor *big.Int) {
	divisor = new(big.Int).GCD(nil, nil, x, y)
	if divisor.BitLen() == 1 {
		return x, y, divisor
	}
	return new(big.Int).Quo(x, divisor), new(big.Int).Quo(y, divisor), divisor
}
