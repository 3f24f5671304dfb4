package verb

import (
	"errors"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
)

// A Result is what came of a call. It may have both a value and an error, where a
// verb went on past a definition that it could not handle.
type Result struct {
	// Value is what --json prints, and a tool's structured result. It is nil if
	// there is none.
	Value any
	// Structured, if set, takes Value's place for a tool.
	Structured any
	// Text goes to stdout, and is a tool's first block.
	Text string
	// Verbatim text is escaped only for a screen, since escaping would change it.
	Verbatim bool
	// Advice is whole lines for stderr, and a tool's second block.
	Advice string
	// Exit is the bad news in Value.
	Exit Exit
	Err  error
}

// Fail returns the result of a verb that could do nothing.
func Fail(err error) Result { return Result{Err: err} }

// One returns the result of a kernel call that has a value or else an error.
func One[V any](v V, err error, asText func(V) string) Result {
	if err != nil {
		return Fail(err)
	}
	return Result{Value: v, Text: asText(v)}
}

// each returns the result of a kernel call on a selection, whose values may come
// with an error about others.
func each[V any](values []V, err error, asText func([]V) string) Result {
	if err != nil && len(values) == 0 {
		return Fail(err)
	}
	return Result{Value: values, Text: asText(values), Err: err}
}

// eachOf does work for each item. One that fails does not hide the others.
func eachOf[T, V any](items []T, work func(T) (V, error)) ([]V, error) {
	values := []V{}
	var failures []error
	for _, item := range items {
		v, err := work(item)
		if err != nil {
			failures = append(failures, err)
		} else {
			values = append(values, v)
		}
	}
	return values, errors.Join(failures...)
}

// An Exit is an exit code. audit has its own meanings for them.
type Exit int

// The exit codes.
const (
	Done Exit = iota
	Failed
	Counterexample
	Blocked
	Unproven
)

// raise makes e the graver of itself and to.
func (e *Exit) raise(to Exit) {
	gravity := []Exit{Done, Unproven, Counterexample, Blocked, Failed}
	if slices.Index(gravity, to) > slices.Index(gravity, *e) {
		*e = to
	}
}

func (e *Exit) raiseIf(bad bool, to Exit) {
	if bad {
		e.raise(to)
	}
}

func (e *Exit) raiseForTests(props []kernel.PropReport) {
	for _, p := range props {
		e.raiseIf(!p.OK(), Counterexample)
	}
}

func (e *Exit) raiseForPuts(reports ...kernel.PutReport) {
	for _, r := range reports {
		e.raiseIf(r.Status == journal.Rejected, Failed)
		e.raiseIf(r.Status == journal.Blocked, Blocked)
		e.raiseIf(r.Outcome() == journal.Falsified, Counterexample)
	}
}

func (e *Exit) raiseForOutcome(o *guide.Outcome) {
	e.raiseIf(o.Verdict == smt.Aborted, Failed)
	e.raiseIf(o.Verdict.HasCounterexample(), Counterexample)
}

func (e *Exit) raiseForProofs(props []kernel.PropVerdict) {
	for _, p := range props {
		e.raiseIf(p.Verdict == smt.Aborted, Failed)
		e.raiseIf(p.Verdict.HasCounterexample(), Counterexample)
		e.raiseIf(!p.Proven(), Unproven)
	}
}
