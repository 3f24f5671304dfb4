package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

var standardProofs stdproof.Library

// prove decides the properties that are not settled, and judges the proof files.
func (r *run) prove(ctx context.Context) error {
	goals := r.goals()
	if len(goals) == 0 && (r.recalled || len(r.Proofs) == 0) {
		return nil
	}
	req := guide.Request{Memo: r.Steps, Request: prover.Request{
		Goals: goals, Lemmas: append(r.bundledTerminations(), r.lemmaCerts()...), Library: standardProofs,
		Effort: r.Effort, ReplayOnly: r.Frozen, Tested: true, Checker: r.Checker, Workers: r.Workers,
		OnResult: func(result prover.Result) { r.take(ctx, result) }, OnProgress: r.OnProgress,
	}}
	req.Known = func(ref o1.PropRef, key theorem.Key) (prover.Known, error) { return r.known(ctx, ref, key), nil }
	req.OnOutcome = func(o *guide.Outcome) { r.keep(o.Theorem) }
	report, err := r.guide.Prove(ctx, r.ledger, r.Solver, req)
	for _, ref := range goals {
		r.take(ctx, report.Results[ref])
	}
	r.result.Guidance = report.Outcomes
	r.nameLemmas(report.Outcomes)
	return cmp.Or(err, r.exploreExcused(ctx, r.excuse(report.Outcomes)))
}

// goals returns the properties that the prover is to work on. Where there are any,
// or a source has changed, those with guidance are among them, so that it is judged.
func (r *run) goals() (goals []o1.PropRef) {
	open := func(c *claim) bool { return c.chosen && !c.settled }
	if !r.recalled || slices.ContainsFunc(r.claims, open) {
		subjects := r.guide.Subjects()
		for _, c := range r.claims {
			if r.guide.Witnesses(c.ref) != nil || slices.Contains(subjects, c.ref) {
				c.settled = c.settled && !c.OK()
			}
		}
	}
	for _, c := range r.claims {
		if open(c) {
			goals = append(goals, c.ref)
		}
	}
	return goals
}

// known is what the project has on a property: the certificates of its claim, and
// those that had its name before a body changed.
func (r *run) known(ctx context.Context, ref o1.PropRef, key theorem.Key) prover.Known {
	known := prover.Known{Certificates: certificatesIn(r.certs.byClaim[key]), Searched: r.before.Searched[key]}
	if !standardProofs.Defines(ref.Def) { // which the prover asks for itself
		known.Certificates = append(known.Certificates, r.libraryCerts(key)...)
	}
	for _, name := range r.names[key] {
		for _, f := range r.certs.byName[name] {
			if f.Claim != key {
				known.Certificates = append(known.Certificates, f.Certificate)
			}
		}
	}
	known.False = slices.ContainsFunc(r.byRef[ref], func(c *claim) bool { return c.failsCases })
	known.Untested = slices.ContainsFunc(r.byRef[ref], func(c *claim) bool { return c.untested })
	known.Inputs = proving.WitnessInputs(ctx, r.Real, ref, r.witnesses[ref.Def])
	return known
}

// lemmaCerts returns the certificates that may be for the lemmas of a proof file.
func (r *run) lemmaCerts() (certificates []*theorem.Certificate) {
	for _, name := range slices.Sorted(maps.Keys(r.certs.files)) {
		if f := r.certs.files[name]; f.Guided && r.ledger.Props(f.Claim) == nil && len(r.Proofs) > 0 {
			certificates = append(certificates, f.Certificate)
		}
	}
	return certificates
}

// take notes what the prover has found of one property.
func (r *run) take(ctx context.Context, result prover.Result) {
	if result.Searched != "" && result.Theorem == nil {
		r.after.Searched[result.Key] = result.Searched
	}
	for _, c := range r.byRef[result.Prop] {
		if c.settled {
			continue
		}
		c.PropVerdict = verdictOf(c.Name, result)
		switch {
		case result.Witness != nil:
			r.refute(ctx, c, result.Witness, kernel.Tier(result.FoundBy.String()))
		case result.Proven():
			r.keep(result.Theorem)
		case r.Frozen && result.Verdict == smt.Open && result.Final && ctx.Err() == nil:
			c.Detail = r.whyNotReplayed(result)
		}
		c.settled = result.Final && (result.Verdict != smt.Open || ctx.Err() == nil)
		r.announce(c)
	}
	if result.Final && len(result.Rejected) > 0 {
		r.rejected[result.Key] = result.Rejected[0]
	}
}

func verdictOf(name string, result prover.Result) kernel.PropVerdict {
	v := kernel.PropVerdict{Name: name, Verdict: result.Verdict, Tier: kernel.SpecTier, Detail: result.Detail, Vacuous: result.Vacuous}
	t := result.Theorem
	if t == nil {
		return v
	}
	v.Tier, v.Method = kernel.Tier(t.Tier().String()), t.Method()
	switch {
	case result.Verdict != smt.Proven:
	case result.Vacuous:
		v.Detail = "vacuous: its guard can never hold, so it says nothing"
	case !t.NoFault():
		v.Detail = "holds only where evaluation returns: " + strings.Join(t.Hazards(), "; ")
	case result.Unwitnessed:
		v.Detail = "no input is known to meet its guard: give one in a proof file, as (witness FUNC.PROP EXPR ...)"
	}
	return v
}

// whyNotReplayed says why a frozen run has left a property open.
func (r *run) whyNotReplayed(result prover.Result) string {
	const remedy = ": run oath test, and commit certs/"
	files := r.certs.byClaim[result.Key]
	switch {
	case len(files) == 0:
		return "it has no certificate" + remedy
	case len(result.Rejected) > 0:
		return "its certificate does not replay" + remedy
	}
	for _, lemma := range files[0].Lemmas {
		if !lemma.Unused && r.ledger.Lookup(lemma.Claim) == nil {
			return fmt.Sprintf("its certificate needs %s, which is not proven%s", cmp.Or(lemma.Name, "a lemma"), remedy)
		}
	}
	return "its certificate needs a lemma that is not proven" + remedy
}

// nameLemmas adds the claims that only a proof file makes to those of the project.
func (r *run) nameLemmas(outcomes []*guide.Outcome) {
	for _, o := range outcomes {
		if (o.Kind == guide.Lemma || o.Kind == guide.Termination) && !slices.Contains(r.names[o.Key], o.Name) {
			r.names[o.Key] = append(r.names[o.Key], o.Name)
		}
	}
}

// excuse marks the properties for which the author accepts tests, and returns them.
func (r *run) excuse(outcomes []*guide.Outcome) (excused []*claim) {
	for _, o := range outcomes {
		if o.Kind != guide.Tested {
			continue
		}
		for _, c := range r.byRef[o.Prop] {
			if c.Verdict == smt.Open {
				c.Detail, c.settled = "", false
			}
			c.Excused, excused = &o.Reason, append(excused, c)
		}
	}
	return excused
}
