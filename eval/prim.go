package eval

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/oath/oath/o1"
)

// primitive applies op to x and, if it takes two operands, y (SPEC §3).
func (m *Machine) primitive(op o1.Op, x, y Value) (Value, error) {
	if m.estimator.active && (isEstimate(x) || isEstimate(y)) {
		return estimated(op, x, y)
	}
	switch op {
	case o1.OpAdd, o1.OpSub, o1.OpMul, o1.OpDiv, o1.OpMod:
		if m.estimator.takes(x, y) {
			return estimated(op, x, y)
		}
		return arith(op, x, y)
	case o1.OpEq:
		equal, err := m.comparison.equal(x, y)
		return Bool(equal), err
	case o1.OpLess, o1.OpLessEq:
		return Bool(ordered(op, x, y)), nil
	case o1.OpNeg:
		return negate(x)
	case o1.OpFloatEq:
		return Bool(x.Float() == y.Float()), nil
	case o1.OpToRat:
		return toRat(x)
	case o1.OpToFloat:
		return toFloat(x), nil
	case o1.OpFloor:
		return floor(x)
	}
	return crypto(op, x, y)
}

func arith(op o1.Op, x, y Value) (Value, error) {
	switch x.Kind() {
	case RatKind:
		return ratArith(op, x, y)
	case FloatKind:
		return Float(floatArith(op, x.Float(), y.Float())), nil
	}
	return intArith(op, x, y)
}

func floatArith(op o1.Op, x, y float64) float64 {
	switch op {
	case o1.OpAdd:
		return x + y
	case o1.OpSub:
		return x - y
	case o1.OpMul:
		return x * y
	}
	return x / y
}

func intArith(op o1.Op, x, y Value) (Value, error) {
	switch {
	case y == Int(0) && op == o1.OpDiv:
		return Value{}, ErrDivideByZero
	case y == Int(0) && op == o1.OpMod:
		return Value{}, ErrModuloByZero
	case x.obj == nil && y.obj == nil:
		if z, ok := wordArith(op, x.word, y.word); ok {
			return Int(z), nil
		}
	}
	return bigArith(op, x.BigInt(), y.BigInt())
}

// wordArith reports false if the result might not fit in a word.
func wordArith(op o1.Op, x, y int64) (z int64, ok bool) {
	switch op {
	case o1.OpAdd:
		return x + y, !sumOverflows(x, y)
	case o1.OpSub:
		return x - y, !differenceOverflows(x, y)
	case o1.OpMul:
		return x * y, !productOverflows(x, y)
	case o1.OpDiv:
		return x / y, x != math.MinInt64
	}
	return x % y, true
}

func sumOverflows(x, y int64) bool { return (x^(x+y))&(y^(x+y)) < 0 }

func differenceOverflows(x, y int64) bool { return (x^y)&(x^(x-y)) < 0 }

func productOverflows(x, y int64) bool {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	signedHi := int64(hi) - x>>63&y - y>>63&x
	return signedHi != int64(lo)>>63
}

func bigArith(op o1.Op, x, y *big.Int) (Value, error) {
	z := new(big.Int)
	switch op {
	case o1.OpAdd:
		z.Add(x, y)
	case o1.OpSub:
		z.Sub(x, y)
	case o1.OpMul:
		// Refuse before the multiplication, which would take seconds.
		if x.BitLen()+y.BitLen()-1 > o1.MaxIntBits {
			return Value{}, errIntTooLarge()
		}
		z.Mul(x, y)
	case o1.OpDiv:
		z.Quo(x, y)
	default:
		z.Rem(x, y)
	}
	if z.BitLen() > o1.MaxIntBits {
		return Value{}, errIntTooLarge()
	}
	return BigInt(z), nil
}

// ordered applies < or <=.
func ordered(op o1.Op, x, y Value) bool {
	var order int
	switch {
	case x.obj == &floatMark:
		return x.Float() < y.Float() || op == o1.OpLessEq && x.Float() == y.Float()
	case x.obj == &ratMark && y.obj == &ratMark:
		a, b := x.halves()
		c, d := y.halves()
		order = cmp.Compare(a*d, c*b)
	case x.Kind() == RatKind:
		order = x.Rat().Cmp(y.Rat())
	default:
		order = x.BigInt().Cmp(y.BigInt())
	}
	return order < 0 || op == o1.OpLessEq && order == 0
}

func negate(x Value) (Value, error) {
	switch x.Kind() {
	case FloatKind:
		return Float(-x.Float()), nil
	case RatKind:
		return ratArith(o1.OpSub, smallRat(0, 1), x)
	}
	return intArith(o1.OpSub, Int(0), x)
}

func toRat(x Value) (Value, error) {
	switch x.obj {
	case nil:
		return Fraction(x.word, 1), nil
	case &floatMark:
		r := new(big.Rat).SetFloat64(x.Float())
		if r == nil {
			return Value{}, ErrRatOfFloat
		}
		return Rat(r), nil
	}
	return Rat(new(big.Rat).SetInt(x.BigInt())), nil
}

// toFloat rounds to the nearest float, and a tie to the even one.
func toFloat(x Value) Value {
	var f float64
	switch {
	case x.obj == nil:
		f = float64(x.word)
	case x.obj == &ratMark:
		num, den := x.halves() // both exact as floats, so only the quotient rounds
		f = float64(num) / float64(den)
	case x.Kind() == RatKind:
		f, _ = x.Rat().Float64()
	default:
		f, _ = x.BigInt().Float64()
	}
	return Float(f)
}

func floor(x Value) (Value, error) {
	if x.obj == &floatMark {
		var err error
		x, err = toRat(Float(math.Floor(x.Float())))
		if err != nil {
			return Value{}, ErrFloorOfFloat
		}
	}
	if x.obj == &ratMark {
		num, den := x.halves()
		if num < 0 {
			num -= den - 1
		}
		return Int(num / den), nil
	}
	// Euclidean division by a positive number rounds toward −∞.
	return BigInt(new(big.Int).Div(x.Rat().Num(), x.Rat().Denom())), nil
}
