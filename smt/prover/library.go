package prover

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// A Library is functions with proofs that were made ahead of time. A search is told
// of its laws as claims, and only those that a proof then uses are replayed, so the
// others cost nothing. It is not believed. It must be safe for concurrent use.
type Library interface {
	// Defines reports whether a function is one of its own.
	Defines(o1.ID) bool
	// Proves reports whether it has a certificate for a claim.
	Proves(theorem.Key) bool
	// Certificate returns that, or nil, and makes the claim known to the ledger.
	Certificate(*theorem.Ledger, theorem.Key) *theorem.Certificate
	// Laws returns the claims that mention no function but those reached, and makes
	// them known to the ledger. It leaves out the properties that SPEC §7 proves.
	Laws(l *theorem.Ledger, reached func(o1.ID) bool) []theorem.Key
}

// Supply replays the certificates that a library, which may be nil, has for some claims
// and their lemmas, and adds them to the ledger. One that proves nothing is no error.
func Supply(ctx context.Context, library Library, ledger *theorem.Ledger, checker smt.Solver, claims []theorem.Key) error {
	tried := map[theorem.Key]bool{}
	var supply func([]theorem.Key) error
	supply = func(claims []theorem.Key) error {
		for _, key := range claims {
			if tried[key] || ledger.Lookup(key) != nil {
				continue
			}
			tried[key] = true
			c := library.Certificate(ledger, key)
			if c == nil {
				continue
			}
			if err := supply(c.Needs()); err != nil {
				return err
			}
			t, err := theorem.Check(ctx, ledger.Claims(), ledger, checker, c)
			if err != nil && !errors.Is(err, theorem.ErrBadCertificate) {
				return err
			}
			ledger.Add(t)
		}
		return nil
	}
	if library == nil {
		return nil
	}
	return supply(claims)
}

func (r *run) supply(ctx context.Context, claims []theorem.Key) error {
	claims = slices.DeleteFunc(claims, func(key theorem.Key) bool { return !r.inLibrary(key) || r.ledger.Lookup(key) != nil })
	if len(claims) == 0 {
		return nil
	}
	r.supplying.Lock()
	defer r.supplying.Unlock()
	return Supply(ctx, r.Library, r.ledger, r.checker, claims)
}

func (r *run) inLibrary(key theorem.Key) bool { return r.Library != nil && r.Library.Proves(key) }

// withoutSupplied returns c without the lemmas that it carries and the library has
// supplied, so that the proofs which share one replay it once.
func (r *run) withoutSupplied(ctx context.Context, c *theorem.Certificate) (*theorem.Certificate, error) {
	claims := c.Needs()
	for _, part := range c.With {
		if part != nil {
			claims = append(claims, part.Claim)
		}
	}
	err := r.supply(ctx, claims)
	lean := *c
	lean.With = slices.DeleteFunc(slices.Clone(c.With), func(part *theorem.Certificate) bool {
		return part != nil && r.inLibrary(part.Claim) && r.ledger.Lookup(part.Claim) != nil
	})
	return &lean, err
}

// shelve gives g its certificate, if it is a property of the library.
func (r *run) shelve(g *goal) {
	if r.Library == nil || !r.Library.Defines(g.ref.Def) {
		return
	}
	c := r.Library.Certificate(r.ledger, g.key)
	if c == nil {
		return
	}
	extended := c.Tree != nil || c.Cases != nil
	g.shelved = extended && r.Effort != smt.Full
	if !extended || !r.SpecOnly {
		g.certificates = append(g.certificates, c)
	}
}

// laws returns those of the library that are about what j reaches.
func (r *run) laws(j *job) []theorem.Key {
	if r.Library == nil {
		return nil
	}
	reached := o1.RefSet{}
	for _, near := range nearest(j) {
		reached[near.id] = true
	}
	return r.Library.Laws(r.ledger, func(id o1.ID) bool { return reached[id] })
}
