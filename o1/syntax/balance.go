package syntax

import (
	"slices"
	"strings"
)

// Brackets and quotes that do not pair up are noticed far from the slip. The
// errors in this file use the layout to point nearer to it.

func (r *reader) unclosed() *Error {
	outer := r.open[0].form
	e := r.Errorf(outer.Span, "this %c is never closed", r.Text[outer.Start])
	if next, ok := r.swallowed(); ok {
		return r.mentionCharacter(e.hint("a closing bracket is missing before line %d, where the next definition starts", r.Pos(next).Line))
	}
	var missing strings.Builder
	for i := len(r.open) - 1; i >= 0 && missing.Len() <= excerptBytes; i-- {
		missing.WriteByte(closers[r.open[i].form.Kind-List])
	}
	return r.mentionCharacter(e.hint("the file ends without %s", shorten(missing.String(), excerptBytes)))
}

// swallowed returns the start of the first definition after the form that is
// still open.
func (r *reader) swallowed() (Span, bool) {
	next := r.nextDefinition(r.open[0].form.Start)
	return Span{next, next}, int(next) < len(r.Text)
}

// nextDefinition returns where, after offset, a line first starts like a
// definition, or else the end of the file.
func (f *File) nextDefinition(offset int32) int32 {
	for {
		i := strings.Index(f.Text[offset:], "\n(")
		if i < 0 {
			return int32(len(f.Text))
		}
		offset += int32(i) + 1
		for _, opening := range topLevelOpenings {
			if strings.HasPrefix(f.Text[offset:], opening) {
				return offset
			}
		}
	}
}

// topLevelOpenings are how the forms of source and proof files start.
var topLevelOpenings = []string{"(defn ", "(data ", "(type ", "(lemma ", "(proof ", "(terminates ", "(tested ", "(witness "}

func (r *reader) unopened() *Error {
	e := r.Errorf(Span{r.pos, r.pos + 1}, "unexpected %c", r.Text[r.pos])
	switch {
	case len(r.open) > 0:
		top := r.open[len(r.open)-1].form
		at := r.Pos(top.Span)
		e.hint("the %c at line %d, column %d is still open, and needs a %c", r.Text[top.Start], at.Line, at.Col, closers[top.Kind-List])
	default:
		for _, last := range slices.Backward(r.items) {
			if last.Defines() != nil {
				at := r.Pos(Span{last.End - 1, last.End})
				e.hint("nothing is open here: %s was closed at line %d, column %d", last.Name(), at.Line, at.Col)
				break
			}
		}
	}
	return r.mentionCharacter(e)
}

func (r *reader) unclosedString(f *Form) *Error {
	return r.mentionCharacter(r.Errorf(f.Span, "this string is never closed").hint(`end it with "; a quote inside it is written \"`))
}

// mentionCharacter adds to e a lookalike in the form being read. A curly quote
// starts no string, so the brackets and quotes after it pair up wrongly.
func (r *reader) mentionCharacter(e *Error) *Error {
	recent := r.items[max(0, len(r.items)-1):]
	if len(r.open) > 0 {
		first := r.open[0].first
		if first > 0 && r.items[first-1].Kind == Atom {
			first-- // a colour code is an atom and then a bracket
		}
		recent = r.items[first:]
	}
	for s := range suspects(recent...) {
		r.mention(e, s)
		break
	}
	return e
}
