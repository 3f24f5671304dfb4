package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"crypto/hmac"
	"crypto/sha256"
	"math"
	"math/big"
	"math/bits"
)

func oathAdd(x, y int64) int64 {
	z := x + y
	if (x^z)&(y^z) < 0 {
		panic(oathRetry{})
	}
	return z
}

func oathSub(x, y int64) int64 {
	z := x - y
	if (x^y)&(x^z) < 0 {
		panic(oathRetry{})
	}
	return z
}

func oathMul(x, y int64) int64 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	if int64(hi)-x>>63&y-y>>63&x != int64(lo)>>63 {
		panic(oathRetry{})
	}
	return int64(lo)
}

// oathAtMost returns x, which must be at most hi for the next step to fit.
func oathAtMost(x, hi int64) int64 {
	if x > hi {
		panic(oathRetry{})
	}
	return x
}

// oathAtLeast returns x, which must be at least lo for the next step to fit.
func oathAtLeast(x, lo int64) int64 {
	if x < lo {
		panic(oathRetry{})
	}
	return x
}

// oathWithin returns x, which must be from lo to hi for the next step to fit.
func oathWithin(x, lo, hi int64) int64 {
	if uint64(x-lo) > uint64(hi-lo) {
		panic(oathRetry{})
	}
	return x
}

// oathDiv panics if y is zero, as Go does, and so leaves the call too.
func oathDiv(x, y int64) int64 {
	if x == math.MinInt64 {
		panic(oathRetry{})
	}
	return x / y
}

// oathProduct returns x*y or, if that may not fit, its remainder by m.
func oathProduct(x, y, m int64) int64 {
	if (x|y)>>31 != 0 {
		return oathWideMod(x, y, m)
	}
	return x * y
}

func oathWideMod(x, y, m int64) int64 {
	size := func(n int64) uint64 { return uint64(n ^ n>>63 - n>>63) }
	hi, lo := bits.Mul64(size(x), size(y))
	if hi == 0 && int64(lo) >= 0 {
		return x * y
	}
	r := int64(bits.Rem64(hi, lo, size(m)))
	if x^y < 0 {
		return -r
	}
	return r
}

// oathInt64 returns n, which must fit.
func oathInt64(n *big.Int) int64 {
	oathRequire(n.IsInt64())
	return n.Int64()
}

// oathMaxBits bounds an integer.
const oathMaxBits = 1 << 24

func oathLimitBits(n int) {
	if n > oathMaxBits {
		panic(oathFail(ErrLimit, "an integer of more than %d bits", oathMaxBits))
	}
}

// oathBig applies one of + - * / and % to integers of any size.
func oathBig(x *big.Int, op byte, y *big.Int) *big.Int {
	z := new(big.Int)
	switch {
	case op == '+':
		z.Add(x, y)
	case op == '-':
		z.Sub(x, y)
	case op == '*':
		oathLimitBits(x.BitLen() + y.BitLen() - 1)
		z.Mul(x, y)
	case op == '/' && y.Sign() == 0:
		panic(oathFault("division by zero"))
	case op == '/':
		z.Quo(x, y)
	case y.Sign() == 0:
		panic(oathFault("modulo by zero"))
	default:
		z.Rem(x, y)
	}
	oathLimitBits(z.BitLen())
	return z
}

// oathRat applies one of + - * and / to fractions.
func oathRat(x *big.Rat, op byte, y *big.Rat) *big.Rat {
	z := new(big.Rat)
	switch {
	case op == '+':
		z.Add(x, y)
	case op == '-':
		z.Sub(x, y)
	case op == '*':
		z.Mul(x, y)
	case y.Sign() == 0:
		panic(oathFault("division by zero"))
	default:
		z.Quo(x, y)
	}
	oathLimitBits(max(z.Num().BitLen(), z.Denom().BitLen()))
	return z
}

func oathParseInt(text string) *big.Int {
	n, _ := new(big.Int).SetString(text, 0)
	return n
}

func oathParseRat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

func oathFloatOf[N interface{ Float64() (float64, E) }, E any](n N) float64 {
	f, _ := n.Float64()
	return f
}

func oathRatOfFloat(f float64) *big.Rat {
	r := new(big.Rat).SetFloat64(f)
	if r == nil {
		panic(oathFault("to-rat of non-finite float"))
	}
	return r
}

func oathFloorRat(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

func oathFloorBig(f float64) *big.Int {
	if f != f || math.IsInf(f, 0) {
		panic(oathFault("floor of non-finite float"))
	}
	return oathFloorRat(oathRatOfFloat(f))
}

func oathFloor(f float64) int64 {
	oathRequire(-1<<63 <= f && f < 1<<63)
	return int64(math.Floor(f))
}

// oathOneNaN turns every NaN into the one that the language has.
func oathOneNaN(f float64) float64 {
	if f != f {
		return math.Float64frombits(0x7FF8 << 48)
	}
	return f
}

// oathSameFloat is the language's ==, by which NaN equals itself and 0 is not -0.
func oathSameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || x != x && y != y
}

func oathBytes(list []int64) []byte {
	out := make([]byte, len(list))
	for i, n := range list {
		oathRequire(0 <= n && n <= 255)
		out[i] = byte(n)
	}
	return out
}

func oathHMAC(key, message []byte) []int64 {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	digest := make([]int64, sha256.Size)
	for i, b := range mac.Sum(nil) {
		digest[i] = int64(b)
	}
	return digest
}
