package gen

import (
	"context"
	"sync"

	"github.com/oath/oath/internal/parallel"
)

// A race hands out the cases of a trial in order, and keeps the outcome of the
// earliest that did not pass.
type race struct {
	mu      sync.Mutex
	next    int
	end     int // the earliest case that did not pass, or the number of cases
	result  Result
	err     error
	workers []racer
}

type racer struct {
	current int
	cancel  context.CancelFunc
}

// testInParallel runs the cases of t from first on. The workers share the limit
// on nodes, so that they need no more memory than one would. If a case is too
// large for that, the error is errTooManyNodes and Passed says which it is.
func (p *Property) testInParallel(ctx context.Context, t Trial, first int) (Result, error) {
	race := &race{next: first, end: t.Cases, result: Result{Passed: t.Cases}}
	race.workers = make([]racer, min(t.Workers, t.Cases-first))
	// The cases see the end of ctx themselves, so that the earliest reports it.
	parallel.Each(context.WithoutCancel(ctx), len(race.workers), len(race.workers), func(_ context.Context, i int) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		r := newRunner(ctx, p, t)
		defer r.release()
		for c, ok := race.take(i, cancel); ok; c, ok = race.take(i, cancel) {
			result, err := r.run(ctx, c, maxNodes/len(race.workers))
			if err != nil || !result.OK() {
				race.stop(c, result, err)
			}
		}
		return nil
	})
	return race.result, race.err
}

// take gives a worker its next case, which cancel interrupts.
func (r *race) take(worker int, cancel context.CancelFunc) (c int, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c = r.next
	r.next++
	r.workers[worker] = racer{c, cancel}
	return c, c < r.end
}

// stop records that case c did not pass, and interrupts the later ones.
func (r *race) stop(c int, result Result, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c > r.end {
		return
	}
	result.Passed = c
	r.end, r.result, r.err = c, result, err
	for _, w := range r.workers {
		if w.current > c {
			w.cancel()
		}
	}
}
