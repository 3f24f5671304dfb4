package z3

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"github.com/oath/oath/smt"
)

// allow returns a context that ends with [smt.ErrOverran] once p has worked for
// d more. Zero is no bound.
func (p *process) allow(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if d == 0 {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	end := p.worked() + d
	go func() {
		// Z3 has one thread, so it cannot work for longer than we have waited.
		for left := d; left > 0; left = end - p.worked() {
			select {
			case <-ctx.Done():
				return
			case <-time.After(max(left, d/16)):
			}
		}
		cancel(smt.ErrOverran)
	}()
	return ctx, func() { cancel(nil) }
}

// overruns holds the scripts that were stopped at their allowance, each with its
// budget. A larger budget would meet the same work on its way.
type overruns struct {
	mu      sync.Mutex
	rlimits map[[sha256.Size]byte]uint64
}

// maxOverruns bounds what a server that stays up remembers.
const maxOverruns = 4096

func (o *overruns) add(a smt.Attempt) {
	script := sha256.Sum256([]byte(a.Script))
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.rlimits == nil || len(o.rlimits) == maxOverruns {
		o.rlimits = map[[sha256.Size]byte]uint64{}
	}
	o.rlimits[script] = a.Rlimit
}

func (o *overruns) has(a smt.Attempt) bool {
	script := sha256.Sum256([]byte(a.Script))
	o.mu.Lock()
	defer o.mu.Unlock()
	rlimit, ok := o.rlimits[script]
	return ok && a.Allowance > 0 && a.Rlimit >= rlimit
}
