package workspace

import (
	"context"
	"crypto/sha256"
	"maps"
	"sync"

	"github.com/oath/oath/smt"
)

// answers are kept from one mirror to the next, so that an edit costs only the
// obligations that it changed.
type answers struct {
	mu   sync.Mutex
	kept map[question]*keptAnswer
}

type question struct {
	script [sha256.Size]byte
	rlimit uint64
}

type keptAnswer struct {
	smt.Answer
	used bool // since the last sweep
}

// over returns a solver that asks s only what a does not have.
func (a *answers) over(s smt.Solver) smt.Solver { return recalling{a, s} }

type recalling struct {
	*answers
	solver smt.Solver
}

func (r recalling) Solve(ctx context.Context, attempt smt.Attempt) (smt.Answer, error) {
	q := question{sha256.Sum256([]byte(attempt.Script)), attempt.Rlimit}
	if answer, ok := r.recall(q); ok {
		return answer, nil
	}
	answer, err := r.solver.Solve(ctx, attempt)
	if err == nil && smt.Judge(attempt, answer).Finding != smt.Invalid {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.kept[q] = &keptAnswer{answer, true}
	}
	return answer, err
}

func (a *answers) recall(q question) (smt.Answer, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	kept := a.kept[q]
	if kept == nil {
		return smt.Answer{}, false
	}
	kept.used = true
	return kept.Answer, true
}

// sweep forgets what has not been asked since it was last called.
func (a *answers) sweep() {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.kept, func(_ question, kept *keptAnswer) bool { return !kept.used })
	for _, kept := range a.kept {
		kept.used = false
	}
}
