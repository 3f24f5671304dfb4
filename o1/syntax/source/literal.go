package source

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A literal says which sugar of SPEC §1.4 gives a chain of constructors.
type literal struct {
	kind   syntax.Kind // List or String; the zero Kind for neither
	length int
}

// literal writes t as a string or a list, if it is one.
func (w *writer) literal(t *o1.Ctor) bool {
	l := w.classify(t)
	if l.kind == syntax.Atom || l.kind == syntax.List && l.length == 0 {
		return false
	}
	elements := make([]o1.Term, l.length)
	for i := range elements {
		elements[i], t = t.Args[0], t.Args[1].(*o1.Ctor)
	}
	if l.kind == syntax.List {
		w.write("(list")
		w.close(checked, elements...)
		return true
	}
	var s strings.Builder
	for _, element := range elements {
		r, _ := character(element)
		if i := strings.IndexRune("\n\t\"\\", r); i >= 0 {
			s.WriteByte('\\')
			r = rune(`nt"\`[i])
		}
		s.WriteRune(r)
	}
	w.write(`"`, s.String(), `"`)
	return true
}

// classify remembers its answers, or a long chain that is no literal would be
// walked again from each link.
func (w *writer) classify(t o1.Term) (l literal) {
	c, ok := t.(*o1.Ctor)
	if known, seen := w.literals[t]; !ok || seen {
		return known
	}
	switch {
	case w.is(c, "Nil", 0):
		l.kind = syntax.List
	case w.is(c, "SNil", 0):
		l.kind = syntax.String
	case w.is(c, "Cons", 2):
		l = w.extend(c, syntax.List)
	case w.is(c, "SCons", 2):
		if _, ok := character(c.Args[0]); ok {
			l = w.extend(c, syntax.String)
		}
	}
	w.literals[t] = l
	return l
}

func (w *writer) extend(c *o1.Ctor, kind syntax.Kind) literal {
	if tail := w.classify(c.Args[1]); tail.kind == kind && tail.length < syntax.MaxLiteral {
		return literal{kind, tail.length + 1}
	}
	return literal{}
}

// is reports whether c is what a literal would mean by the given name here.
func (w *writer) is(c *o1.Ctor, name string, fields int) bool {
	if w.sugar == nil {
		w.sugar = map[string]ctorID{}
		for _, name := range []string{"Nil", "Cons", "SNil", "SCons"} {
			w.sugar[name] = findCtor(w.finder, name)
		}
	}
	return len(c.Args) == fields && w.sugar[name] == ctorID{c.Data, c.Index}
}

// character returns the code point that t is, if a string can show it: one
// that is invisible, or that an editor might change, stays a number.
func character(t o1.Term) (rune, bool) {
	n, ok := t.(*o1.Int)
	if !ok || n.Value.Sign() < 0 || !n.Value.IsInt64() || n.Value.Int64() > utf8.MaxRune {
		return 0, false
	}
	r := rune(n.Value.Int64())
	return r, r == '\n' || r == '\t' || unicode.IsGraphic(r)
}
