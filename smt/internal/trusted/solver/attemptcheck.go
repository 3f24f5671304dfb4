package solver

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/oath/oath/internal/sexpr"
)

// ErrBadAttempt matches the errors of [Attempt.Check].
var ErrBadAttempt = errors.New("attempt refused")

// Check reports whether a is fit to run: it has a budget that Z3 can hold, and
// its script only declares, defines and asserts, then has one (check-sat) or
// [CheckSat], then only asks for a model.
//
// Such a script cannot print a verdict of its own, change its budget, leave
// settings behind for the next one, keep the solver waiting for more input, or
// touch a file.
func (a Attempt) Check() error {
	// To Z3, 0 means no limit, and the option has 32 bits.
	if a.Rlimit == 0 || a.Rlimit > math.MaxUint32 {
		return fmt.Errorf("%w: the budget %d is not between 1 and %d", ErrBadAttempt, a.Rlimit, uint32(math.MaxUint32))
	}
	script := strings.Replace(a.Script, "\n"+CheckSat, "\n(check-sat)", 1)
	if err := checkCommands(sexpr.NewScanner(script)); err != nil {
		return fmt.Errorf("%w: %w", ErrBadAttempt, err)
	}
	return nil
}

func checkCommands(s *sexpr.Scanner) error {
	for asked := false; ; {
		open, err := s.Token()
		switch {
		case err != nil:
			return err
		case open.Kind == sexpr.EOF && asked:
			return nil
		case open.Kind == sexpr.EOF:
			return s.Errorf(open.Offset, "the script has no (check-sat)")
		case open.Kind != sexpr.List:
			return s.Errorf(open.Offset, "%.40q is not a command", open.Text)
		}
		name, err := s.Token()
		if err != nil {
			return err
		}
		if !commandAllowed(name.Text, asked) {
			return s.Errorf(name.Offset, "the command %.40q is not allowed here", name.Text)
		}
		asked = asked || name.Text == "check-sat"
		if err := checkOperands(s); err != nil {
			return err
		}
	}
}

// commandAllowed reports whether a command may come before, or after, the
// script has asked its question.
func commandAllowed(name string, asked bool) bool {
	switch name {
	case "declare-sort", "declare-datatype", "declare-datatypes", "declare-fun", "declare-const",
		"define-sort", "define-fun", "define-fun-rec", "define-funs-rec", "assert", "check-sat":
		return !asked
	case "get-model", "get-value":
		return asked
	}
	return false
}

// checkOperands reads to the end of a command. After an error Z3 looks for the
// next command by itself, so strings and option names, which every harmful
// command needs, are refused at any depth.
func checkOperands(s *sexpr.Scanner) error {
	for depth := 1; depth > 0; {
		tok, err := s.Token()
		switch {
		case err != nil:
			return err
		case tok.Kind == sexpr.EOF:
			return s.Errorf(tok.Offset, "the script ends inside a command")
		case tok.Kind == sexpr.List:
			depth++
		case tok.Kind == sexpr.Close:
			depth--
		case !atomAllowed(tok):
			return s.Errorf(tok.Offset, "%.40q is not allowed in a script", tok.Text)
		}
	}
	return nil
}

func atomAllowed(tok sexpr.Token) bool {
	switch tok.Kind {
	case sexpr.String:
		return false
	case sexpr.Keyword:
		return tok.Text == ":pattern" || tok.Text == ":no-pattern" || tok.Text == ":weight" || tok.Text == ":qid"
	}
	// A model repeats symbols, and must not seem to begin a line with one.
	return tok.Text[0] != '|' || !strings.ContainsAny(tok.Text, "\r\n\x00")
}
