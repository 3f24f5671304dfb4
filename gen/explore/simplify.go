package explore

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oath/oath/eval"
)

// simplify offers try numbers that are simpler than v, and goes on from each
// that it takes. literals are the program's own numbers.
func simplify(s *shape, v eval.Value, literals []eval.Value, try func(eval.Value) bool) {
	tryInt := func(n *big.Int) bool { return try(eval.BigInt(n)) }
	switch {
	case s.char:
		simplifyChar(v.BigInt(), literals, tryInt)
	case s.form == intForm:
		simplifyInt(v.BigInt(), literals, tryInt)
	case s.form == ratForm:
		simplifyRat(v.Rat(), func(r *big.Rat) bool { return try(eval.Rat(r)) })
	default:
		simplifyFloat(v.Float(), func(x float64) bool { return try(eval.Float(x)) })
	}
}

// lessen bisects for the least natural number that try takes, given that it
// takes n. It looks at n-1 and n/2 first, since most numbers cannot move at all.
func lessen(n *big.Int, try func(*big.Int) bool) *big.Int {
	one := big.NewInt(1)
	moved := false
	for _, next := range []*big.Int{new(big.Int), new(big.Int).Rsh(n, 1), new(big.Int).Sub(n, one)} {
		moved = next.Sign() >= 0 && next.Cmp(n) < 0 && try(next)
		if moved {
			n = next
			break
		}
	}
	for low := one; moved && low.Cmp(n) < 0; {
		middle := new(big.Int).Add(low, n)
		middle.Rsh(middle, 1)
		if try(middle) {
			n = middle
		} else {
			low = new(big.Int).Add(middle, one)
		}
	}
	return n
}

// maxLandmarks is how many literals are tried in place of one integer.
const maxLandmarks = 12

// simplifyInt takes an integer to be simpler if it is nearer zero, or as near
// and positive. Remainders get past a condition such as "a multiple of 400".
func simplifyInt(n *big.Int, literals []eval.Value, try func(*big.Int) bool) {
	landmarks := []*big.Int{big.NewInt(1), big.NewInt(-1), big.NewInt(2), new(big.Int).Abs(n)}
	strides := []*big.Int{big.NewInt(2)}
	for _, v := range literals[:min(len(literals), maxLandmarks)] {
		if v.Kind() == eval.IntKind && v.BigInt().CmpAbs(big.NewInt(1)) > 0 {
			m := v.BigInt()
			remainder := new(big.Int).Rem(n, m)
			landmarks = append(landmarks, m, remainder, new(big.Int).Add(remainder, m))
			strides = append(strides, new(big.Int).Abs(m))
		}
	}
	slices.SortFunc(landmarks, compareInts)
	for _, m := range slices.CompactFunc(landmarks, func(a, b *big.Int) bool { return a.Cmp(b) == 0 }) {
		if compareInts(m, n) < 0 && try(m) {
			n = m
		}
	}
	sign := big.NewInt(int64(n.Sign()))
	size := lessen(new(big.Int).Abs(n), func(size *big.Int) bool { return try(new(big.Int).Mul(size, sign)) })
	// Where only every second or four-hundredth number fails, bisect among those.
	for _, stride := range strides {
		times, remainder := new(big.Int).QuoRem(size, stride, new(big.Int))
		at := func(times *big.Int) *big.Int { return new(big.Int).Add(new(big.Int).Mul(times, stride), remainder) }
		size = at(lessen(times, func(times *big.Int) bool { return try(new(big.Int).Mul(at(times), sign)) }))
	}
}

// plainest holds the simplest characters, in order.
const plainest = "abcA0 "

// simplifyChar prefers plain letters, and then whatever a string can show.
func simplifyChar(n *big.Int, literals []eval.Value, try func(*big.Int) bool) {
	for _, c := range plainest {
		if plain := big.NewInt(int64(c)); n.Cmp(plain) == 0 || try(plain) {
			return
		}
	}
	simplifyInt(n, literals, try)
}

func visible(n *big.Int) bool {
	return n.Sign() > 0 && n.Cmp(big.NewInt(unicode.MaxRune)) <= 0 && unicode.IsGraphic(rune(n.Int64()))
}

// simplifyRat takes a smaller denominator to be simpler, and then a smaller
// numerator. The convergents of r are the nearest such numbers.
func simplifyRat(r *big.Rat, try func(*big.Rat) bool) {
	take := func(other *big.Rat) bool {
		ok := compareRats(other, r) < 0 && try(other)
		if ok {
			r = other
		}
		return ok
	}
	take(new(big.Rat).Abs(r))
	// p0/q0 and p1/q1 are the last two convergents. Each term of the continued
	// fraction gives the next, and a smaller term a fraction between.
	num, den := new(big.Int).Set(r.Num()), new(big.Int).Set(r.Denom())
	p0, q0, p1, q1 := big.NewInt(0), big.NewInt(1), big.NewInt(1), big.NewInt(0)
	for target := r; den.Sign() != 0 && r == target; {
		term, rest := new(big.Int).DivMod(num, den, new(big.Int))
		after := func(k *big.Int) (p, q *big.Int) {
			p, q = new(big.Int).Mul(k, p1), new(big.Int).Mul(k, q1)
			return p.Add(p, p0), q.Add(q, q0)
		}
		takeAfter := func(k *big.Int) bool {
			p, q := after(k)
			return q.Sign() > 0 && take(new(big.Rat).SetFrac(p, q))
		}
		taken := takeAfter(term) || takeAfter(new(big.Int).Add(term, big.NewInt(1)))
		if taken || rest.Sign() == 0 {
			lessen(new(big.Int).Abs(term), takeAfter)
		}
		p, q := after(term)
		p0, q0, p1, q1, num, den = p1, q1, p, q, den, rest
	}
	sign, denominator := big.NewInt(int64(r.Sign())), r.Denom()
	lessen(new(big.Int).Abs(r.Num()), func(size *big.Int) bool {
		return take(new(big.Rat).SetFrac(new(big.Int).Mul(size, sign), denominator))
	})
}

// A decimal is a finite float as it is printed: digits times a power of ten.
type decimal struct {
	digits   int64
	exponent int // of the first digit
	length   int
}

func decimalOf(x float64) decimal {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	mantissa = strings.Replace(mantissa, ".", "", 1)
	d := decimal{length: len(mantissa)}
	d.digits, _ = strconv.ParseInt(mantissa, 10, 64)
	d.exponent, _ = strconv.Atoi(exponent)
	return d
}

func (d decimal) float() float64 {
	x, _ := strconv.ParseFloat(strconv.FormatInt(d.digits, 10)+"e"+strconv.Itoa(d.exponent-d.length+1), 64)
	return x
}

// floatRank orders floats from the simplest: the finite ones by their number of
// digits, then by exponent, digits and sign; the infinities; and NaN.
func floatRank(x float64) []int64 {
	var sign int64
	if math.Signbit(x) {
		sign = 1
	}
	switch {
	case math.IsNaN(x):
		return []int64{2}
	case math.IsInf(x, 0):
		return []int64{1, sign}
	}
	d := decimalOf(x)
	return []int64{0, int64(d.length), int64(max(d.exponent, -d.exponent)), d.digits, sign}
}

func simplifyFloat(x float64, try func(float64) bool) {
	take := func(other float64) bool {
		ok := slices.Compare(floatRank(other), floatRank(x)) < 0 && try(other)
		if ok {
			x = other
		}
		return ok
	}
	for _, landmark := range []float64{1, -1, math.Abs(x), 1e308, -1e308, math.Inf(1)} {
		take(landmark)
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return
	}
	takeDecimal := func(d decimal) bool { return take(math.Copysign(d.float(), x)) }
	d := decimalOf(x)
	for length := 1; length < d.length; length++ {
		cut := d.digits / power(10, d.length-length).Int64()
		if takeDecimal(decimal{cut, d.exponent, length}) || takeDecimal(decimal{cut + 1, d.exponent, length}) {
			break
		}
	}
	d = decimalOf(x)
	lessen(big.NewInt(int64(max(d.exponent, -d.exponent))), func(size *big.Int) bool {
		return takeDecimal(decimal{d.digits, int(size.Int64()) * cmp.Compare(d.exponent, 0), d.length})
	})
	d = decimalOf(x)
	if d.exponent > 0 {
		takeDecimal(decimal{9, d.exponent - 1, 1})
	}
	d = decimalOf(x)
	lessen(big.NewInt(d.digits), func(digits *big.Int) bool { return takeDecimal(decimal{digits.Int64(), d.exponent, d.length}) })
}
