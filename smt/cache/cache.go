// Package cache remembers a solver's answers.
//
// An attempt is a pure function of its script, its budget and the solver's
// version (SPEC §7.2), so an answer can be given again without changing any
// verdict. [New] wraps a solver with a [Storage], usually a [Dir]. Only valid
// attempts are kept, and whatever goes wrong with the storage is a miss.
//
// An attempt that ended within its budget also answers for any budget above what it
// used, and one that exhausted it for any smaller one. Processes may share a Dir. It
// keeps the latest 260,000 scripts or so, and only its owner can read it. Checksums
// catch damage, and not forgery.
package cache

import (
	"context"
	"sync"

	"github.com/oath/oath/smt"
)

// A Solver can tell its version without running an attempt.
type Solver interface {
	smt.Solver
	Version(ctx context.Context) (string, error)
}

// A Storage keeps a growing run of bytes under each key, which is 64 hex
// digits. It reports no errors, and may lose or damage anything.
type Storage interface {
	Load(ctx context.Context, key string) []byte
	Append(ctx context.Context, key string, record []byte)
}

// A Cache is a [Solver] that asks another only what it has not been told.
// Equal attempts that are under way at the same time run once.
type Cache struct {
	solver  Solver
	storage Storage

	mu      sync.Mutex
	flights map[smt.Attempt]*flight
}

// A flight is an attempt under way. Its results may be read once done is closed.
type flight struct {
	done      chan struct{}
	answer    smt.Answer
	err       error
	abandoned bool // its caller was cancelled, which says nothing to the others
}

// New returns a Cache in front of solver. With a nil storage it only merges
// equal attempts.
func New(solver Solver, storage Storage) *Cache {
	return &Cache{solver: solver, storage: storage, flights: map[smt.Attempt]*flight{}}
}

// Bypass returns the solver behind s if s is a [Cache], and otherwise s.
func Bypass(s smt.Solver) smt.Solver {
	if c, ok := s.(*Cache); ok {
		return Bypass(c.solver)
	}
	return s
}

// Version returns the version of the solver behind the cache.
func (c *Cache) Version(ctx context.Context) (string, error) { return c.solver.Version(ctx) }

// Solve answers from the storage if it can, and otherwise from the solver.
func (c *Cache) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	for ctx.Err() == nil {
		f, first := c.join(a)
		if first {
			f.answer, f.err = c.solve(ctx, a)
			f.abandoned = f.err != nil && ctx.Err() != nil
			c.land(a, f)
			return f.answer, f.err
		}
		select {
		case <-ctx.Done():
		case <-f.done:
			if !f.abandoned {
				return f.answer, f.err
			}
		}
	}
	return smt.Answer{}, context.Cause(ctx)
}

// join returns the flight of a, and whether it is the caller's to run.
func (c *Cache) join(a smt.Attempt) (f *flight, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.flights[a]; f != nil {
		return f, false
	}
	f = &flight{done: make(chan struct{})}
	c.flights[a] = f
	return f, true
}

func (c *Cache) land(a smt.Attempt, f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.flights, a)
	close(f.done)
}

func (c *Cache) solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	if c.storage == nil {
		return c.solver.Solve(ctx, a)
	}
	version, err := c.solver.Version(ctx)
	if err != nil {
		return smt.Answer{}, err
	}
	key := keyOf(version, a.Script)
	if output, ok := reuse(decode(key, c.storage.Load(ctx, key)), a.Rlimit); ok {
		return smt.Answer{Output: output, Version: version}, nil
	}
	answer, err := c.solver.Solve(ctx, a)
	if err != nil {
		return smt.Answer{}, err
	}
	// Another party's answer is not kept: it would come back as our own.
	ours := answer.Version == version && answer.Via == ""
	if r := (record{a.Rlimit, answer.Output}); ours && !answer.Unrepeatable && r.holdsAt(a.Rlimit) {
		c.storage.Append(ctx, key, r.encode(key))
	}
	return answer, nil
}
