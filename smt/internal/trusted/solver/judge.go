package solver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/internal/sexpr"
)

// A Finding is what one attempt established.
type Finding uint8

const (
	Invalid   Finding = iota // nothing: the environment interfered, or the solver refused the script
	Unsat                    // the assertions have no model
	Sat                      // the solver claims a model
	Exhausted                // the budget ran out; a larger one may decide
	GaveUp                   // the solver stopped within its budget; a larger one will not help
)

func (f Finding) String() string {
	return [...]string{"invalid", "unsat", "sat", "exhausted", "gave up"}[f]
}

// A Judgement is an [Answer] read by the rule of attempt validity.
type Judgement struct {
	Finding Finding
	// Consumed is the rlimit that the attempt used, or 0 if it did not say.
	Consumed uint64
	// Model is, for Sat, the reply to (get-model) or (get-value …), if any.
	Model string
	// Reason is the cause of Invalid, or the solver's own for Exhausted and GaveUp.
	Reason string
}

// Judge reads what a solver printed for an attempt (SPEC §7.2, attempt
// validity).
//
// The verdict must come first. Z3 skips a command that it refuses and carries
// on, so a verdict after an error is about some other problem. An error after
// the verdict is harmless: (get-model) prints one whenever there is no model.
//
// "unsat" and "sat" are evidence by themselves. "unknown" counts only when the
// solver's telemetry shows that any machine would have said the same.
func Judge(a Attempt, answer Answer) Judgement {
	first, rest, _ := strings.Cut(strings.TrimSpace(answer.Output), "\n")
	switch first = strings.TrimSpace(first); first {
	case "unsat":
		return Judgement{Finding: Unsat, Consumed: readTrailer(rest).consumed}
	case "sat":
		t := readTrailer(rest)
		return Judgement{Finding: Sat, Consumed: t.consumed, Model: t.model}
	case "unknown":
		t := readTrailer(rest)
		finding, reason := t.judgeUnknown(a.Rlimit)
		return Judgement{Finding: finding, Consumed: t.consumed, Reason: reason}
	case "":
		return Judgement{Reason: "the solver printed nothing"}
	}
	if e, err := sexpr.NewScanner(answer.Output).Expr(); err == nil && e.Head() == "error" && len(e.List) == 2 {
		return Judgement{Reason: fmt.Sprintf("the solver reported an error before its verdict: %.300q", e.List[1].Text)}
	}
	return Judgement{Reason: fmt.Sprintf("the solver printed %.300q in place of a verdict", first)}
}

// A trailer is what a solver prints after its verdict.
type trailer struct {
	model                  string
	consumed               uint64
	reason                 string
	hasConsumed, hasReason bool
}

// readTrailer reads output as far as it parses.
func readTrailer(output string) (t trailer) {
	for s := sexpr.NewScanner(output); ; {
		start := s.Offset()
		e, err := s.Expr()
		if err != nil {
			return t
		}
		switch head, pair := e.Head(), len(e.List) == 2; {
		case head == ":rlimit" && pair:
			if n, err := strconv.ParseUint(e.List[1].Text, 10, 64); err == nil {
				t.consumed, t.hasConsumed = n, true
			}
		case head == ":reason-unknown" && pair:
			t.reason, t.hasReason = strings.TrimSpace(e.List[1].Text), true
		case e.Kind == sexpr.List && head != "error" && t.model == "":
			t.model = strings.TrimSpace(output[start:s.Offset()])
		}
	}
}

// judgeUnknown decides what an "unknown" is worth.
//
// Z3 wraps its reasons in the names of the tactics that met them, so they are
// matched by their words. A run that reached its budget is Exhausted whatever
// else it blames, since a theory that was cut short calls itself incomplete.
func (t trailer) judgeUnknown(budget uint64) (Finding, string) {
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(t.reason, w) })
	}
	switch {
	case !t.hasConsumed || !t.hasReason:
		return Invalid, "the solver answered unknown without its telemetry"
	case t.reason == "":
		return Invalid, "the solver answered unknown and gave no reason"
	case mentions("memout", "memory"):
		return Invalid, "the solver ran out of memory"
	case mentions("timeout", "interrupted"):
		return Invalid, fmt.Sprintf("the solver was stopped from outside (%.100q)", t.reason)
	case t.consumed >= budget:
		return Exhausted, t.reason
	case mentions("cancel", "resource limit"):
		return Invalid, fmt.Sprintf("the solver was cancelled after %d of its %d units", t.consumed, budget)
	}
	return GaveUp, t.reason
}
