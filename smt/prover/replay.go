package prover

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// check has the checker replay c, and adds its theorem to the ledger.
func (r *run) check(ctx context.Context, c *theorem.Certificate) error {
	c, err := r.withoutSupplied(ctx, c)
	if err != nil {
		return err
	}
	t, err := theorem.Check(ctx, r.env, r.ledger, r.checker, c)
	r.ledger.Add(t)
	return err
}

// take notes the witness and the theorem that a search of one tier found, and
// reports whether it found either.
func (r *run) take(ctx context.Context, g *goal, found smt.Result, tier theorem.Tier) bool {
	r.refute(ctx, g, found.Witness, tier)
	if found.Theorem == nil {
		return found.Witness != nil
	}
	g.doubt, g.withdrawn, g.bySpec = "", false, nil
	if r.Checker == nil {
		r.ledger.Add(found.Theorem)
		g.examined = found.Theorem
		if found.Verdict() == smt.Aborted {
			g.doubt = found.Detail
		}
		return true
	}
	switch err := r.check(ctx, found.Theorem.Certificate()); {
	case errors.Is(err, theorem.ErrBadCertificate) && g.solver != r.checker:
		g.solver = r.checker
	case errors.Is(err, theorem.ErrBadCertificate):
		g.doubt = fmt.Sprintf("the proof that the search found was not confirmed: %v", err)
	case ctx.Err() == nil:
		g.err = g.doubted(err)
	}
	return true
}

// lacking returns the lemmas of c that neither the ledger nor the library has yet.
func (r *run) lacking(c *theorem.Certificate) []theorem.Key {
	return slices.DeleteFunc(c.Needs(), func(key theorem.Key) bool { return r.ledger.Lookup(key) != nil || r.inLibrary(key) })
}

func (r *run) ready(c *theorem.Certificate) bool { return len(r.lacking(c)) == 0 }

func (r *run) wantsReplay(g *goal) bool { return g.theorem == nil && len(g.certificates) > 0 }

func (r *run) readyCertificates(g *goal) digest {
	return sha256.Sum256(fmt.Append(nil, len(g.certificates), slices.IndexFunc(g.certificates, r.ready)))
}

// replay checks the first of g's certificates whose lemmas are proven.
func (r *run) replay(ctx context.Context, g *goal) error {
	i := slices.IndexFunc(g.certificates, r.ready)
	if i < 0 {
		return nil
	}
	err := r.check(ctx, g.certificates[i])
	g.certificates = slices.Delete(g.certificates, i, i+1)
	switch {
	case err == nil:
		g.doubt = ""
	case errors.Is(err, theorem.ErrBadCertificate):
		g.rejected = append(g.rejected, err)
		return nil
	}
	return g.doubted(err)
}

func (g *goal) wantsAdapting() bool { return g.undecided() && len(g.stale) > 0 }

// adapt tries the argument of each of g's stale certificates, once all its lemmas
// have been proven again. That one no longer works is nothing against it.
func (r *run) adapt(ctx context.Context, g *goal) error {
	var waiting []*theorem.Certificate
	for _, old := range g.stale {
		r.supply(ctx, old.Needs()) // the ledger shows what came of it
		c, err := smt.Adapt(r.env, r.ledger, g.ref, old)
		if err != nil || len(c.Needs()) < len(old.Needs()) {
			waiting = append(waiting, old)
			continue
		}
		// It was never meant for this goal, so like any search it gets an allowance.
		t, err := theorem.Check(ctx, r.env, r.ledger, boundedSolver{r.checker}, c)
		if err == nil {
			r.ledger.Add(t)
			break
		}
	}
	g.stale = waiting
	return ctx.Err()
}

// checkLemmas replays those of the request's lemmas that have become ready, side by
// side. Two certificates of one claim take turns, so that the first that holds is kept.
func (r *run) checkLemmas(ctx context.Context) {
	for {
		var ready, waiting []*theorem.Certificate
		taken := map[theorem.Key]bool{}
		for _, c := range r.Lemmas {
			if r.ready(c) && !taken[c.Claim] {
				ready, taken[c.Claim] = append(ready, c), true
			} else {
				waiting = append(waiting, c)
			}
		}
		if len(ready) == 0 {
			return
		}
		r.Lemmas = waiting
		// The ledger shows what came of each.
		parallel.Each(ctx, r.Workers, len(ready), func(ctx context.Context, i int) error {
			if r.ledger.Lookup(ready[i].Claim) == nil {
				r.check(ctx, ready[i])
			}
			return nil
		})
		for _, c := range ready {
			if t := r.ledger.Lookup(c.Claim); t != nil {
				r.shared = append(r.shared, t)
				if isTermination(c) {
					r.reexamine()
				}
			}
		}
	}
}

// rejectUnfounded rejects the certificates of g that no proof of a lemma could
// have let through: those that assume what is nobody's claim, or rest on a circle.
func (r *run) rejectUnfounded(g *goal) {
	if !g.needed || !r.wantsReplay(g) || g.ended() {
		return
	}
	for _, c := range g.certificates {
		if !r.founded(c) {
			g.rejected = append(g.rejected, fmt.Errorf("%w: its lemmas run in a circle, or do not exist", theorem.ErrBadCertificate))
		}
	}
}

// founded reports whether c would be replayed if every property that waits for no
// certificate of its own were proven.
func (r *run) founded(c *theorem.Certificate) bool {
	for _, key := range r.lacking(c) {
		verdict, seen := r.foundations[key]
		if !seen {
			r.foundations[key] = false
			verdict = slices.ContainsFunc(r.claimants[key], func(g *goal) bool {
				return len(g.certificates) == 0 || slices.ContainsFunc(g.certificates, r.founded)
			})
			r.foundations[key] = verdict
		}
		if !verdict {
			return false
		}
	}
	return true
}
