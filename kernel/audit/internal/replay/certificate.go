package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// A certificate is a stored proof that has yet to be replayed.
type certificate struct {
	smt.Proof
	prop     *Prop
	extended bool
	tree     json.RawMessage

	outcome outcome
}

// certificates returns the stored proofs of p that the store counts.
func (p *Prop) certificates() (all []*certificate) {
	stored := p.Stored()
	if c := stored.Certificate; c != nil && slices.Contains(p.Owner.Record.ProvenProps, p.Index) {
		all = append(all, &certificate{Proof: c.Proof, prop: p})
	}
	if c := stored.Extended; c != nil {
		all = append(all, &certificate{Proof: c.Proof, prop: p, extended: true, tree: c.Tree})
	}
	return all
}

// prop returns the property of the cone that ref names, or nil.
func (r *run) prop(ref o1.PropRef) *Prop {
	if m := r.members[ref.Def]; m != nil && 0 <= ref.Prop && ref.Prop < len(m.Props) {
		return m.Props[ref.Prop]
	}
	return nil
}

// ready reports whether this run has proven every lemma of c, in a tier that c
// may draw on. Nothing else lets a certificate be replayed, so none can rest on
// itself, however long the circle.
func (r *run) ready(c *certificate) bool {
	return !slices.ContainsFunc(c.Lemmas, func(ref o1.PropRef) bool {
		lemma := r.prop(ref)
		return lemma == nil || lemma.Proof == nil || !lemma.bySpec && !c.extended
	})
}

// replayReady replays certificates as their lemmas are proven. It returns those
// that still wait, and those that failed, whose properties it marks as needed.
func (r *run) replayReady(ctx context.Context, pending []*certificate) (waiting, failed []*certificate) {
	for ctx.Err() == nil {
		wave := where(pending, r.ready)
		if len(wave) == 0 {
			break
		}
		pending = slices.DeleteFunc(pending, r.ready)
		each(ctx, r, wave, func(c *certificate) { c.outcome = r.replay(ctx, c) })
		for _, c := range wave {
			if errors.Is(c.outcome.err, smt.ErrBadCertificate) && r.unranked == nil {
				c.prop.BadEvidence = append(c.prop.BadEvidence, "it has a "+c.outcome.err.Error())
				continue
			}
			r.take(ctx, c.prop, c.outcome)
			if r.failed(c) {
				failed, c.prop.needed = append(failed, c), true
			}
		}
	}
	return pending, failed
}

// replay asks for the obligations of c at the recorded budget.
func (r *run) replay(ctx context.Context, c *certificate) outcome {
	if c.extended {
		result, err := tactic.Replay(ctx, r.extended, r.solver, c.prop.ref(), c.tree)
		return outcome{Result: result, extended: true, err: err}
	}
	// Whether evaluation can fault is asked afresh, whatever the record says.
	result, err := smt.Replay(ctx, r.spec, r.solver, c.prop.ref(), &smt.Certificate{Proof: c.Proof})
	return outcome{Result: tactic.Result{Result: result}, unasked: true, err: err}
}

// blameWaiting finds fault with the certificates that no proof of a lemma could
// ever have let through: those that assume what does not exist, and those in a
// circle or above one.
func (r *run) blameWaiting(waiting []*certificate) {
	stuck := map[*Prop]bool{}
	for _, c := range waiting {
		stuck[c.prop] = true
	}
	restsOnStuck := func(c *certificate) bool {
		return slices.ContainsFunc(c.Lemmas, func(ref o1.PropRef) bool {
			m := r.members[ref.Def]
			return m == nil || m.Def != nil && r.prop(ref) == nil || stuck[r.prop(ref)]
		})
	}
	for before := -1; before != len(waiting); {
		before, waiting = len(waiting), where(waiting, restsOnStuck)
		clear(stuck)
		for _, c := range waiting {
			stuck[c.prop] = true
		}
	}
	for _, c := range waiting {
		c.prop.BadEvidence = append(c.prop.BadEvidence, "its certificate rests on lemmas that run in a circle, or do not exist")
	}
}

// failed reports whether c was replayed, undisturbed and on the solver that it
// names, and proved nothing.
func (r *run) failed(c *certificate) bool {
	versions, _ := r.solver.seen()
	undisturbed := r.unranked == nil && c.outcome.err == nil && c.outcome.Verdict() != smt.Aborted
	return c.outcome.Certificate == nil && undisturbed && !slices.ContainsFunc(versions, func(v string) bool { return v != c.Solver })
}

// blameFailed finds fault with the certificates that failed. A script holds names,
// and a budget that sufficed under one set may not under another, so one is let be
// if its property was proven anew.
func (r *run) blameFailed(failed []*certificate) {
	for _, c := range failed {
		if c.prop.Proof == nil {
			c.prop.BadEvidence = append(c.prop.BadEvidence, fmt.Sprintf("its certificate (%.80s) does not replay", c.Method))
		}
	}
}
