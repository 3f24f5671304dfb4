package sexpr

import (
	"fmt"
	"strings"
)

// A Kind is a class of token, or of the expression that the token begins.
type Kind uint8

const (
	EOF     Kind = iota // the end of the text; never an expression's kind
	List                // "(", which begins a list
	Close               // ")"; never an expression's kind
	Symbol              // x, fp.add, |two words|
	Keyword             // :pattern
	Number              // 12, 1.5, #b101, #xff
	String              // "text"
)

// A Token is one lexeme.
type Token struct {
	Kind   Kind
	Text   string // as written, with its quotes or bars
	Offset int    // of its first byte
}

// An Error reports text that is not SMT-LIB.
type Error struct {
	Line int
	Msg  string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Msg) }

// A Scanner reads a text from the front, by token or by expression.
type Scanner struct {
	src string
	pos int
}

// NewScanner returns a Scanner at the start of src.
func NewScanner(src string) *Scanner { return &Scanner{src: src} }

// Offset returns how many bytes have been read.
func (s *Scanner) Offset() int { return s.pos }

// Errorf returns an [*Error] for the line that holds the byte at offset.
func (s *Scanner) Errorf(offset int, format string, args ...any) error {
	return &Error{Line: 1 + strings.Count(s.src[:offset], "\n"), Msg: fmt.Sprintf(format, args...)}
}

// Token returns the next token, skipping blanks and comments. It allocates
// nothing, so a script of any size can be checked without building its tree.
func (s *Scanner) Token() (Token, error) {
	s.skipBlanks()
	start := s.pos
	if start == len(s.src) {
		return Token{Kind: EOF, Offset: start}, nil
	}
	kind, n := lexeme(s.src[start:])
	if n == 0 {
		return Token{}, s.Errorf(start, "malformed or unfinished token at %.20q", s.src[start:])
	}
	s.pos += n
	return Token{Kind: kind, Text: s.src[start:s.pos], Offset: start}, nil
}

func (s *Scanner) skipBlanks() {
	for s.pos < len(s.src) {
		switch s.src[s.pos] {
		case ' ', '\t', '\r', '\n':
			s.pos++
		case ';':
			comment, _, _ := strings.Cut(s.src[s.pos:], "\n")
			s.pos += len(comment)
		default:
			return
		}
	}
}

// lexeme returns the kind and length of the token that begins text, which is
// not empty. The length is 0 if there is none.
func lexeme(text string) (Kind, int) {
	switch c := text[0]; {
	case c == '(':
		return List, 1
	case c == ')':
		return Close, 1
	case c == '"':
		return String, stringLen(text)
	case c == '|':
		// SMT-LIB forbids a backslash between bars. Z3 takes it as an escape,
		// and so would end the symbol somewhere else.
		if end := 1 + strings.IndexAny(text[1:], `|\`); end > 0 && text[end] == '|' {
			return Symbol, end + 1
		}
		return Symbol, 0
	case c == ':':
		return Keyword, 1 + wordLen(text[1:])
	case c == '#':
		if strings.HasPrefix(text, "#b") || strings.HasPrefix(text, "#x") {
			return Number, 1 + wordLen(text[1:])
		}
		return Number, 0
	case '0' <= c && c <= '9':
		return Number, wordLen(text)
	}
	return Symbol, wordLen(text)
}

// stringLen measures a string literal, in which "" stands for a quote.
func stringLen(text string) int {
	for n := 1; ; n++ {
		i := strings.IndexByte(text[n:], '"')
		if i < 0 {
			return 0
		}
		n += i + 1
		if n == len(text) || text[n] != '"' {
			return n
		}
	}
}

// wordLen measures a run of the characters that a bare symbol may hold.
func wordLen(text string) int {
	for i := range len(text) {
		c := text[i]
		alphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !alphanumeric && strings.IndexByte("~!@$%^&*_-+=<>.?/", c) < 0 {
			return i
		}
	}
	return len(text)
}
