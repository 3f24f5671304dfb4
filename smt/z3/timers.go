package z3

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/oath/oath/smt"
)

// For four kinds of pure arithmetic, Z3's default strategy tries several tactics
// and gives each some seconds on the wall clock (try_for, in its
// src/tactic/smtlogics). No rlimit controls that, so the answer can depend on
// the machine's load, and Z3 does not say that a timer fired. Our own scripts
// avoid them with [smt.CheckSat]. Those of SPEC §7 cannot.
const (
	// shortestTimer is the least time that any of those tactics gets.
	shortestTimer = 2 * time.Second
	// timedKinds fails on just the problems that go to those tactics.
	timedKinds = "(check-sat-using (then simplify (fail-if (or is-qflia is-qfnia is-qfnra is-nra))))"
)

var errTimer = fmt.Errorf("%w: one of its own timers may have ended the search", smt.ErrOverran)

// discountTimers returns what an answer is worth that took so long that a timer
// may have fired. A verdict is still true, but may not come again. Anything else
// may be the timer's doing, and is no answer.
func (p *Pool) discountTimers(ctx context.Context, a smt.Attempt, answer smt.Answer) (smt.Answer, error) {
	timed, err := p.usesTimers(ctx, a)
	if err != nil {
		return smt.Answer{}, err
	}
	if !timed {
		return answer, nil
	}
	if finding := smt.Judge(a, answer).Finding; finding != smt.Sat && finding != smt.Unsat {
		return smt.Answer{}, errTimer
	}
	answer.Unrepeatable = true
	return answer, nil
}

// usesTimers asks Z3 whether it gives a's script to a strategy with timers.
func (p *Pool) usesTimers(ctx context.Context, a smt.Attempt) (timed bool, err error) {
	problem, _, byDefault := strings.Cut(a.Script, "(check-sat)")
	if !byDefault {
		return false, nil
	}
	a.Script = problem + timedKinds
	err = p.withProcess(ctx, 0, func(ctx context.Context, proc *process) error {
		output, err := proc.solve(ctx, a)
		timed = strings.Contains(output, `(:reason-unknown "fail-if tactic")`)
		return err
	})
	return timed, err
}
