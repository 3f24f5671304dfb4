package smt

import "github.com/oath/oath/smt/internal/trusted/solver"

// PinnedVersion is the version of Z3 for which the specification's outcomes
// hold. Another is as sound, but may prove more or less within a budget.
const PinnedVersion = solver.PinnedVersion

// CheckSat stands for (check-sat) in every script whose bytes SPEC §7 does not
// fix. It keeps Z3 from the tactics that run on the wall clock.
const CheckSat = solver.CheckSat

var (
	// ErrNoSolver matches the error of a [Solver] that can run no attempt at all,
	// as when Z3 is not installed. Any other error concerns one attempt.
	ErrNoSolver = solver.ErrNoSolver
	// ErrOverran matches the error of an attempt that a clock decided, and not its budget.
	ErrOverran = solver.ErrOverran
	// ErrBadAttempt matches the errors of an Attempt's method Check.
	ErrBadAttempt = solver.ErrBadAttempt
)

type (
	// A Solver runs one attempt, and must be safe for concurrent use:
	//
	//	Solve(ctx context.Context, a Attempt) (Answer, error)
	//
	// An attempt is a pure function of its script, its budget and the solver's
	// version, so a Solver may cache answers or send the work elsewhere. An error
	// means that the attempt could not be run to its end. It is never evidence.
	Solver = solver.Solver
	// An Attempt is a Script with its budget, Rlimit, and an optional Allowance of
	// processor time. Its method Check reports whether it is fit to run.
	Attempt = solver.Attempt
	// An Answer is the Output that a solver printed, with its Version, and in Via
	// the party that ran it, if that was not this machine.
	Answer = solver.Answer
	// A Judgement is an Answer as [Judge] reads it: a Finding, the rlimit Consumed,
	// and any Model or Reason.
	Judgement = solver.Judgement
	// A Finding is what one attempt established.
	Finding = solver.Finding
)

// The findings.
const (
	Invalid   = solver.Invalid   // nothing: the environment interfered, or the solver refused the script
	Unsat     = solver.Unsat     // the assertions have no model
	Sat       = solver.Sat       // the solver claims a model
	Exhausted = solver.Exhausted // the budget ran out; a larger one may decide
	GaveUp    = solver.GaveUp    // the solver stopped within its budget; a larger one will not help
)

// Judge reads what a solver printed for an attempt (SPEC §7.2, attempt validity).
func Judge(a Attempt, answer Answer) Judgement { return solver.Judge(a, answer) }

// Bounded returns an attempt with an allowance well over what its budget usually takes.
func Bounded(script string, rlimit uint64) Attempt { return solver.Bounded(script, rlimit) }
