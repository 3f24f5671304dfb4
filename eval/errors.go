package eval

import (
	"errors"

	"github.com/oath/oath/o1"
)

// An Error is a runtime error of the language, which fails a test case
// (SPEC §4). Its text is part of the counterexample, and so is normative.
type Error string

// The runtime errors.
const (
	ErrFuel          Error = "out of fuel (likely non-termination)"
	ErrDepth         Error = "recursion too deep (likely non-termination)"
	ErrDivideByZero  Error = "division by zero"
	ErrModuloByZero  Error = "modulo by zero"
	ErrRatOfFloat    Error = "to-rat of non-finite float"
	ErrFloorOfFloat  Error = "floor of non-finite float"
	ErrFunctionEqual Error = "equality is not defined on function values"
	ErrByteRange     Error = "byte list element out of range 0..255"

	// ErrLoop is not in the specification. A machine with DetectLoops reports
	// it in place of ErrFuel or ErrDepth when no budget would be enough.
	ErrLoop Error = "a call re-entered itself with equal arguments"
)

func (e Error) Error() string { return string(e) }

// IsFault reports whether err shows that evaluation fails whatever its budget:
// it is an [Error] other than [ErrFuel] and [ErrDepth].
func IsFault(err error) bool {
	e, ok := errors.AsType[Error](err)
	return ok && e != ErrFuel && e != ErrDepth
}

// ErrIllTyped is wrapped by the error for a term or an input that the gate
// would have refused. Not every such term is noticed.
var ErrIllTyped = errors.New("ill-typed term or value")

func errIntTooLarge() error {
	return &o1.LimitError{What: "an integer", Max: o1.MaxIntBits, Unit: "bits"}
}
