package proving

import (
	"cmp"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// A finding is a result of the prover in the form that a store keeps.
type finding struct {
	prover.Result
	report         *smt.Certificate
	counterexample *evidence.Counterexample
}

func (a *archive) finding(result prover.Result) (finding, error) {
	f := finding{Result: result}
	if result.Theorem != nil {
		f.report = a.describe(result.Prop, result.Theorem)
		f.report.Safety.Unasked = result.Verdict != smt.Proven && result.Verdict != smt.Faults
	}
	if result.Test != nil {
		test, err := examine.NewPropReport(a.env, "", *result.Test)
		f.Detail = cmp.Or(test.Counterexample, test.Error)
		return f, err
	}
	if result.Witness == nil {
		return f, nil
	}
	def, err := o1.LookupFunc(a.env, result.Prop.Def)
	if err == nil {
		f.counterexample, err = evidence.NewCounterexample(a.env, def.Props[result.Prop.Prop], result.Witness, evidence.Tier(result.FoundBy.String()))
	}
	return f, err
}

// apply takes f into the record of a function with n properties. It loses no proof
// or counterexample that another process has found meanwhile.
func (f finding) apply(meta *o1.Meta, ev *evidence.Evidence, n int) {
	i := f.Prop.Prop
	p, recorded := ev.Prop(i), slices.Contains(meta.ProvenProps, i)
	if old := p.Counterexample; f.counterexample != nil && (old == nil || old.Verdict == smt.Faults && f.Verdict == smt.Refuted) {
		p.Counterexample = f.counterexample
	}
	p.Rejected = p.Rejected || len(f.Rejected) > 0 && (p.Certificate != nil || p.Extended != nil)
	if f.report != nil && f.improves(p, recorded) {
		p.SetProof(f.report, evidence.Tier(f.Theorem.Tier().String()), f.Theorem.Standalone())
		p.Vacuous = f.Vacuous
	}
	p.Searched = cmp.Or(f.Searched, p.Searched)

	switch f.Verdict {
	case smt.Proven, smt.Refuted, smt.Faults:
		p.Attempt = nil
	case smt.Aborted: // which is about the machine, and not about the property
	case smt.Open:
		if f.Detail != "" || f.Stuck != nil {
			p.Attempt = &evidence.Attempt{Verdict: f.Verdict, Detail: f.Detail, Stuck: f.Stuck}
		}
	default:
		p.Attempt = &evidence.Attempt{Verdict: f.Verdict, Detail: f.Detail, Stuck: f.Stuck}
	}

	// Only a failure that is final withdraws a proof (SPEC §7.2).
	switch f.Verdict {
	case smt.Falsified, smt.Refuted, smt.RealWitness, smt.Unproven, smt.Unsupported:
		recordProof(meta, n, i, false)
	default:
		recordProof(meta, n, i, recorded || f.Theorem != nil && f.Theorem.Tier() == theorem.Spec)
	}
}

// improves reports whether f's proof is to replace the one in p.
func (f finding) improves(p *evidence.PropEvidence, recorded bool) bool {
	old, tier := p.Report(recorded)
	switch {
	case old == nil || old.Safety.Unasked:
		return true
	case f.report.Safety.Unasked:
		return false
	}
	return f.Theorem.Tier() == theorem.Spec || tier != evidence.SpecTier
}

// recordProof sets whether property i of n is proven, and the level that follows
// (SPEC §7.3).
func recordProof(m *o1.Meta, n, i int, proven bool) {
	var indices []int
	for other := range n {
		if other == i && proven || other != i && slices.Contains(m.ProvenProps, other) {
			indices = append(indices, other)
		}
	}
	m.ProvenProps, m.Guarantee.Proven = indices, len(indices)
	switch all := len(indices) == n; {
	case all && m.Guarantee.Level == o1.Tested:
		m.Guarantee.Level = o1.Proven
	case !all && m.Guarantee.Level == o1.Proven:
		m.Guarantee.Level = o1.Tested
	}
}

// write applies findings on one function to meta, which the caller is to store, and
// to the evidence in tx.
func write(tx *store.Tx, id o1.ID, meta *o1.Meta, findings []finding) error {
	def, err := o1.LookupFunc(tx, id)
	if err != nil {
		return err
	}
	ev, err := evidence.Read(tx, id)
	if err != nil {
		return err
	}
	for _, f := range findings {
		before := ev.Prop(f.Prop.Prop).Proof
		f.apply(meta, ev, len(def.Props))
		if ev.Prop(f.Prop.Prop).Proof == before {
			continue
		}
		if err := evidence.NoteClaim(tx, f.Key, f.Prop); err != nil {
			return err
		}
	}
	return evidence.Write(tx, id, ev)
}
