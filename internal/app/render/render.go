// Package render turns the kernel's results into the text that the command
// line and the MCP server share.
//
// Each function returns whole lines. Names and messages are users' text, and
// pass through [text.Safe] on their way in.
package render

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/internal/text"
)

// JSON returns v indented by two spaces, with a final line feed. It escapes
// every character that [text.Safe] would, so the value is whole and the text
// is safe to show.
func JSON(v any) (string, error) {
	raw, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.Grow(len(raw) + 1)
	for _, r := range string(raw) {
		if r > '~' && text.Safe(string(r)) != string(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String() + "\n", nil
}

// A page collects lines.
type page struct{ strings.Builder }

// line formats one line and escapes it, so no argument can start another.
func (p *page) line(format string, args ...any) {
	p.WriteString(text.Safe(fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

// Each joins the texts of items, with sep between them.
func Each[T any](items []T, sep string, asText func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = asText(item)
	}
	return strings.Join(texts, sep)
}

// maxShown is how many bytes of a value a text report shows.
const maxShown = 2000

// shorten cuts a long value, and says where the rest is.
func shorten(value, rest string) string { return shortenTo(maxShown, value, rest) }

func shortenTo(limit int, value, rest string) string {
	if len(value) <= limit {
		return value
	}
	cut := limit
	for !utf8.RuneStart(value[cut]) {
		cut--
	}
	return fmt.Sprintf("%s … (%d more bytes; %s)", value[:cut], len(value)-cut, rest)
}
