package boundary

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/eval"
)

// MaxDepth bounds the nesting of evaluation in a call from Go, which has no limit on
// fuel. It turns runaway recursion into an error before memory runs out.
const MaxDepth = 20_000_000

// strayByte plus a byte of 0x80 or more stands for that byte where it is not
// UTF-8. The sum is a low surrogate, which no text holds, so a program can pass on
// a Latin-1 file or filename unchanged.
const strayByte = 0xDC00

// ToStr returns the code points of s, as a value of the datatype str.
func ToStr(str *eval.Datatype, s string) eval.Value {
	points := make([]rune, 0, len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			r = strayByte + rune(s[0])
		}
		points, s = append(points, r), s[size:]
	}
	v := str.New(0)
	for _, r := range slices.Backward(points) {
		v = str.New(1, eval.Int(int64(r)), v)
	}
	return v
}

// FromStr undoes ToStr. Any other number that is no Unicode scalar value is an error.
func FromStr(v eval.Value) (string, error) {
	var b strings.Builder
	for fields := v.Fields(); len(fields) == 2; fields = fields[1].Fields() {
		switch n, ok := fields[0].Int64(); {
		case ok && strayByte+utf8.RuneSelf <= n && n <= strayByte+0xFF:
			b.WriteByte(byte(n))
		case ok && int64(rune(n)) == n && utf8.ValidRune(rune(n)):
			b.WriteRune(rune(n))
		default:
			return "", fmt.Errorf("the program made a string with the number %.40s, which is no character", fields[0])
		}
	}
	return b.String(), nil
}
