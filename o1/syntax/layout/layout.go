// Package layout lays out source text, as `oath fmt` does.
//
// [Format] changes only the space between tokens, so every hash stays the
// same. Comments keep their order and their place, at the end of a line or on
// one of their own. The result is its own layout: formatting it again changes
// nothing.
package layout

import (
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

const (
	lineWidth = 80
	// maxIndent leaves room on a line, however deep its form is.
	maxIndent = 48
	// maxDepth is where lines stop being broken. Only generated source nests so
	// deep, and indenting it all would multiply its size.
	maxDepth = 1000
)

// Format returns the text of file in the standard layout, with LF line ends.
// The file need not elaborate. The error is an [*o1.LimitError] if the result
// would be too long to be read back.
func Format(file *syntax.File) (string, error) {
	p := printer{file: file, comments: file.Comments}
	tall := false
	for _, f := range file.Forms {
		p.blank = tall
		p.newLine(f.Start, 0)
		start := p.out.Len()
		p.form(f, plain, 0)
		tall = strings.Contains(p.out.String()[start:], "\n")
	}
	p.blank = tall
	p.flushComments(int32(len(file.Text)), 0)
	if p.out.Len() > 0 {
		p.out.WriteByte('\n')
	}
	if p.full() {
		return "", &o1.LimitError{What: "the formatted source", Max: syntax.MaxSourceBytes, Unit: "bytes"}
	}
	// Readers drop one leading byte order mark, which here would be part of a name.
	if strings.HasPrefix(p.out.String(), "\uFEFF") {
		return "\n" + p.out.String(), nil
	}
	return p.out.String(), nil
}

// A printer writes tokens and the comments between them.
type printer struct {
	file     *syntax.File
	comments []syntax.Span // those not yet written
	out      strings.Builder
	col      int
	depth    int   // how many forms are open
	last     int32 // where the last token or comment written ends in the file
	blank    bool  // the next new line comes after an empty one
}

func (p *printer) full() bool { return p.out.Len() > syntax.MaxSourceBytes }

func (p *printer) write(s string) {
	if p.full() {
		return
	}
	p.out.WriteString(s)
	if i := strings.LastIndexByte(s, '\n'); i >= 0 {
		p.col, s = 0, s[i+1:]
	}
	p.col += utf8.RuneCountInString(s)
}

// token copies the file's text from start to end.
func (p *printer) token(start, end int32) {
	p.write(p.file.Text[start:end])
	p.last = end
}

// commentBefore reports whether a comment is due before the given offset.
func (p *printer) commentBefore(offset int32) bool {
	return len(p.comments) > 0 && p.comments[0].Start < offset
}

func (p *printer) flushComments(before int32, indent int) {
	for p.commentBefore(before) {
		c := p.comments[0]
		p.comments = p.comments[1:]
		if p.out.Len() > 0 && p.lineEndsBefore(c.Start) == 0 {
			p.write(" ")
		} else {
			p.breakLine(c.Start, indent)
		}
		p.write(strings.TrimRight(p.file.Source(c), " \t\r"))
		p.last = c.End
	}
}

func (p *printer) lineEndsBefore(offset int32) int {
	return strings.Count(p.file.Text[p.last:offset], "\n")
}

// newLine starts a line for the token at offset, after the comments before it.
func (p *printer) newLine(offset int32, indent int) {
	p.flushComments(offset, indent)
	p.breakLine(offset, indent)
}

// breakLine ends the line, and keeps one of the author's empty lines.
func (p *printer) breakLine(offset int32, indent int) {
	if p.out.Len() == 0 {
		return
	}
	if p.blank || p.lineEndsBefore(offset) > 1 {
		p.write("\n")
	}
	p.blank = false
	p.write("\n" + strings.Repeat(" ", min(indent, maxIndent)))
}
