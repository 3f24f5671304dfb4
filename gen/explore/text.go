package explore

import (
	"math/big"
	"strings"
	"unicode"

	"github.com/oath/oath/eval"
)

// fragments are pieces of real text that mean more than their characters.
var fragments = [...]string{"\r\n", "  ", "\\\"", "\\n", "\\\\", "\"\"", "../", "//", "--", "&amp;", "%20", "-0", "007", "1.5", "e\u0301", "Ab"}

// samples are texts of the kinds that programs parse.
var samples = [...]string{
	"2024-02-29", "31/12/1999", "12/31/1999", "20240229", "23:59", "23:59:59", "2024-02-29T23:59:59Z", "1h30m",
	"12.50", "-12.50", "1,234,567", "1e10", "0x1f", "#ff8800", "192.168.0.1", "10.0.0.0/8", "1.2.3", "12345-6789",
	"4111111111111111", "ann@example.com", "https://example.com:8080/a?b=1", "key=1", "a,b,c", "/a/b.txt", "Two words",
}

// characters returns the elements of a text of shape s.
func characters(s *shape, text string) (kids []*node) {
	for _, c := range text {
		kids = append(kids, leaf(s.elem, eval.Int(int64(c))))
	}
	return kids
}

// formatted draws a text of shape s that a parser may accept: a sample, or
// numerals with the program's own punctuation before and between them.
func (g *generator) formatted(s *shape) *node {
	if g.oneIn(2) {
		return g.build(s, 0, characters(s, choose(g, samples[:]...)))
	}
	var text strings.Builder
	separator := g.punctuation()
	if g.oneIn(4) {
		text.WriteRune(choose(g, '-', g.punctuation()))
	}
	for i := range choose(g, 1, 1, 1, 2, 2, 3, 4) {
		if i > 0 {
			text.WriteRune(separator)
		}
		n := choose(g, g.int(), g.meaningful(intForm), eval.Int(g.Int64N(100))).BigInt()
		if digits := new(big.Int).Abs(n).String(); len(digits) <= maxDigits {
			text.WriteString(digits)
		}
	}
	return g.build(s, 0, characters(s, text.String()))
}

// punctuation draws a character that may separate fields, if it can from the
// program's literals.
func (g *generator) punctuation() rune {
	for range 8 {
		code, ok := g.known().Int64()
		if ok && ' ' <= code && code <= '~' {
			if c := rune(code); !unicode.IsLetter(c) && !unicode.IsDigit(c) {
				return c
			}
		}
	}
	return choose(g, '.', '-', ':', ',', '/', ' ')
}
