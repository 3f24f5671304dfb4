package theorem

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/o1"
)

// ErrBadCertificate matches the error of every certificate that proves nothing.
var ErrBadCertificate = errors.New("bad certificate")

// ErrNotUnsat matches the error of one that keeps the rules, but has an obligation
// which the solver did not find unsat within its budget.
var ErrNotUnsat = fmt.Errorf("%w: the solver does not accept an obligation", ErrBadCertificate)

// A MissingLemmaError reports a certificate that assumes what the ledger lacks.
type MissingLemmaError struct {
	Key  Key
	Name string // as the certificate has it
}

func (e *MissingLemmaError) Error() string {
	return fmt.Sprintf("%v: it assumes %.80q (%.12s), which was not proven before it", ErrBadCertificate, e.Name, e.Key)
}

// Unwrap returns [ErrBadCertificate].
func (e *MissingLemmaError) Unwrap() error { return ErrBadCertificate }

// An AbortedError reports a solver that gave no valid answer. It says nothing
// about the certificate.
type AbortedError struct{ Err error }

func (e *AbortedError) Error() string { return e.Err.Error() }

// Unwrap returns the cause, which may match smt.ErrNoSolver or smt.ErrOverran.
func (e *AbortedError) Unwrap() error { return e.Err }

func aborted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &AbortedError{err}
}

// blame makes err the certificate's fault, unless it is no evidence against it.
func blame(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrBadCertificate), errors.As(err, new(*AbortedError)), errors.As(err, new(*o1.LimitError)):
		return err
	}
	return fmt.Errorf("%w: %w", ErrBadCertificate, err)
}
