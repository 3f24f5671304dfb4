// Package solver says what a solver is asked, and what its answer is worth
// (SPEC §7.2, attempt validity). It is trusted. Package smt has its names.
package solver

import (
	"context"
	"errors"
	"time"
)

// PinnedVersion is the version of Z3 for which the specification's outcomes
// hold. Another is as sound, but may prove more or less within a budget.
const PinnedVersion = "4.16.0"

// MaxRlimit is the largest budget of SPEC §7.2.
const MaxRlimit = 400_000_000

// ErrNoSolver matches the error of a [Solver] that can run no attempt at all,
// as when Z3 is not installed. Any other error concerns one attempt.
var ErrNoSolver = errors.New("no solver")

// ErrOverran matches the error of an attempt that a clock decided, and not its
// budget: it was stopped at its [Attempt.Allowance], or ended with no verdict
// after one of the solver's own timers may have fired.
var ErrOverran = errors.New("Z3 was stopped in work that it does not count against its budget")

// CheckSat stands for (check-sat) in every script whose bytes SPEC §7 does not
// fix. It is Z3's default strategy, but for the four kinds of pure arithmetic in
// which that gives each tactic some seconds on the wall clock.
const CheckSat = "(check-sat-using (then simplify" +
	" (if (or is-qflia is-qfnia) (then propagate-values solve-eqs elim-uncnstr (using-params simplify :som true) smt)" +
	" (if is-qfnra (or-else (then qfnra-nlsat fail-if-undecided) smt)" +
	" (if is-nra (or-else nlqsat smt) default)))))"

// A Solver runs one attempt. It must be safe for concurrent use.
//
// An attempt is a pure function of its script, its budget and the solver's
// version, so a Solver may cache answers or send the work elsewhere. It does
// not judge what the solver printed: [Judge] does, by SPEC §7.2.
//
// An error means that the attempt could not be run to its end: no solver, a
// crash, the wall-clock cap, a cancelled context. It is never evidence.
type Solver interface {
	Solve(ctx context.Context, a Attempt) (Answer, error)
}

// An Attempt is one script with its budget.
type Attempt struct {
	// Script is SMT-LIB with one (check-sat), and neither the option that
	// sets the budget nor the two (get-info …) commands: the Solver adds those.
	// [Attempt.Check] says what else it may hold.
	Script string
	// Rlimit is the budget, in Z3's deterministic resource units.
	Rlimit uint64
	// Allowance, if set, is the processor time after which a Solver may give up
	// with [ErrOverran]. It changes no answer.
	Allowance time.Duration
}

// Bounded returns an attempt with an allowance well over what its budget
// usually takes. Z3 hardly counts its work on algebraic numbers, long numerals
// and polynomials, so a budget alone can last for hours.
func Bounded(script string, rlimit uint64) Attempt {
	const base, perUnit, perByte = 4 * time.Second, 8 * time.Microsecond, 2 * time.Microsecond
	allowance := base + time.Duration(rlimit)*perUnit + time.Duration(len(script))*perByte
	if rlimit > 250_000 {
		// Late in a nonlinear search a unit can cost fifty times the usual. Such an
		// attempt still ends, and only one that ends is cached.
		allowance += 90 * time.Second
	}
	return Attempt{script, rlimit, allowance}
}

// An Answer is what a solver printed for one [Attempt].
type Answer struct {
	// Output is everything printed, the two (get-info …) replies included.
	Output string
	// Version is the solver's, such as "4.16.0".
	Version string
	// Via names the party that ran the solver, and so must be trusted, if that
	// was not this machine.
	Via string
	// Unrepeatable says that one of the solver's own wall-clock timers may have
	// fired. An "unsat" is still true, but the next run may not reach it, so it
	// is neither cached nor made into a new certificate.
	Unrepeatable bool
}
