package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
	"golang.org/x/text/width"
)

// A Stage says how far a form got before it was refused.
type Stage string

// The stages, in order.
const (
	Reading     Stage = "reading"     // the file is not a sequence of forms
	Elaboration Stage = "elaboration" // SPEC §1.4: grammar and names
	Gate        Stage = "gate"        // SPEC §2: types
)

// An Error reports source text that cannot become a definition. Warnings have
// the same shape. The fields hold the author's text raw; the methods escape it
// for a terminal.
type Error struct {
	Pos
	Stage   Stage  `json:"stage,omitempty"`
	Name    string `json:"name,omitempty"` // of the form, or "?": what the journal calls the attempt
	Kind    string `json:"kind,omitempty"` // "data" or "func", once the form has reached the gate
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`     // what to write instead
	Source  string `json:"source,omitempty"`   // the line, or the part of a long one around Col
	Want    string `json:"expected,omitempty"` // the type that was due
	Got     string `json:"actual,omitempty"`   // the type that was found
	Unknown string `json:"unknown,omitempty"`  // the name that is not defined
	Err     error  `json:"-"`                  // the cause, such as a *types.Error or *o1.LimitError
	Fix     *Fix   `json:"-"`                  // the hint as an edit, if it can be one

	span     Span // in the file
	from, to int  // the bytes of Source that are at fault
}

// A Fix puts Text in the place of a span of the file, which may be empty.
type Fix struct {
	Title string
	Span  Span
	Text  string
}

// AddArms returns the fix that ends a match with an arm for each pattern.
func (f *File) AddArms(match *Form, patterns []string) *Fix {
	last := match.Items[len(match.Items)-1]
	_, lineStart := f.line(last.Start)
	space := " "
	if indent := f.Text[lineStart:last.Start]; strings.TrimSpace(indent) == "" {
		space = "\n" + indent
	}
	return &Fix{Title: "Add the missing arms", Span: Span{last.End, last.End}, Text: space + "(" + strings.Join(patterns, " ...)"+space+"(") + " ...)"}
}

// Error reads like "sort.oath:12:3: match on List has no arm for Nil".
func (e *Error) Error() string {
	if where := e.Pos.String(); where != "" {
		return text.Safe(where + ": " + e.Message)
	}
	return text.Safe(e.Message)
}

func (e *Error) Unwrap() error { return e.Err }

// Span returns the text at fault. It is empty for an error that is about a
// whole file, or was read from JSON.
func (e *Error) Span() Span { return e.span }

// Detail returns the lines that belong under Error: the source line, a caret
// under the fault, and the hint. Each ends in a line feed.
func (e *Error) Detail() string {
	var b strings.Builder
	if e.Source != "" {
		show := func(s string) string { return text.Safe(strings.ReplaceAll(s, "\t", "    ")) }
		number := strconv.Itoa(e.Line)
		fmt.Fprintf(&b, "  %s | %s\n", number, show(e.Source))
		if e.to > 0 || e.Col == 1 { // an Error that was read from JSON has no span
			fmt.Fprintf(&b, "  %*s | %*s%s\n", len(number), "", cells(show(e.Source[:e.from])), "",
				strings.Repeat("^", max(1, cells(show(e.Source[e.from:e.to])))))
		}
	}
	if e.Hint != "" {
		fmt.Fprintf(&b, "  hint: %s\n", text.Safe(e.Hint))
	}
	return b.String()
}

// cells returns how many columns of a terminal s takes.
func cells(s string) (n int) {
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// excerptBytes is how much of a line an error keeps on each side of the fault.
const excerptBytes = 100

// Errorf returns an error, or a warning, that points at s.
func (f *File) Errorf(s Span, format string, args ...any) *Error {
	_, lineStart := f.line(s.Start)
	before := f.Text[lineStart:s.Start]
	if len(before) > excerptBytes {
		before = "…" + before[runeStart(before, len(before)-excerptBytes):]
	}
	after, _, _ := strings.Cut(f.Text[s.Start:], "\n")
	after = shorten(strings.TrimSuffix(after, "\r"), excerptBytes)
	return &Error{
		Pos:     f.Pos(s),
		Message: fmt.Sprintf(format, args...),
		Source:  before + after,
		span:    s,
		from:    len(before),
		to:      len(before) + runeStart(after, min(int(s.End-s.Start), len(after))),
	}
}

func (f *File) overLimit(s Span, what string, limit int64, unit string) *Error {
	return f.wrap(s, &o1.LimitError{What: what, Max: limit, Unit: unit})
}

func (f *File) wrap(s Span, cause error) *Error {
	e := f.Errorf(s, "%v", cause)
	e.Err = cause
	return e
}

func (e *Error) hint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// shorten cuts s to about n bytes.
func shorten(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return s[:runeStart(s, n)] + "…"
}

// runeStart moves i back to the start of the character that holds it.
func runeStart(s string, i int) int {
	for i > 0 && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return i
}

// count reads like "1 argument" or "2 arguments".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
