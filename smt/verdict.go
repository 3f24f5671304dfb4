package smt

import (
	"fmt"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/theorem"
)

// A Verdict is what is known of one property. The set is closed.
type Verdict uint8

// The verdicts. The zero Verdict is Open.
const (
	Open        Verdict = iota // no answer within this effort
	Proven                     // every obligation of one strategy is unsat
	Falsified                  // one of the cases of SPEC §4 fails
	Refuted                    // the evaluator confirmed a counterexample found by other means
	Faults                     // the evaluator confirmed an input that raises a runtime error
	RealWitness                // false over the reals, at a point that is no Int or Rat
	Unproven                   // every strategy of SPEC §7.2 validly failed at its full budget
	Unsupported                // outside the provable fragment
	Aborted                    // the environment interfered (SPEC §7.2, attempt validity)
)

var verdictNames = [...]string{
	"open", "proven", "falsified", "refuted", "faults", "real-witness", "unproven", "unsupported", "aborted",
}

// String returns the verdict's name in reports, such as "real-witness".
func (v Verdict) String() string {
	if int(v) >= len(verdictNames) {
		return fmt.Sprintf("Verdict(%d)", v)
	}
	return verdictNames[v]
}

// MarshalText returns the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText accepts the nine names and no other.
func (v *Verdict) UnmarshalText(text []byte) error {
	i := slices.Index(verdictNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("%q is no verdict", text)
	}
	*v = Verdict(i)
	return nil
}

// HasCounterexample reports whether the evaluator has seen the property fail.
func (v Verdict) HasCounterexample() bool { return v == Falsified || v == Refuted || v == Faults }

// A Result is the outcome for one property. It is Proven only with a Theorem.
type Result struct {
	verdict Verdict

	// Theorem is that of a Proven property. Another verdict may have one too: §7 can
	// prove a property that Faults, the second question can be Aborted, and a later
	// round can leave a proof Unproven.
	Theorem *theorem.Theorem
	// Certificate describes the Theorem.
	Certificate *Certificate
	// Witness is the input of a property that is Refuted or Faults.
	Witness *Witness
	// Detail is the failed test of a Falsified property as SPEC §3.2 prints it,
	// the construct that is Unsupported, the cause of Aborted, or the number
	// that is a RealWitness.
	Detail string
	// Stuck is where the most promising strategy stopped, if none succeeded.
	Stuck *Case
	// Stopped says that a clock cut some attempt short, so another run may do better.
	Stopped bool
}

// Verdict returns the verdict.
func (r Result) Verdict() Verdict { return r.verdict }

// An Effort caps the budget of one attempt. The zero Effort is Normal.
type Effort uint8

// The efforts.
const (
	Normal Effort = iota // rlimit 4,000,000
	Quick                // rlimit 250,000
	Full                 // the budgets and the exact path of SPEC §7.2
)

// The budgets of one attempt.
const (
	tinyRlimit    = 5_000 // enough for most obligations that can be proven at all
	smallRlimit   = 30_000
	quickRlimit   = 250_000
	reducedRlimit = 4_000_000
	fullRlimit    = solver.MaxRlimit
)

var effortNames = [...]string{"normal", "quick", "full"}

// Rlimit returns the largest budget of one attempt.
func (e Effort) Rlimit() uint64 {
	switch e {
	case Quick:
		return quickRlimit
	case Full:
		return fullRlimit
	}
	return reducedRlimit
}

// String returns "quick", "normal" or "full".
func (e Effort) String() string {
	if int(e) >= len(effortNames) {
		return fmt.Sprintf("Effort(%d)", e)
	}
	return effortNames[e]
}

// MarshalText returns the effort's name.
func (e Effort) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText accepts the three names and no other.
func (e *Effort) UnmarshalText(text []byte) error {
	i := slices.Index(effortNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("%q is no effort: use quick, normal or full", text)
	}
	*e = Effort(i)
	return nil
}
