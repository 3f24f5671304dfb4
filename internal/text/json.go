package text

import (
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// IsUnicodeJSON reports whether the strings in a valid JSON value are Unicode text.
// encoding/json puts U+FFFD in place of anything else, which would change
// a source or an argument in silence.
func IsUnicodeJSON(value []byte) bool {
	escaped := func(at int) rune { // the code unit of a \uXXXX there, or else 0
		if at+6 > len(value) || string(value[at:at+2]) != `\u` {
			return 0
		}
		unit, _ := strconv.ParseUint(string(value[at+2:at+6]), 16, 16)
		return rune(unit)
	}
	for i := 0; i < len(value); i++ {
		if value[i] != '\\' {
			continue
		}
		if unit := escaped(i); utf16.IsSurrogate(unit) {
			i += 6
			if utf16.DecodeRune(unit, escaped(i)) == unicode.ReplacementChar {
				return false
			}
		}
		i++
	}
	return utf8.Valid(value)
}
