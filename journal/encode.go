package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const seqLead = `{"seq":`

// The characters that JSON has a short escape for, and those escapes' letters.
const (
	shortEscaped = "\"\\\b\f\n\r\t"
	shortLetters = `"\bfnrt`
)

// Line returns the canonical bytes of e (SPEC §8.2.1), without a line feed.
//
// JSON cannot hold a byte that is not UTF-8, so each is written as U+FFFD. The
// chain, the signature and the digest all cover the line, and so agree with it.
func (e *Entry) Line() []byte { return e.AppendLine(make([]byte, 0, 512)) }

// AppendLine appends the result of [Entry.Line] to b.
func (e *Entry) AppendLine(b []byte) []byte {
	b = strconv.AppendInt(append(b, seqLead...), e.Seq, 10)
	for i, value := range e.values() {
		if *value != "" || members[i].always {
			b = append(appendEscaped(append(b, members[i].lead...), *value), '"')
		}
	}
	return append(b, '}')
}

// Digest returns the identity of this one publication (SPEC §8.2.2).
func (e *Entry) Digest() string {
	sum := sha256.Sum256(e.Line())
	return hex.EncodeToString(sum[:])
}

// appendEscaped appends s with the minimal escaping of SPEC §8.2.1.
func appendEscaped(b []byte, s string) []byte {
	plain := plainPrefix(s)
	b = append(b, s[:plain]...)
	for _, r := range s[plain:] {
		if i := strings.IndexRune(shortEscaped, r); i >= 0 {
			b = append(b, '\\', shortLetters[i])
		} else if r < ' ' || r == '\u2028' || r == '\u2029' {
			b = fmt.Appendf(b, `\u%04x`, r)
		} else {
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}

// plainPrefix returns how many leading bytes of s are ASCII that stands for
// itself in a JSON string. Most values are nothing else.
func plainPrefix(s string) int {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c >= utf8.RuneSelf || c == '"' || c == '\\' {
			return i
		}
	}
	return len(s)
}
