package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// A Tier says whose methods reached a verdict.
type Tier string

// The tiers.
const (
	SpecTier     Tier = "spec"     // those of SPEC §4 and §7
	ExtendedTier Tier = "extended" // this kernel's own
)

// A PropVerdict is what is known of one property.
type PropVerdict struct {
	Name    string      `json:"name"`
	Verdict smt.Verdict `json:"verdict"`
	Tier    Tier        `json:"tier"`
	// Method names the proof, which a property that faults may have too.
	Method         string `json:"method"`
	Counterexample string `json:"counterexample"`
	Detail         string `json:"detail"`
	// Shrunk is the counterexample in its author's terms. Only Prove sets it.
	Shrunk *shrink.Shrunk `json:"-"`
}

// Verdict sums up the evidence on property i of a function, in the vocabulary of
// one of its names. A counterexample outranks any proof.
func (p *PropEvidence) Verdict(meta *o1.Meta, function string, i int) PropVerdict {
	name, recorded := meta.Naming(function).PropName(i), slices.Contains(meta.ProvenProps, i)
	v := PropVerdict{Name: name, Tier: SpecTier}
	proof, tier := p.Proof(recorded)
	if proof != nil {
		v.Tier, v.Method, v.Detail = tier, proof.Method, caveat(proof.Safety)
	}
	switch {
	case p.Attempt != nil && p.Attempt.Verdict == smt.Falsified:
		return PropVerdict{Name: name, Verdict: smt.Falsified, Tier: SpecTier, Counterexample: p.Attempt.Detail}
	case *p == PropEvidence{} && slices.Contains(meta.Guarantee.Falsified, meta.PropName(i)):
		v.Verdict = smt.Falsified
	case p.Counterexample != nil:
		v.Verdict, v.Counterexample = p.Counterexample.Verdict, p.Counterexample.Text
		v.Tier = cmp.Or(p.Counterexample.Tier, v.Tier)
	case p.Attempt != nil && p.Attempt.Verdict != smt.Proven && (proof == nil || proof.Safety.Unasked || p.Attempt.Verdict == smt.Aborted):
		v.Verdict, v.Detail = p.Attempt.Verdict, p.Attempt.Detail
	case proof != nil && !proof.Safety.Unasked:
		v.Verdict = smt.Proven
	}
	if v.Verdict == smt.Unsupported && p.Searched != "" {
		v.Detail += "; the extended tier takes that, and found no proof"
	}
	if recorded && (v.Verdict == smt.Open || v.Verdict == smt.Aborted) {
		v.Detail = strings.TrimPrefix(v.Detail+"; the standing proof is kept", "; ")
	}
	return v
}

// Proof returns the certificate that counts, if any.
func (p *PropEvidence) Proof(recorded bool) (*smt.Certificate, Tier) {
	switch {
	case recorded && p.Certificate != nil:
		return p.Certificate, SpecTier
	case p.Extended != nil:
		return &p.Extended.Certificate, ExtendedTier
	}
	return nil, SpecTier
}

// caveat says what a proof leaves out, if anything.
func caveat(s smt.Safety) string {
	if s.NoFault {
		return ""
	}
	return s.String() + ": " + strings.Join(s.Hazards, "; ")
}

// Verdicts returns what a store records of each property of a function. It
// proves nothing, and a proof that has no certificate here counts as open.
func Verdicts(from store.Reader, t target.Target) ([]PropVerdict, error) {
	f, err := o1.LookupFunc(from, t.Hash)
	if err != nil {
		return nil, err
	}
	meta, err := from.Meta(t.Hash)
	if err != nil {
		return nil, err
	}
	ev, err := Read(from, t.Hash)
	if err != nil {
		return nil, err
	}
	verdicts := make([]PropVerdict, len(f.Props))
	for i := range verdicts {
		verdicts[i] = ev.Prop(i).Verdict(meta, t.Name, i)
	}
	return verdicts, nil
}
