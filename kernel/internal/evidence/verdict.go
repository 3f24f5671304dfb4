package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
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
	GuidedTier   Tier = "guided"   // those, and a proof file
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
	// Vacuous says that it is proven because its guard can never hold.
	Vacuous bool `json:"vacuous,omitempty"`
	// Standing says that the verdict is open or aborted, and that a proof on record
	// is carried forward (SPEC §7.2).
	Standing bool `json:"standing,omitempty"`
	// Shrunk is the counterexample in its author's terms. Only Prove sets it.
	Shrunk *shrink.Shrunk `json:"-"`
}

// Proven reports whether the property counts as proven: it has a proof of any
// tier, or one that is carried forward, and is not vacuous.
func (v PropVerdict) Proven() bool { return (v.Verdict == smt.Proven || v.Standing) && !v.Vacuous }

// Verdict sums up the evidence on property i of a function, in the vocabulary of
// one of its names. A counterexample outranks any proof.
func (p *PropEvidence) Verdict(meta *o1.Meta, function string, i int) PropVerdict {
	name, recorded := meta.Naming(function).PropName(i), slices.Contains(meta.ProvenProps, i)
	v := PropVerdict{Name: name, Tier: SpecTier}
	proof, tier := p.Report(recorded)
	if proof != nil {
		v.Tier, v.Method, v.Detail, v.Vacuous = tier, proof.Method, caveat(proof.Safety), p.Vacuous
	}
	settled := proof != nil && !proof.Safety.Unasked
	switch {
	case p.Attempt != nil && p.Attempt.Verdict == smt.Falsified:
		return PropVerdict{Name: name, Verdict: smt.Falsified, Tier: SpecTier, Counterexample: p.Attempt.Detail}
	case *p == PropEvidence{} && failedItsTests(meta, i):
		v.Verdict = smt.Falsified
	case p.Counterexample != nil:
		v.Verdict, v.Counterexample = p.Counterexample.Verdict, p.Counterexample.Text
		v.Tier = cmp.Or(p.Counterexample.Tier, v.Tier)
	case p.Attempt != nil && p.Attempt.Verdict != smt.Proven && (!settled || p.Attempt.Verdict == smt.Aborted):
		v.Verdict, v.Detail = p.Attempt.Verdict, p.Attempt.Detail
	case settled:
		v.Verdict = smt.Proven
	}
	switch undecided := v.Verdict == smt.Open || v.Verdict == smt.Aborted; {
	case v.Verdict == smt.Proven && v.Vacuous:
		v.Detail = "vacuous: its guard can never hold, so it says nothing"
	case undecided && p.Rejected:
		v.Detail = strings.TrimPrefix(v.Detail+"; its stored certificate does not replay", "; ")
	case undecided && (settled || recorded && proof == nil):
		v.Standing, v.Detail = true, strings.TrimPrefix(v.Detail+"; the standing proof is kept", "; ")
	}
	return v
}

// failedItsTests reports whether meta is enough to show that property i is
// falsified. It lists names, and two properties may have the same.
func failedItsTests(meta *o1.Meta, i int) bool {
	count := func(names []string) int {
		return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name != meta.PropName(i) }))
	}
	return len(meta.Guarantee.Falsified) > 0 && count(meta.Guarantee.Falsified) >= max(count(meta.PropNames), 1)
}

// Report returns that of the proof which counts, if any. recorded says whether
// proven_props has the property.
func (p *PropEvidence) Report(recorded bool) (*smt.Certificate, Tier) {
	switch {
	case p.Rejected:
	case recorded && p.Certificate != nil:
		return p.Certificate, SpecTier
	case p.Extended != nil && p.Extended.Guided:
		return &p.Extended.Certificate, GuidedTier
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
// proves nothing, and a proof that has no certificate here counts as open. Where
// a falsified property shares its name, the tests are run to tell the two apart.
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
	verdicts := ev.Verdicts(meta, t.Name, len(f.Props))
	ambiguous := func(i int) bool {
		return verdicts[i].Verdict == smt.Open && slices.Contains(meta.Guarantee.Falsified, meta.PropName(i))
	}
	var tests []gen.Result
	for i := range verdicts {
		if ambiguous(i) && tests == nil {
			tests, err = gen.Verify(context.Background(), eval.NewCompiler(from), t.Hash, 1)
		}
		if err != nil {
			return nil, err
		}
		if ambiguous(i) && !tests[i].OK() {
			verdicts[i].Verdict = smt.Falsified
		}
	}
	return verdicts, nil
}

// Verdicts returns the verdict on each of a function's n properties.
func (ev *Evidence) Verdicts(meta *o1.Meta, function string, n int) []PropVerdict {
	verdicts := make([]PropVerdict, n)
	for i := range verdicts {
		verdicts[i] = ev.Prop(i).Verdict(meta, function, i)
	}
	return verdicts
}
