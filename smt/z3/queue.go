package z3

import (
	"context"
	"slices"
	"sort"
	"sync"
)

// A queue hands out a fixed number of turns. Of those who wait, the smallest
// budget goes first, and equal budgets go in order of arrival.
type queue struct {
	mu      sync.Mutex
	free    int
	waiting []*waiter
}

type waiter struct {
	budget uint64
	turn   chan struct{}
}

// enter waits for a turn, which the caller ends with leave.
func (q *queue) enter(ctx context.Context, budget uint64) error {
	q.mu.Lock()
	if q.free > 0 {
		q.free--
		q.mu.Unlock()
		return nil
	}
	w := &waiter{budget, make(chan struct{})}
	place := sort.Search(len(q.waiting), func(i int) bool { return q.waiting[i].budget > budget })
	q.waiting = slices.Insert(q.waiting, place, w)
	q.mu.Unlock()

	select {
	case <-w.turn:
		return nil
	case <-ctx.Done():
		if !q.withdraw(w) {
			q.leave() // the turn came at the same moment
		}
		return context.Cause(ctx)
	}
}

// withdraw reports whether w was still waiting.
func (q *queue) withdraw(w *waiter) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

func (q *queue) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.free++
		return
	}
	close(q.waiting[0].turn)
	q.waiting = q.waiting[1:]
}
