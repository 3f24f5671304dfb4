package text

import (
	"errors"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, raw := range map[string]string{
		"plain":    "é\r\n",
		"marked":   "\xEF\xBB\xBFé\r\n",
		"UTF-16LE": "\xFF\xFE\xE9\x00\r\x00\n\x00",
		"UTF-16BE": "\xFE\xFF\x00\xE9\x00\r\x00\n",
	} {
		if got, err := Decode([]byte(raw)); err != nil || got != "é\r\n" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDecodeReplacesNothing(t *testing.T) {
	for name, raw := range map[string]string{
		"Latin-1":             "a\né\xE9b",
		"after a mark":        "\xEF\xBB\xBFa\né\xE9b",
		"cut short":           "a\né\xC3",
		"a lone surrogate":    "\xFF\xFEa\x00\n\x00\xE9\x00\x00\xD8b\x00",
		"half a UTF-16 digit": "\xFF\xFEa\x00\n\x00\xE9\x00b",
	} {
		_, err := Decode([]byte(raw))
		if bad := (*EncodingError)(nil); !errors.As(err, &bad) || bad.Line != 2 || bad.Col != 2 {
			t.Errorf("%s: got %#v, want an error at 2:2", name, err)
		}
	}
	if got, err := Decode([]byte("\uFEFF\uFFFD")); err != nil || got != "\uFFFD" {
		t.Errorf("a written U+FFFD: got %q, %v", got, err)
	}
}

func TestSafe(t *testing.T) {
	for in, want := range map[string]string{
		"café → λ":    "café → λ",
		"a\x1b[2Jb\a": `a\x1b[2Jb\a`,
		"a\nb\u009b":  `a\nb\u009b`,
		"x\u202ey":    `x\u202ey`,
		"\xE9\x7f":    `\xe9\x7f`,
	} {
		if got := Safe(in); got != want {
			t.Errorf("Safe(%q) = %s, want %s", in, got, want)
		}
	}
	if got := SafeLines("a\n\tb\r"); got != "a\n\tb\\r" {
		t.Errorf("SafeLines = %q", got)
	}
}
