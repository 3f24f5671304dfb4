package solver

import (
	"context"
	"crypto/sha256"
	"sync"
)

// A Memo is a Solver that does not repeat itself. As budgets rise, only the
// obligations that ran out are asked again, and checking what a search has just
// found costs no more solving.
type Memo struct {
	solver Solver

	mu      sync.Mutex
	answers map[[sha256.Size]byte][]remembered
}

type remembered struct {
	Answer
	rlimit, consumed uint64
}

// NewMemo returns s if that is a Memo, or else an empty one over it.
func NewMemo(s Solver) *Memo {
	if m, ok := s.(*Memo); ok {
		return m
	}
	return &Memo{solver: s, answers: map[[sha256.Size]byte][]remembered{}}
}

// Solve implements [Solver].
func (m *Memo) Solve(ctx context.Context, a Attempt) (Answer, error) {
	script := sha256.Sum256([]byte(a.Script))
	m.mu.Lock()
	earlier := m.answers[script]
	m.mu.Unlock()
	for _, r := range earlier {
		// An attempt that stopped short of its budget would stop there under any larger.
		if a.Rlimit == r.rlimit || a.Rlimit > r.rlimit && r.consumed < r.rlimit {
			return r.Answer, nil
		}
	}
	if m.solver == nil {
		return Answer{}, ErrNoSolver
	}
	answer, err := m.solver.Solve(ctx, a)
	if j := Judge(a, answer); err == nil && j.Finding != Invalid {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.answers[script] = append(m.answers[script], remembered{answer, a.Rlimit, j.Consumed})
	}
	return answer, err
}
