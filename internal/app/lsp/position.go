package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/o1/syntax"
)

// A lines converts between byte offsets and the protocol's positions, which
// count UTF-16 units in lines that end at LF, CRLF or CR.
type lines struct {
	text   string
	marked bool // whether the editor's text has a byte order mark before this
	starts []int32
}

func (l *lines) index() []int32 {
	if l.starts == nil {
		l.starts = []int32{0}
		for i := range len(l.text) {
			if l.text[i] == '\n' || l.text[i] == '\r' && !strings.HasPrefix(l.text[i:], "\r\n") {
				l.starts = append(l.starts, int32(i+1))
			}
		}
	}
	return l.starts
}

func (l *lines) firstUnit(line int) int {
	if l.marked && line == 0 {
		return 1
	}
	return 0
}

func (l *lines) position(offset int32) protocol.Position {
	next, _ := slices.BinarySearch(l.index(), offset+1)
	return protocol.Position{Line: uint32(next - 1), Character: uint32(l.firstUnit(next-1) + units(l.text[l.starts[next-1]:offset]))}
}

func units(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func (l *lines) rangeOf(s syntax.Span) protocol.Range {
	return protocol.Range{Start: l.position(s.Start), End: l.position(s.End)}
}

// offset takes a position past the end of a line, or of the text, for that end.
func (l *lines) offset(p protocol.Position) int32 {
	if int(p.Line) >= len(l.index()) {
		return int32(len(l.text))
	}
	start, unit := l.starts[p.Line], l.firstUnit(int(p.Line))
	for i, r := range l.text[start:] {
		if unit >= int(p.Character) || r == '\r' || r == '\n' {
			return start + int32(i)
		}
		unit += utf16.RuneLen(r)
	}
	return int32(len(l.text))
}

// touches reports whether a cursor is within a span or at one of its ends.
func touches(s syntax.Span, offset int32) bool { return s.Start <= offset && offset <= s.End }
