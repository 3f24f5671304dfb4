package smt

import (
	"context"
	"errors"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/smtlib"
)

// Safety answers the second question about a property: can evaluating it fault?
// SPEC §7 models no runtime errors, so its proofs say only that the property is
// true wherever evaluation returns.
type Safety struct {
	// NoFault says that evaluation returns on every input, given that the
	// functions among the inputs do.
	NoFault bool `json:"no_fault"`
	// Hazards names what could fail, such as "a zero divisor".
	Hazards []string `json:"hazards,omitempty"`
	// Proof rules the hazards out, if there are any and NoFault is set.
	Proof *Proof `json:"proof,omitempty"`
	// Unasked is set if the question was cut short, so that another try may find
	// a fault. Until then the property does not count as [Proven].
	Unasked bool `json:"unasked,omitempty"`
}

// String reads like "no fault is possible".
func (s Safety) String() string {
	if s.NoFault {
		return "no fault is possible"
	}
	return "holds only where evaluation returns"
}

// CheckFaults asks whether evaluating a property can meet a zero divisor, narrow
// a non-finite float, compare functions, or call something that never returns.
// The witness, if any, is an input on which the evaluator saw it fail.
//
// The solver is asked only if the property reaches one of those, and is then
// given the lemmas that env records.
func CheckFaults(ctx context.Context, env o1.Env, solver Solver, goal o1.PropRef) (Safety, *Witness, error) {
	if _, err := lookupProp(env, goal); err != nil {
		return Safety{}, nil, err
	}
	s, err := newSearch(env, solver, goal.Def)
	if err != nil {
		return Safety{}, nil, err
	}
	if s.proven, err = recorded(env, goal.Def); err != nil {
		return Safety{}, nil, err
	}
	return s.checkFaults(ctx, goal.Prop)
}

func (s *search) checkFaults(ctx context.Context, goal int) (Safety, *Witness, error) {
	safety, translated, err := hazards(s.env, s.ref(goal))
	if err != nil || safety.NoFault {
		safety.Unasked = err != nil
		return safety, nil, err
	}
	prove := func(rlimit uint64) func() (Result, error) {
		return func() (Result, error) { return s.attack(ctx, smtlib.Faults, goal, s.proven, uniform(rlimit)) }
	}
	refute := func() (Result, error) { return s.probe(ctx, goal) }
	var tries []func() (Result, error)
	if translated {
		tries = append(tries, prove(smallRlimit), refute, prove(quickRlimit))
	} else if s.probeMeetsHazard(goal) {
		tries = append(tries, refute)
	}
	unasked := false
	for _, try := range tries {
		switch r, err := try(); {
		case err != nil:
			safety.Unasked = true
			return safety, nil, err
		case r.verdict == Proven:
			safety.NoFault, safety.Proof = true, &r.Certificate.Proof
			return safety, nil, nil
		case r.Witness != nil:
			return safety, r.Witness, nil
		case r.verdict == Aborted:
			unasked = true
		}
	}
	safety.Unasked = unasked
	return safety, nil, nil
}

// hazards answers the second question as far as it can without a solver.
func hazards(env o1.Env, goal o1.PropRef) (s Safety, translated bool, err error) {
	prop, err := lookupProp(env, goal)
	if err != nil {
		return s, false, err
	}
	_, run, err := runOnConstants(smtlib.New(env, smtlib.Faults), goal, prop)
	if u := (*UnsupportedError)(nil); errors.As(err, &u) {
		return Safety{Hazards: []string{u.Construct + ", which was not examined"}}, false, nil
	} else if err != nil {
		return s, false, err
	}
	return Safety{NoFault: len(run.Hazards) == 0, Hazards: run.Hazards}, true, nil
}

// withSafety completes a Proven result with the answer to the second question.
// If the evaluator found the property false, the proof was wrong and is dropped.
func (r Result) withSafety(safety Safety, w *Witness) Result {
	r.Certificate.Safety = safety
	switch {
	case w == nil && safety.Unasked:
		return Result{verdict: Aborted, Certificate: r.Certificate, Detail: "no answer to whether evaluation can fault"}
	case w == nil:
		return r
	}
	failed := w.result()
	if w.Fault != nil {
		failed.Certificate = r.Certificate
	}
	return failed
}
