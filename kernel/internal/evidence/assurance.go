package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/internal/rules"
	"github.com/oath/oath/internal/rules/licence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// An Assurance is one word for how sure we are of a definition. Unlike the level of
// SPEC §5, it counts proofs and counterexamples of every tier.
type Assurance string

// The assurances.
const (
	Falsified Assurance = "falsified" // a property has a confirmed counterexample or faulting input
	Proven    Assurance = "proven"    // every property has a proof, and none is vacuous
	Tested    Assurance = "tested"    // neither
	Asserted  Assurance = "asserted"  // it has no properties
)

// assurances has each at its number in the proven rules.
var assurances = []Assurance{licence.Falsified: Falsified, licence.Asserted: Asserted, licence.Tested: Tested, licence.Proven: Proven}

// Weakest returns the less sure of a and b. It takes levels and assurances alike,
// and a word that is neither counts as falsified.
func Weakest[S o1.Level | Assurance](a, b S) S {
	number := func(word S) licence.Assurance {
		return max(licence.Assurance(slices.Index(assurances, Assurance(word))), licence.Falsified)
	}
	if rules.Must(licence.Weakest(number(a), number(b))) == number(a) {
		return a
	}
	return b
}

// A Tally is a definition's assurance, with the counts behind it.
type Tally struct {
	Assurance  Assurance `json:"assurance"`
	Properties int       `json:"properties"`
	Proven     int       `json:"proven"`
	// BeyondSpec is how many of the proven need more than SPEC §7, and so do not
	// count for the level.
	BeyondSpec int `json:"beyond_spec,omitempty"`
}

// TallyOf sums up the verdicts on all the properties of a definition.
func TallyOf(meta *o1.Meta, verdicts []PropVerdict) Tally {
	t := Tally{Properties: len(verdicts)}
	for _, v := range verdicts {
		if v.Proven() {
			t.Proven++
		}
		if v.Proven() && v.Tier != SpecTier {
			t.BeyondSpec++
		}
	}
	refuted := meta.Guarantee.Level == o1.Falsified && !inconclusive(meta, verdicts) ||
		slices.ContainsFunc(verdicts, func(v PropVerdict) bool { return v.Verdict.HasCounterexample() })
	t.Assurance = assurances[rules.Must(licence.Assess(int64(t.Properties), int64(t.Proven), refuted))]
	return t
}

// inconclusive reports whether the prover has looked at each property that failed its
// tests, and has no counterexample: generation or fuel ran out.
func inconclusive(meta *o1.Meta, verdicts []PropVerdict) bool {
	failed := 0
	for i, v := range verdicts {
		if slices.Contains(meta.Guarantee.Falsified, meta.PropName(i)) {
			failed++
			if v.Verdict != smt.Proven && (v.Verdict != smt.Open || v.Detail == "") {
				return false
			}
		}
	}
	return failed > 0
}

// Headline is the one line that reports lead with. Where the level says the same as
// the assurance, it is the guarantee as SPEC §5 spells it.
func Headline(meta *o1.Meta, t Tally, findings []Finding) string {
	g := meta.Guarantee
	g.Level, g.Proven = o1.Level(t.Assurance), t.Proven
	for _, f := range findings {
		if !slices.Contains(g.Falsified, f.Prop) {
			g.Falsified = append(slices.Clip(g.Falsified), f.Prop)
		}
	}
	if t.Assurance == Proven && t.BeyondSpec > 0 {
		return fmt.Sprintf("%s, %d by the extended prover)", strings.TrimSuffix(g.String(), ")"), t.BeyondSpec)
	}
	return g.String()
}
