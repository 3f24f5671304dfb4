package explore

import (
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/oath/oath/eval"
)

// A numeral is a run of digits in a text. A program that parses it compares its
// value, which no change of one character moves far or finely enough.
type numeral struct {
	text     *node
	from, to int
	base     int
	width    int // to which a shorter one is padded with zeros
}

// maxDigits bounds a numeral. It leaves room for 128 bits.
const maxDigits = 40

func (s *shape) isText() bool { return s.form == listForm && s.elem.char }

// digitValue returns that of the character c, or 16 if it is no digit.
func digitValue(c *node) int {
	code, ok := c.value.Int64()
	if !ok || code < 0 || code > unicode.MaxASCII {
		return 16
	}
	if value := strings.IndexRune("0123456789abcdef", unicode.ToLower(rune(code))); value >= 0 {
		return value
	}
	return 16
}

// numerals returns those of a text, in order.
func numerals(text *node, base int) (all []*numeral) {
	for from, to := 0, 0; from < len(text.kids); from = to + 1 {
		for to = from; to < len(text.kids) && digitValue(text.kids[to]) < base; {
			to++
		}
		if from < to && to-from <= maxDigits {
			all = append(all, &numeral{text: text, from: from, to: to, base: base, width: to - from})
		}
	}
	return all
}

// numeral picks one of those in text, and may find none.
func (g *generator) numeral(text *node) *numeral {
	all := numerals(text, choose(g, 10, 10, 10, 16))
	if all == nil {
		return nil
	}
	n := choose(g, all...)
	if g.oneIn(4) {
		n.width = 0
	}
	return n
}

func (n *numeral) value() *big.Rat {
	value, base := new(big.Int), big.NewInt(int64(n.base))
	for _, c := range n.text.kids[n.from:n.to] {
		value.Add(value.Mul(value, base), big.NewInt(int64(digitValue(c))))
	}
	return new(big.Rat).SetInt(value)
}

// withNumeral returns the text of n with the integer to in its place, or nil if
// that is negative or too long.
func (sp *space) withNumeral(n *numeral, to *big.Rat) *node {
	digits := to.Num().Text(n.base)
	if to.Sign() < 0 || len(digits) > maxDigits {
		return nil
	}
	digits = strings.Repeat("0", max(0, n.width-len(digits))) + digits
	kids := n.text.kids
	return sp.withKids(n.text, slices.Concat(kids[:n.from], characters(n.text.shape, digits), kids[n.to:]))
}

// numeralVariable moves a numeral of the text that is part at of root. It may find none.
func (g *generator) numeralVariable(root *node, at int) *variable {
	n := g.numeral(root.part(at))
	if n == nil {
		return nil
	}
	return &variable{at: n.value(), grain: intForm, set: func(to *big.Rat) *node {
		text := g.withNumeral(n, to)
		if text != nil {
			return g.replace(root, at, text)
		}
		return nil
	}}
}

// tweakNumeral changes the value of a numeral in text, or returns nil.
func (g *generator) tweakNumeral(text *node) *node {
	n := g.numeral(text)
	if n == nil {
		return nil
	}
	number := leaf(&shape{form: intForm}, eval.BigInt(n.value().Num()))
	return g.withNumeral(n, new(big.Rat).SetInt(g.tweakNumber(number).value.BigInt()))
}
