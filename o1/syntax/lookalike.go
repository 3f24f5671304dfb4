package syntax

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lookalike names a character that word processors and web pages put in place
// of Oath's own punctuation, and says what to type. To the reader it is part of
// a name.
func lookalike(r rune) (name, advice string) {
	const plainSpace = "replace it with an ordinary space"
	switch {
	case ' ' < r && r <= '~':
		return "", ""
	case r == '\x1b':
		return "the start of a terminal's colour code", "copy the text without its colours"
	case r == 0:
		return "a NUL byte", "the file may be UTF-32, or UTF-16 with no byte order mark; save it as UTF-8"
	case strings.ContainsRune("“”„‟‘’«»＂", r):
		return "a curly quote", `strings take straight quotes (")`
	case r == '\u00A0' || r == '\u202F' || r == '\u2007':
		return "a no-break space", plainSpace
	case unicode.IsSpace(r):
		return "a space that Oath does not count as one", plainSpace
	case r == '\uFEFF':
		return "a byte order mark", "delete it: a mark may only start the file"
	case unicode.In(r, unicode.Cc, unicode.Cf):
		return "an invisible character", "delete it"
	case strings.ContainsRune("−–—‐‑", r):
		return "a typographic dash", "type a plain hyphen (-)"
	case strings.ContainsRune("（）［］｛｝；", r):
		return "full-width punctuation", "type the ASCII character"
	case strings.ContainsRune("→≤≥≠", r):
		return "a mathematical symbol", "type it in ASCII, such as -> or <="
	}
	return "", ""
}

// A suspect is a lookalike character in an atom.
type suspect struct {
	Span
	atom         *Form
	what, advice string
}

// suspects yields the first lookalike of each atom in forms, in order.
func suspects(forms ...*Form) iter.Seq[suspect] {
	return func(yield func(suspect) bool) {
		stack := slices.Clone(forms)
		slices.Reverse(stack)
		for len(stack) > 0 {
			f := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, item := range slices.Backward(f.Items) {
				stack = append(stack, item)
			}
			if s, ok := firstLookalike(f); ok && !yield(s) {
				return
			}
		}
	}
}

func firstLookalike(f *Form) (suspect, bool) {
	if f.Kind == Atom {
		for i, r := range f.Text {
			if name, advice := lookalike(r); name != "" {
				span := Span{f.Start + int32(i), f.Start + int32(i+utf8.RuneLen(r))}
				return suspect{span, f, fmt.Sprintf("%U, %s", r, name), advice}, true
			}
		}
	}
	return suspect{}, false
}

// blameCharacter moves err to a lookalike in the text that it points at, or
// else mentions one elsewhere in the form. Such a character is legal in a name,
// so it is named only once the form has failed, and never in a stored name.
func (e *elaborator) blameCharacter(err *Error) *Error {
	if err.Err != nil {
		return err
	}
	var elsewhere *suspect
	for s := range suspects(e.form) {
		switch g := e.globals[s.atom.Text]; {
		case g != nil && (g.def != nil || g.ctor != nil):
		case err.Stage != Gate && err.span.Start <= s.Start && s.Start < err.span.End:
			moved := e.file.Errorf(s.Span, "%s: this character is %s", err.Message, s.what)
			return moved.hint("%s", s.advice)
		case elsewhere == nil:
			elsewhere = &s
		}
	}
	if elsewhere != nil {
		e.file.mention(err, *elsewhere)
	}
	return err
}

func (f *File) mention(err *Error, s suspect) {
	at := f.Pos(s.Span)
	note := fmt.Sprintf("line %d, column %d has %s: %s", at.Line, at.Col, s.what, s.advice)
	if err.Hint != "" {
		note = err.Hint + "; also, " + note
	}
	err.Hint = note
}
