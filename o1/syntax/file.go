package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Limits on source text. Past one of them an [*Error] wraps an [*o1.LimitError].
const (
	// MaxSourceBytes bounds a file.
	MaxSourceBytes = 16 << 20
	// MaxNesting bounds how deep brackets nest.
	MaxNesting = 250_000
	// MaxLiteral bounds the elements of a list or record, and the characters of
	// a string or rational.
	MaxLiteral = 250_000
)

// A File is source text that has been read into forms.
type File struct {
	Name     string   // as given to Parse
	Text     string   // decoded, with no byte order mark
	Forms    []*Form  // the top-level ones
	Comments []Span   // each from its semicolon to just before the line feed
	Warnings []*Error // what is legal but probably not meant

	indexLines sync.Once
	lineStarts []int32
	indexNames sync.Once
	names      map[string][]*Form
}

// A Span is a range of bytes in [File.Text].
type Span struct{ Start, End int32 }

// A Kind says how a form is written.
type Kind uint8

// The kinds of form.
const (
	Atom   Kind = iota // a number or a symbol
	String             // "…"
	List               // (…)
	Brack              // […]
	Brace              // {…}
)

// A Form is an atom, a string, or a bracketed sequence of forms.
type Form struct {
	Span
	Kind  Kind
	Text  string  // an atom as written, or a string with its escapes resolved
	Items []*Form // what the brackets hold
}

// Head returns the atom that a list starts with, or "".
func (f *Form) Head() string {
	if f.Kind == List && len(f.Items) > 0 && f.Items[0].Kind == Atom {
		return f.Items[0].Text
	}
	return ""
}

// Name returns the name that a top-level form defines, or "?" if it has none.
// The journal calls a failed attempt by it.
func (f *Form) Name() string {
	if f.Kind == List && len(f.Items) > 1 && isName(f.Items[1]) {
		return f.Items[1].Text
	}
	return "?"
}

// A Pos is a place in a file. Lines end at a line feed.
type Pos struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line"`   // from 1; 0 means the file as a whole
	Col  int    `json:"column"` // from 1, in characters
}

// String reads like "sort.oath:12:3".
func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.File == "":
		return fmt.Sprintf("%d:%d", p.Line, p.Col)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col)
}

// Pos returns where s starts.
func (f *File) Pos(s Span) Pos {
	line, start := f.line(s.Start)
	return Pos{File: f.Name, Line: line, Col: utf8.RuneCountInString(f.Text[start:s.Start]) + 1}
}

// Source returns the text of s.
func (f *File) Source(s Span) string { return f.Text[s.Start:s.End] }

// line returns the number of the line that holds offset, and where it starts.
func (f *File) line(offset int32) (number int, start int32) {
	f.indexLines.Do(func() {
		var start int32
		for line := range strings.SplitSeq(f.Text, "\n") {
			f.lineStarts = append(f.lineStarts, start)
			start += int32(len(line)) + 1
		}
	})
	number, _ = slices.BinarySearch(f.lineStarts, offset+1)
	return number, f.lineStarts[number-1]
}

// CommentAbove returns the comment lines that stand directly above a top-level
// form, without their semicolons.
func (f *File) CommentAbove(form *Form) string {
	i, _ := slices.BinarySearchFunc(f.Comments, form.Start, func(c Span, at int32) int { return cmp.Compare(c.Start, at) })
	var lines []string
	for next := form.Start; i > 0; i-- {
		comment := f.Comments[i-1]
		gap := f.Text[comment.End:next]
		_, lineStart := f.line(comment.Start)
		if strings.TrimRight(gap, " \t") != "\n" || strings.TrimSpace(f.Text[lineStart:comment.Start]) != "" {
			break
		}
		line := strings.TrimPrefix(strings.TrimLeft(f.Source(comment), ";"), " ")
		lines, next = append(lines, strings.TrimRight(line, " \t\r")), comment.Start
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}
