package guide

import "strings"

// A sexp is text that has yet to be broken into lines: a word, or a bracketed head
// with its items.
type sexp struct {
	head  string
	items []*sexp // not nil if it has brackets
}

func word(text string) *sexp { return &sexp{head: text} }

func call(head string, items ...*sexp) *sexp { return &sexp{head, append([]*sexp{}, items...)} }

// width is that of a line of a formula.
const width = 86

func (e *sexp) flat() string {
	if e.items == nil {
		return e.head
	}
	parts := []string{e.head}
	for _, item := range e.items {
		parts = append(parts, item.flat())
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// layout returns e as it stands at a column. What does not fit on the line gets one
// for each item, but a short head keeps the first beside it.
func (e *sexp) layout(column int) string {
	if text := e.flat(); e.items == nil || column+len(text) <= width && !strings.Contains(text, "\n") {
		return text
	}
	text, items, indent := "("+e.head, e.items, column+2
	if len(e.head) <= len("implies") && e.head[0] != '(' && len(items) > 0 {
		if e.head != "match" {
			indent = column + len(text) + 1
		}
		text, items = text+" "+items[0].layout(column+len(text)+1), items[1:]
	}
	for _, item := range items {
		text += "\n" + strings.Repeat(" ", indent) + item.layout(indent)
	}
	return text + ")"
}
