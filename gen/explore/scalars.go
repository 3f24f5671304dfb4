package explore

import (
	"math"
	"math/big"
	"unicode"

	"github.com/oath/oath/eval"
)

// A distribution is a range of scalars. One input keeps to one distribution, because a
// long list in which every element must pass a test is out of reach otherwise.
type distribution uint8

const (
	smallNumbers distribution = iota // and lower-case letters
	naturals                         // and digits
	fewValues                        // so that many are equal
	byteValues                       // and printable ASCII
	literalValues
	extremes // near the edges of machine numbers, so that sums and products overflow
	anyValues
	distributions

	smallDistributions = byteValues // those before it make no run long
)

// scalar draws a value of a shape that has no parts.
func (g *generator) scalar(s *shape) eval.Value {
	switch {
	case s.form == boolForm:
		return eval.Bool(g.oneIn(2))
	case g.distribution == extremes && !s.char && !g.oneIn(8):
		return g.extreme(s.form)
	case g.distribution == literalValues && !g.oneIn(4), g.distribution == anyValues && g.oneIn(4):
		return g.meaningful(s.form)
	case s.char:
		return eval.Int(int64(g.char()))
	case s.form == ratForm:
		return g.rat()
	case s.form == floatForm:
		return eval.Float(g.float())
	}
	return g.int()
}

func (g *generator) int() eval.Value {
	switch {
	case g.distribution == naturals:
		return eval.Int(g.Int64N(13))
	case g.distribution == fewValues:
		return eval.Int(g.Int64N(3))
	case g.distribution == byteValues:
		return eval.Int(g.Int64N(256))
	case g.distribution < extremes || g.oneIn(5):
		return eval.Int(g.Int64N(41) - 20)
	case g.oneIn(2):
		return eval.Int(g.Int64N(1<<g.IntN(63)) * int64(g.mostlyPositive()))
	}
	n := g.round()
	n.Add(n, big.NewInt(g.Int64N(3)-1))
	return eval.BigInt(n.Mul(n, big.NewInt(int64(g.mostlyPositive()))))
}

// extreme draws a number near the edge that the style has picked.
func (g *generator) extreme(f form) eval.Value {
	sign := choose(g, 1, 1, 1, -1)
	if f == floatForm {
		edges := [...]float64{math.MaxFloat64, math.MaxFloat64, 0x1p-1070, 0x1p-1022, 0x1p53, 0x1p64, 0x1p512, 0x1p-540}
		return eval.Float(float64(sign) * edges[g.edge%len(edges)] * choose(g, 1, 0.5, 1-g.Float64()/2))
	}
	edges := [...]int{7, 8, 15, 16, 31, 31, 32, 32, 53, 63, 63, 64}
	n := new(big.Rat).SetInt(power(2, edges[g.edge%len(edges)]))
	n = choose(g, sub(n, whole(g.IntN(3))), mul(n, big.NewRat(512+g.Int64N(512), 1024)))
	if f == ratForm && g.edge%2 == 0 {
		n.Inv(n)
	}
	return f.nearest(mul(n, whole(sign)))
}

// round draws a power of two or ten, often the size of a machine integer.
func (g *generator) round() *big.Int {
	switch g.IntN(3) {
	case 0:
		return power(2, choose(g, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128))
	case 1:
		return power(2, g.IntN(72))
	}
	return power(10, g.IntN(22))
}

func (g *generator) mostlyPositive() int { return choose(g, 1, 1, -1) }

func (g *generator) rat() eval.Value {
	if g.distribution < extremes || g.oneIn(4) {
		numerator, _ := g.int().Int64()
		return eval.Fraction(numerator%1000, choose[int64](g, 1, 1, 2, 3, 4, 5, 7, 10, 100))
	}
	denominator := g.round()
	if g.oneIn(2) {
		denominator.SetInt64(1 + g.Int64N(1<<g.IntN(40)))
	}
	fine := new(big.Rat).SetFrac(g.int().BigInt(), denominator)
	if g.oneIn(2) {
		fine = add(big.NewRat(g.Int64N(9)-4, 1+g.Int64N(4)), fine.SetFrac(big.NewInt(int64(g.sign())), denominator))
	}
	return eval.Rat(fine)
}

func (g *generator) float() float64 {
	sign := float64(g.mostlyPositive())
	if g.oneIn(10) {
		return math.Copysign(choose(g, 0, 0, math.Inf(1), math.NaN()), sign)
	}
	if g.distribution < extremes || g.oneIn(5) {
		return approximate(g.rat())
	}
	switch g.IntN(5) {
	case 0:
		const leastNormal = 0x1p-1022
		return sign * choose(g, math.MaxFloat64, math.SmallestNonzeroFloat64, leastNormal, 1<<53, 1<<63, 0x1p-52, 0.1)
	case 1:
		return sign * math.Pow10(g.IntN(632)-323)
	case 2:
		return math.Float64frombits(g.Uint64())
	case 3:
		return sign * math.Ldexp(g.Float64(), g.IntN(128)-64)
	}
	return beside(eval.Float(approximate(g.int())/2), g.sign(), 0).Float()
}

// awkward holds the characters that programs most often mishandle: syntax,
// white space, the edges of UTF-8 and UTF-16, and letters with odd cases.
const awkward = "\"\"\\\\''\n\n\r\t  \x00\x1b\x7f,;:./<>&%#$@*?-+=_()[]{}`|~" +
	"\u0080\u00a0éßÿ\u0100İı\u0301λя\u07ff\u0800\u200b\u2028“€中\ud7ff\ue000\ufeff\ufffd\uffff\U00010000😀\U0010ffff"

func (g *generator) char() rune {
	switch {
	case g.distribution == smallNumbers:
		return 'a' + g.Int32N(26)
	case g.distribution == naturals:
		return '0' + g.Int32N(10)
	case g.distribution == fewValues:
		return choose(g, 'a', 'b', ' ')
	case g.distribution == byteValues || g.oneIn(3):
		return ' ' + g.Int32N(95)
	case g.oneIn(4):
		return g.Int32N(choose[int32](g, 0x20, 0x100, 0x100, 0x3000, unicode.MaxRune+1))
	}
	return choose(g, g.awkward...)
}

// meaningful draws a literal or a value that was compared, a neighbour of one,
// or what arithmetic makes of two.
func (g *generator) meaningful(f form) eval.Value {
	v := g.known()
	if v.Kind() == kinds[f] && g.oneIn(2) {
		return v
	}
	r := exact(v)
	switch g.IntN(12) {
	case 0:
		r = mul(r, whole(g.IntN(9)-3))
	case 1:
		r = choose(g, add, sub, mul, halfway)(r, exact(g.known()))
	case 2:
		r = new(big.Rat).Neg(r)
	}
	v = f.nearest(r)
	if g.oneIn(2) {
		return g.beside(v)
	}
	return v
}

// known draws a finite number from the dictionary. Literals near the property
// are the likelier.
func (g *generator) known() eval.Value {
	d := g.literals
	switch {
	case len(d.compared) > 0 && (len(d.numbers) == 0 || g.oneIn(4)):
		return choose(g, d.compared...)
	case len(d.numbers) > 0:
		return d.numbers[g.IntN(1+g.IntN(2*len(d.numbers)))%len(d.numbers)]
	}
	return eval.Int(0)
}

func (g *generator) beside(v eval.Value) eval.Value { return beside(v, g.sign(), g.fineness()) }

// fineness draws how many digits away the neighbour of a rational is.
func (g *generator) fineness() int { return choose(g, 0, 1, 3, 6, 12, 30) }
