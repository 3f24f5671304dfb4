package syntax

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/o1"
)

// number reads an atom as an integer, a float or a rational, in that order
// (SPEC §1.4). For a symbol it returns nil and no error.
func number(atom string) (o1.Term, error) {
	if digits := trimSign(atom); allDigits(digits) {
		return integer(digits, atom[0] == '-')
	}
	if f, ok := float(atom); ok {
		return &o1.Float{Value: f}, nil
	}
	if rest := trimSign(atom); rest == "" || rest[0] != '.' && !isDigit(rest[0]) {
		return nil, nil
	}
	// Reducing a fraction takes quadratic time.
	if len(atom) > MaxLiteral {
		return nil, &o1.LimitError{What: "the length of a rational literal", Max: MaxLiteral, Unit: "characters"}
	}
	if r, ok := new(big.Rat).SetString(atom); ok {
		return &o1.Rat{Value: r}, nil
	}
	return nil, nil
}

func isName(f *Form) bool { return f.Kind == Atom && IsSymbol(f.Text) }

// IsSymbol reports whether s can be written as a name: it reads as one atom,
// which is no number and is within [o1.MaxNameBytes].
func IsSymbol(s string) bool {
	if s == "" || len(s) > o1.MaxNameBytes || !utf8.ValidString(s) {
		return false
	}
	for i := range len(s) {
		if endsAtom(s[i]) {
			return false
		}
	}
	t, err := number(s)
	return t == nil && err == nil
}

// IsKeyword reports whether name is a form or a primitive, which at the head of a
// list wins over any variable or definition.
func IsKeyword(name string) bool {
	switch name {
	case "fn", "let", "if", "match", "list", ".":
		return true
	}
	return o1.Op(name).Arity() > 0
}

// IsTypeKeyword reports whether name is a basic type or the arrow.
func IsTypeKeyword(name string) bool {
	_, isBasic := basicType(name)
	return isBasic || name == "->"
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func allDigits(s string) bool { return s != "" && skipDigits(s) == "" }

func skipDigits(s string) string {
	for s != "" && isDigit(s[0]) {
		s = s[1:]
	}
	return s
}

func trimSign(s string) string {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:]
	}
	return s
}

func integer(digits string, negative bool) (o1.Term, error) {
	// A number of n digits has more than n-1 times log2(10) bits.
	digits = strings.TrimLeft(digits, "0")
	if float64(len(digits)-1)*math.Ln10/math.Ln2 <= o1.MaxIntBits {
		if n := decimal(digits, map[int]*big.Int{}); n.BitLen() <= o1.MaxIntBits {
			if negative {
				n.Neg(n)
			}
			return &o1.Int{Value: n}, nil
		}
	}
	return nil, &o1.LimitError{What: "an integer", Max: o1.MaxIntBits, Unit: "bits"}
}

// decimal converts a long number by halves, because big.Int's SetString takes
// quadratic time. powers keeps the powers of ten that the halves share.
func decimal(digits string, powers map[int]*big.Int) *big.Int {
	const shortEnough = 2000
	n := new(big.Int)
	if len(digits) <= shortEnough {
		if digits != "" {
			n.SetString(digits, 10)
		}
		return n
	}
	low := len(digits) / 2
	if powers[low] == nil {
		powers[low] = new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(low)), nil)
	}
	n.Mul(decimal(digits[:len(digits)-low], powers), powers[low])
	return n.Add(n, decimal(digits[len(digits)-low:], powers))
}

// float reads the portable grammar of SPEC §1.4, which is narrower than
// ParseFloat's: no hexadecimal and no underscores.
func float(atom string) (float64, bool) {
	prefix, ok := strings.CutSuffix(atom, "f")
	if !ok {
		return 0, false
	}
	unsigned := trimSign(prefix)
	if len(unsigned) == len("nan") && strings.EqualFold(unsigned, "nan") {
		return math.NaN(), true
	}
	if strings.ContainsAny(unsigned, "_xX") {
		return 0, false
	}
	f, err := strconv.ParseFloat(prefix, 64)
	return f, err == nil || math.IsInf(f, 0) // too large a number is infinite
}
