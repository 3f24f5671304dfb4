package smt

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
)

// A reply is the judged answer to one attempt.
type reply struct {
	Judgement
	script       [sha256.Size]byte
	rlimit       uint64
	version, via string
	overran      bool // it was stopped at its allowance, and so GaveUp
}

// holdsAt reports whether the same script would get the same reply at another
// budget. One that stopped short of its own would stop there under any larger.
func (r reply) holdsAt(rlimit uint64) bool {
	return rlimit == r.rlimit || rlimit > r.rlimit && r.Consumed < r.rlimit
}

// An asker puts scripts to a solver, and does not repeat itself: as budgets
// rise, only the obligations that ran out are asked again.
type asker struct {
	solver Solver

	mu      sync.Mutex
	replies map[[sha256.Size]byte][]reply
}

func newAsker(solver Solver) *asker {
	return &asker{solver: solver, replies: map[[sha256.Size]byte][]reply{}}
}

// ask returns an Invalid reply for an attempt that could not be run.
//
// On a nonlinear script Z3 now and then cancels itself short of its budget, and
// does not the next time. So a bounded attempt gets a few tries. The others are
// on §7.2's own path, which has one.
func (a *asker) ask(ctx context.Context, attempt Attempt) reply {
	const tries = 3
	for try := 1; ; try++ {
		if r := a.askOnce(ctx, attempt); !r.cancelled() || attempt.Allowance == 0 || try == tries {
			return r
		}
	}
}

func (a *asker) askOnce(ctx context.Context, attempt Attempt) reply {
	r := reply{script: sha256.Sum256([]byte(attempt.Script)), rlimit: attempt.Rlimit}
	if known, ok := a.recall(r.script, r.rlimit); ok {
		return known
	}
	answer, err := a.solver.Solve(ctx, attempt)
	if err != nil {
		r.Reason = err.Error()
		if r.overran = attempt.Allowance > 0 && errors.Is(err, ErrOverran); r.overran {
			r.Finding = GaveUp
		}
		return r
	}
	r.Judgement, r.version, r.via = Judge(attempt, answer), answer.Version, answer.Via
	if r.Finding != Invalid {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.replies[r.script] = append(a.replies[r.script], r)
	}
	return r
}

func (a *asker) recall(script [sha256.Size]byte, rlimit uint64) (reply, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, r := range a.replies[script] {
		if r.holdsAt(rlimit) {
			return r, true
		}
	}
	return reply{}, false
}
