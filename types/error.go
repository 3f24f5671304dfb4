package types

import (
	"fmt"

	"github.com/oath/oath/o1"
)

// A Code says which rule of SPEC §2 was broken.
type Code string

// The rules.
const (
	Mismatch         Code = "mismatch"          // Term has type Got where Want is due
	Ambiguous        Code = "ambiguous"         // Term's omitted type arguments cannot be inferred
	NotFunction      Code = "not-function"      // Term is an argument to a value of type Got
	Overapplied      Code = "overapplied"       // Term, a generic function, has more arguments than arrows
	FieldCount       Code = "field-count"       // the constructor Term has too few or too many arguments
	WrongScrutinee   Code = "wrong-scrutinee"   // Term has type Got, which its match does not cover
	NoField          Code = "no-field"          // Term reads a field that type Got lacks
	BadOperand       Code = "bad-operand"       // Term has type Got, which its primitive does not take
	FunctionEquality Code = "function-equality" // Term compares values of type Got
	NoConstructors   Code = "no-constructors"   // a datatype is empty
	NegativeRec      Code = "negative-rec"      // the rec type Got breaks strict positivity
	IrregularRec     Code = "irregular-rec"     // the rec type Got changes the type parameters
	Malformed        Code = "malformed"         // a tree that no source text gives
)

// An Error reports why the gate refused a definition or a term.
type Error struct {
	Code      Code
	Term      o1.Term   // the node of the input that is at fault, if any
	Want, Got o1.Type   // as Code says; either may be nil
	TypeArgs  []o1.Type // for Ambiguous: the arguments that would fit, if known

	format string
	args   []any
}

// maxShownType bounds a type in a message. An inferred one can be far larger
// than its source.
const maxShownType = 400

// Error reads like "expected Int, got Bool". It calls datatypes by hash.
func (e *Error) Error() string { return e.Describe(Names{}) }

// Describe is Error with types written in the given names.
func (e *Error) Describe(n Names) string {
	args := make([]any, len(e.args))
	for i, arg := range e.args {
		switch arg := arg.(type) {
		case o1.Type:
			args[i] = n.Format(arg, maxShownType)
		case o1.ID:
			args[i] = n.data(arg)
		default:
			args[i] = arg
		}
	}
	return fmt.Sprintf(e.format, args...)
}

func newError(code Code, at o1.Term, format string, args ...any) *Error {
	return &Error{Code: code, Term: at, format: format, args: args}
}

func reject(code Code, at o1.Term, format string, args ...any) bailout {
	return bailout{newError(code, at, format, args...)}
}

// rejectType is reject for a rule about the type got, which is the first
// argument of format.
func rejectType(code Code, at o1.Term, got o1.Type, format string, args ...any) bailout {
	e := newError(code, at, format, append([]any{got}, args...)...)
	e.Got = got
	return bailout{e}
}

func mismatch(at o1.Term, want, got o1.Type) bailout {
	e := newError(Mismatch, at, "expected %v, got %v", want, got)
	e.Want, e.Got = want, got
	return bailout{e}
}

func arguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", n)
}
