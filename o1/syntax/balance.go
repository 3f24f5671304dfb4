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
	if next := r.swallowed(); next != nil {
		return e.hint("a closing bracket is missing before line %d, where the next definition starts", r.Pos(next.Span).Line)
	}
	var missing strings.Builder
	for i := len(r.open) - 1; i >= 0 && missing.Len() <= excerptBytes; i-- {
		missing.WriteByte(closers[r.open[i].form.Kind-List])
	}
	return r.blameQuote(e.hint("the file ends without %s", shorten(missing.String(), excerptBytes)))
}

// swallowed returns the first definition that was read as part of the form
// still open, or nil.
func (r *reader) swallowed() *Form {
	first := r.open[0].form
	var next *Form
	consider := func(f *Form) {
		rest := r.Text[f.Start:]
		if f.Start > first.Start && (next == nil || f.Start < next.Start) &&
			(strings.HasPrefix(rest, "(defn ") || strings.HasPrefix(rest, "(data ")) {
			next = f
		}
	}
	for _, f := range r.items {
		consider(f)
	}
	for _, o := range r.open {
		consider(o.form)
	}
	return next
}

func (r *reader) unopened() *Error {
	e := r.Errorf(Span{r.pos, r.pos + 1}, "unexpected %c", r.Text[r.pos])
	switch {
	case len(r.open) > 0:
		top := r.open[len(r.open)-1].form
		at := r.Pos(top.Span)
		e.hint("the %c at line %d, column %d is still open, and needs a %c", r.Text[top.Start], at.Line, at.Col, closers[top.Kind-List])
	default:
		for _, last := range slices.Backward(r.items) {
			if head := last.Head(); head == "defn" || head == "data" {
				at := r.Pos(Span{last.End - 1, last.End})
				e.hint("nothing is open here: %s was closed at line %d, column %d", last.Name(), at.Line, at.Col)
				break
			}
		}
	}
	return r.blameQuote(e)
}

func (r *reader) unclosedString(f *Form) *Error {
	return r.blameQuote(r.Errorf(f.Span, "this string is never closed").hint(`end it with "; a quote inside it is written \"`))
}

// blameQuote replaces the hint of e if its line pairs a straight quote with a
// curly one, which does not start or end a string.
func (r *reader) blameQuote(e *Error) *Error {
	if strings.ContainsAny(e.Source, "“”") && strings.Count(e.Source, `"`)%2 == 1 {
		e.hint(`this line has a curly quote; strings take straight quotes (")`)
	}
	return e
}
