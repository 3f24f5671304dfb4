// Package work meters the extended tier's search. It counts steps rather than
// time, so a search gives the same result on every machine.
package work

import "context"

// A Meter counts steps against a limit. A step is roughly one node evaluated.
type Meter struct {
	ctx         context.Context
	used, limit int64
	nextPoll    int64
	cancelled   bool
}

// pollEvery is how many steps may pass before a cancellation is noticed.
const pollEvery = 1 << 16

// New returns a Meter that is also spent once ctx is done.
func New(ctx context.Context, limit int64) *Meter { return &Meter{ctx: ctx, limit: limit} }

// Spend counts n steps.
func (m *Meter) Spend(n int) { m.used += int64(n) }

// Used returns the steps counted so far.
func (m *Meter) Used() int64 { return m.used }

// Left returns the steps that remain.
func (m *Meter) Left() int64 { return max(m.limit-m.used, 0) }

// Spent reports whether the work should stop.
func (m *Meter) Spent() bool {
	if m.used >= m.nextPoll {
		m.nextPoll = m.used + pollEvery
		m.cancelled = m.ctx.Err() != nil
	}
	return m.cancelled || m.used >= m.limit
}

// Within runs f under a limit of n more steps, if that is the lower one.
func (m *Meter) Within(n int64, f func()) {
	outer := m.limit
	m.limit = min(outer, m.used+n)
	f()
	m.limit = outer
}
