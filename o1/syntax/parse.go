package syntax

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
)

// Parse reads the bytes of a file: UTF-8, or whatever a byte order mark says.
// name is only for positions, and may be empty. The error is an [*Error] of
// stage [Reading].
func Parse(name string, raw []byte) (*File, error) {
	f, err := decode(name, raw)
	if err != nil {
		return nil, unreadable(err)
	}
	r := reader{File: f, text: f.Text}
	if err := r.forms(); err != nil {
		return nil, unreadable(err)
	}
	f.Forms = r.items
	if len(f.Forms) == 0 {
		f.Warnings = append(f.Warnings, &Error{Pos: Pos{File: f.Name}, Message: "found no definitions"})
	}
	return f, nil
}

func unreadable(err *Error) *Error {
	err.Stage, err.Name = Reading, "?"
	return err
}

func decode(name string, raw []byte) (*File, *Error) {
	if len(raw) > MaxSourceBytes {
		limit := &o1.LimitError{What: "the source", Max: MaxSourceBytes, Unit: "bytes"}
		return nil, &Error{Pos: Pos{File: name}, Message: limit.Error(), Err: limit}
	}
	decoded, err := text.Decode(raw)
	if err != nil {
		e := &Error{Pos: Pos{File: name}, Message: err.Error(), Err: err}
		if bad, ok := errors.AsType[*text.EncodingError](err); ok {
			e.Line, e.Col = bad.Line, bad.Col
		}
		return nil, e
	}
	return &File{Name: name, Text: decoded}, nil
}

// A reader keeps its own stack, so that nesting costs no call depth.
type reader struct {
	*File
	text  string // File.Text, as far as it is to be read
	pos   int32
	open  []openForm
	items []*Form // finished forms that no closing bracket has collected yet
	spare []Form  // allocated in bulk

	loneCR bool // there is a warning of one
}

type openForm struct {
	form  *Form
	first int // index in items of its first item
}

const (
	openers = "([{"
	closers = ")]}"
	// maxItems lets a record have MaxLiteral fields, which is the longest form.
	maxItems = 2 * MaxLiteral
	// maxWarnings keeps a file with one fault on every line from burying the rest.
	maxWarnings = 10
)

func endsAtom(c byte) bool {
	switch c {
	case ' ', '\t', '\r', '\n', '(', ')', '[', ']', '{', '}', ';', '"':
		return true
	}
	return false
}

func (r *reader) forms() (err *Error) {
	for err == nil && int(r.pos) < len(r.text) {
		switch c := r.text[r.pos]; c {
		case ' ', '\t', '\r', '\n':
			r.pos++
		case ';':
			r.comment()
		case '(', '[', '{':
			err = r.begin(List + Kind(strings.IndexByte(openers, c)))
		case ')', ']', '}':
			err = r.end(List + Kind(strings.IndexByte(closers, c)))
		case '"':
			err = r.str()
		default:
			err = r.atom()
		}
	}
	if err == nil && len(r.open) > 0 {
		return r.unclosed()
	}
	return err
}

func (r *reader) newForm(kind Kind) *Form {
	if len(r.spare) == 0 {
		r.spare = make([]Form, min(256, len(r.text)-int(r.pos)))
	}
	f := &r.spare[0]
	r.spare = r.spare[1:]
	f.Kind, f.Start, f.End = kind, r.pos, r.pos+1
	return f
}

func (r *reader) finish(f *Form) *Error {
	f.End = r.pos
	r.items = append(r.items, f)
	if n := len(r.open); n > 0 && len(r.items)-r.open[n-1].first > maxItems {
		return r.overLimit(r.open[n-1].form.Span, "the length of a literal", MaxLiteral, "elements")
	}
	return nil
}

func (r *reader) begin(kind Kind) *Error {
	f := r.newForm(kind)
	if len(r.open) == MaxNesting {
		return r.overLimit(f.Span, "the nesting depth", MaxNesting, "levels")
	}
	r.open = append(r.open, openForm{f, len(r.items)})
	r.pos++
	return nil
}

func (r *reader) end(kind Kind) *Error {
	if len(r.open) == 0 || r.open[len(r.open)-1].form.Kind != kind {
		return r.unopened()
	}
	top := r.open[len(r.open)-1]
	top.form.Items = slices.Clone(r.items[top.first:])
	r.open, r.items = r.open[:len(r.open)-1], r.items[:top.first]
	r.pos++
	return r.finish(top.form)
}

func (r *reader) atom() *Error {
	f := r.newForm(Atom)
	for int(r.pos) < len(r.text) && !endsAtom(r.text[r.pos]) {
		r.pos++
	}
	f.Text = r.text[f.Start:r.pos]
	return r.finish(f)
}

// ErrLoneCR is the cause of the warning about the first comment that swallows what an
// editor would show as the next line.
var ErrLoneCR = errors.New("a lone carriage return (CR) does not end a comment, so what follows it is ignored")

func (r *reader) comment() {
	line, _, _ := strings.Cut(r.text[r.pos:], "\n")
	span := Span{r.pos, r.pos + int32(len(line))}
	if i := strings.IndexByte(strings.TrimRight(line, "\r \t"), '\r'); i >= 0 && !r.loneCR {
		at := span.Start + int32(i)
		w := r.Errorf(Span{at, at + 1}, "%v", ErrLoneCR).hint("save the file with LF or CRLF line ends")
		w.Err, r.Warnings, r.loneCR = ErrLoneCR, append(r.Warnings, w), true
	}
	r.Comments = append(r.Comments, span)
	r.pos = span.End
}

func (r *reader) warn(at int32, message, hint string) {
	if len(r.Warnings) < maxWarnings {
		r.Warnings = append(r.Warnings, r.Errorf(Span{at, at + 1}, "%s", message).hint("%s", hint))
	}
}

// str reads a string. What stands inside it is never changed or normalised.
func (r *reader) str() *Error {
	f := r.newForm(String)
	var value strings.Builder
	warned := false
	for r.pos++; int(r.pos) < len(r.text); r.pos++ {
		c := r.text[r.pos]
		switch {
		case c == '"':
			r.pos++
			f.Text = value.String()
			return r.finish(f)
		case c == '\r' && !warned:
			warned = true
			r.warn(r.pos, "this string holds a raw carriage return (CR), which becomes part of its value and of the hash",
				`write the string on one line with \n, so that line ends cannot change it`)
		case c == '\\' && int(r.pos)+1 < len(r.text):
			r.pos++
			i := strings.IndexByte(`nt"\`, r.text[r.pos])
			if i < 0 {
				return r.badEscape()
			}
			c = "\n\t\"\\"[i]
		}
		value.WriteByte(c)
	}
	return r.unclosedString(f)
}

func (r *reader) badEscape() *Error {
	_, size := utf8.DecodeRuneInString(r.text[r.pos:])
	span := Span{r.pos - 1, r.pos + int32(size)}
	return r.Errorf(span, "unknown escape %s in a string", r.Source(span)).
		hint(`the escapes are \n, \t, \" and \\; write any other character as itself, or as (SCons CODE rest)`)
}
