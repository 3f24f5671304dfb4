// Package sexpr reads SMT-LIB 2 text: scripts, and what a solver prints.
//
// [Parse] returns a text's expressions. A [Scanner] reads one token or
// expression at a time, for text that is large or may be cut short.
package sexpr

import (
	"io"
	"strings"
)

// maxDepth bounds nesting, so that callers may walk an [Expr] by recursion.
const maxDepth = 250_000

// An Expr is an atom or a list.
type Expr struct {
	Kind Kind
	Text string // an atom's value: a symbol without its bars, a string without its quoting
	List []Expr // a list's elements
}

// Is reports whether e is the given symbol.
func (e Expr) Is(symbol string) bool { return e.Kind == Symbol && e.Text == symbol }

// Head returns the symbol or keyword that begins a list, or else "".
func (e Expr) Head() string {
	if len(e.List) > 0 && (e.List[0].Kind == Symbol || e.List[0].Kind == Keyword) {
		return e.List[0].Text
	}
	return ""
}

// Parse returns all the expressions of src. Its error is an [*Error].
func Parse(src string) ([]Expr, error) {
	var all []Expr
	for s := NewScanner(src); ; {
		e, err := s.Expr()
		if err == io.EOF {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
}

// Expr returns the next whole expression, or [io.EOF] at the end of the text.
func (s *Scanner) Expr() (Expr, error) {
	var open [][]Expr // the elements so far of each unfinished list
	for {
		tok, err := s.Token()
		if err != nil {
			return Expr{}, err
		}
		var e Expr
		switch last := len(open) - 1; {
		case tok.Kind == EOF && last < 0:
			return Expr{}, io.EOF
		case tok.Kind == EOF:
			return Expr{}, s.Errorf(tok.Offset, "the text ends inside a list")
		case tok.Kind == List && len(open) == maxDepth:
			return Expr{}, s.Errorf(tok.Offset, "lists are nested more than %d deep", maxDepth)
		case tok.Kind == List:
			open = append(open, nil)
			continue
		case tok.Kind == Close && last < 0:
			return Expr{}, s.Errorf(tok.Offset, "unmatched )")
		case tok.Kind == Close:
			e, open = Expr{Kind: List, List: open[last]}, open[:last]
		default:
			e = atom(tok)
		}
		if len(open) == 0 {
			return e, nil
		}
		open[len(open)-1] = append(open[len(open)-1], e)
	}
}

func atom(tok Token) Expr {
	text := tok.Text
	switch text[0] {
	case '|':
		text = text[1 : len(text)-1]
	case '"':
		text = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	return Expr{Kind: tok.Kind, Text: text}
}

// String returns SMT-LIB text that parses back to e.
func (e Expr) String() string {
	var b strings.Builder
	e.write(&b)
	return b.String()
}

func (e Expr) write(b *strings.Builder) {
	switch {
	case e.Kind == List:
		b.WriteByte('(')
		for i, elem := range e.List {
			if i > 0 {
				b.WriteByte(' ')
			}
			elem.write(b)
		}
		b.WriteByte(')')
	case e.Kind == String:
		b.WriteString(`"` + strings.ReplaceAll(e.Text, `"`, `""`) + `"`)
	case e.Kind == Symbol && !isBare(e.Text):
		b.WriteString("|" + e.Text + "|")
	default:
		b.WriteString(e.Text)
	}
}

// isBare reports whether a symbol can be written without bars.
func isBare(symbol string) bool {
	if symbol == "" {
		return false
	}
	kind, n := lexeme(symbol)
	return kind == Symbol && n == len(symbol)
}
