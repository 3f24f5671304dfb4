package project

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// recall settles the properties on which an earlier run has done all the work.
func (r *run) recall() {
	if !r.remembers() {
		return
	}
	standing := map[theorem.Key]bool{}
	if len(r.Proofs) > 0 {
		r.recallGuidance(standing)
	}
	for _, c := range r.claims {
		if c.settled || !r.stands(c.key, standing) || len(r.certs.byClaim[c.key]) == 0 {
			continue
		}
		was := r.before.Checked[r.certs.byClaim[c.key][0].Digest]
		if ends := r.terminations.reach(c.ref.Def); ends.digest != was.Ends || ends.own && !r.recalled {
			continue
		}
		c.Verdict, c.Tier, c.Method, c.Detail, c.settled = smt.Proven, was.Tier, was.Method, was.Detail, true
	}
}

// recallGuidance takes the outcomes of the proof files from the memo, if no source has
// changed and the lemmas still have their certificates.
func (r *run) recallGuidance(standing map[theorem.Key]bool) {
	r.after.Guided = r.guidedDigest()
	if r.before.Guided != r.after.Guided || r.before.Forms == nil {
		return
	}
	var outcomes []*guide.Outcome
	for _, kept := range r.before.Forms {
		o := *kept.Outcome
		o.Key, o.Prop = kept.Key, kept.Prop
		outcomes = append(outcomes, &o)
	}
	r.nameLemmas(outcomes)
	r.recalled = !slices.ContainsFunc(outcomes, func(o *guide.Outcome) bool { return o.Kind != guide.Tested && !r.stands(o.Key, standing) })
	if r.recalled {
		r.result.Guidance = outcomes
		for _, c := range r.excuse(outcomes) {
			c.settled = true
		}
	}
}

// stands reports whether a replay would prove a claim, as one has before: it is still
// made, its certificate has been checked, and so have those of its lemmas.
func (r *run) stands(key theorem.Key, known map[theorem.Key]bool) bool {
	if stands, ok := known[key]; ok {
		return stands
	}
	known[key] = false // should certificates run in a circle
	files := r.certs.byClaim[key]
	switch {
	case len(files) == 0 && standardProofs.Proves(key):
		known[key] = true // it was replayed for whatever rests on it
	case r.names[key] == nil:
	case len(files) == 0:
		known[key] = r.bundledCerts[key] != nil // as was this
	case r.before.Checked[files[0].Digest] != checked{}:
		known[key] = !slices.ContainsFunc(files[0].Needs(), func(lemma theorem.Key) bool { return !r.stands(lemma, known) })
	}
	return known[key]
}

// A watchedSolver notes in hearsay that another party ran an attempt.
type watchedSolver struct {
	smt.Solver
	hearsay *atomic.Bool
}

func (s watchedSolver) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	answer, err := s.Solver.Solve(ctx, a)
	if answer.Via != "" {
		s.hearsay.Store(true)
	}
	return answer, err
}

// remember leaves the memo for the next run, unless this one took another party's
// word, which the next may not.
func (r *run) remember() {
	if !r.remembers() || r.hearsay.Load() {
		return
	}
	for _, f := range r.files {
		if was, ok := r.before.Checked[f.Digest]; ok {
			r.after.Checked[f.Digest] = was
		}
	}
	for key, f := range r.kept {
		// A property's certificate counts only with its verdict, which may be that it faults.
		if t := r.ledger.Lookup(key); f != nil && t != nil && t.Solver() == smt.PinnedVersion && r.byKey[key] == nil {
			r.after.Checked[f.Digest] = checked{Tier: kernel.Tier(t.Tier().String())}
		}
	}
	for _, c := range r.claims {
		if t, f := r.ledger.Lookup(c.key), r.kept[c.key]; c.Proven() && f != nil && (t == nil || t.Solver() == smt.PinnedVersion) {
			r.after.Checked[f.Digest] = checked{c.Tier, c.Method, c.Detail, r.terminations.reach(c.ref.Def).digest}
		}
		if r.before.Passed[c.ref.Def] {
			r.after.Passed[c.ref.Def] = true
		}
		if searched := r.before.Searched[c.key]; searched != "" && r.after.Searched[c.key] == "" && !c.Proven() {
			r.after.Searched[c.key] = searched
		}
	}
	if r.guidanceHolds() {
		for _, o := range r.result.Guidance {
			kept := *o
			kept.Theorem, kept.Key, kept.Prop = nil, theorem.Key{}, o1.PropRef{}
			r.after.Forms = append(r.after.Forms, keptOutcome{&kept, o.Key, o.Prop})
		}
	}
	r.leaveMemo()
}

// guidanceHolds reports whether every form of the proof files has been judged, and is good.
func (r *run) guidanceHolds() bool {
	failed := func(o *guide.Outcome) bool {
		return o.Failures != nil || o.Kind != guide.Tested && o.Verdict != smt.Proven
	}
	unexplored := func(c *claim) bool { return c.Excused != nil && !(c.settled && c.OK()) }
	return r.Only == nil && len(r.guide.Errors) == 0 && !slices.ContainsFunc(r.result.Guidance, failed) && !slices.ContainsFunc(r.claims, unexplored)
}
