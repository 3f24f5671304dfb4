// Package text is the edge between people's text and the program: files come
// in through [Decode], and names and messages reach a terminal through [Safe].
package text

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An EncodingError reports bytes that are not text.
type EncodingError struct {
	Line, Col int // from 1; Col counts characters
}

func (e *EncodingError) Error() string {
	return fmt.Sprintf("line %d is not valid UTF-8; save the file as UTF-8", e.Line)
}

// Decode reads UTF-8, or what a byte order mark names, and drops the mark.
// Invalid bytes are an [*EncodingError], never replaced.
func Decode(raw []byte) (string, error) {
	b, _, err := transform.Bytes(utf.BOMOverride(encoding.UTF8Validator), raw)
	// After a mark the decoder writes U+FFFD for what is invalid, and no error.
	// So U+FFFD passes only where the file is sound UTF-8 and really holds it.
	if i := bytes.IndexRune(b, utf8.RuneError); err == nil && i >= 0 && !utf8.Valid(raw) {
		b, err = b[:i], encoding.ErrInvalidUTF8
	}
	if err != nil {
		last := b[bytes.LastIndexByte(b, '\n')+1:]
		return "", &EncodingError{Line: bytes.Count(b, []byte("\n")) + 1, Col: utf8.RuneCount(last) + 1}
	}
	return string(b), nil
}

// ReadFile reads a file that people edit, such as a policy or a key.
func ReadFile(path string) (string, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	s, err := Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Safe escapes, as Go would, whatever in s could steer a terminal or break a
// line: control characters, direction overrides and invalid bytes.
func Safe(s string) string { return escape(s, "") }

// SafeLines is [Safe] for text whose line feeds and tabs are its own layout.
func SafeLines(s string) string { return escape(s, "\n\t") }

func escape(s, keep string) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		invalid := r == utf8.RuneError && size == 1
		if invalid || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) && !strings.ContainsRune(keep, r) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			b.WriteString(s[done:i])
			b.WriteString(quoted[1 : len(quoted)-1])
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}
