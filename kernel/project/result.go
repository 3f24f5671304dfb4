package project

import (
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// A Result is what came of [Project.Test].
type Result struct {
	// Files are the paths of the source and proof files.
	Files     []string   `json:"files"`
	Functions []Function `json:"functions"`
	// Guidance has the outcome of each lemma, proof and termination argument in the
	// proof files.
	Guidance []*guide.Outcome `json:"guidance,omitempty"`

	Errors   []*syntax.Error `json:"errors,omitempty"`
	Warnings []*syntax.Error `json:"warnings,omitempty"`
	Skipped  []Skipped       `json:"skipped,omitempty"`

	// Written and Removed count files of certs/.
	Written int `json:"certificates_written"`
	Removed int `json:"certificates_removed"`

	// Ledger has the theorems that this run checked.
	Ledger *theorem.Ledger `json:"-"`
}

// A Function is one of the project's, with the properties that were asked for. Its
// assurance counts the others as not proven.
type Function struct {
	kernel.Target
	evidence.Tally
	// Level is that of SPEC §7.3, which counts only proofs of the spec tier.
	Level o1.Level   `json:"level"`
	Props []Property `json:"props"`
}

// A Property is the verdict on one property, at its place in the source.
type Property struct {
	kernel.PropVerdict
	syntax.Pos
	// Excused is the reason that a proof file gives for accepting tests, if it does.
	Excused *string `json:"tested,omitempty"`
	// Shrunk is the counterexample in its author's terms.
	Shrunk *kernel.Shrunk `json:"shrunk,omitempty"`
}

// OK reports whether the property is proven, or is excused and has no counterexample.
func (p Property) OK() bool { return p.Proven() || p.Excused != nil && p.Verdict == smt.Open }

// Unproven returns the lemmas and termination arguments that have no proof. A proof
// that fails is not among them: its property may have been proven without it.
func (r *Result) Unproven() (outcomes []*guide.Outcome) {
	for _, o := range r.Guidance {
		if o.Verdict != smt.Proven && (o.Kind == guide.Lemma || o.Kind == guide.Termination) {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

// OK reports whether there is no mistake, and every property and lemma is in order.
func (r *Result) OK() bool {
	for _, f := range r.Functions {
		for _, p := range f.Props {
			if !p.OK() {
				return false
			}
		}
	}
	return len(r.Errors) == 0 && len(r.Unproven()) == 0
}

// summarise returns the function d, given a claim for each of its properties.
func summarise(d *Definition, claims []*claim) Function {
	f := Function{Target: kernel.Target{Name: d.Name, Hash: d.ID}, Level: o1.Tested, Props: []Property{}}
	verdicts := make([]kernel.PropVerdict, len(claims))
	for i, c := range claims {
		if !c.chosen {
			continue
		}
		verdicts[i], f.Props = c.PropVerdict, append(f.Props, c.Property)
		if c.Verdict == smt.Falsified || c.untested {
			f.Level = o1.Falsified
		}
	}
	f.Tally = evidence.TallyOf(new(o1.Meta), verdicts)
	if f.Assurance == kernel.Asserted || f.Assurance == kernel.Proven && f.BeyondSpec == 0 {
		f.Level = o1.Level(f.Assurance)
	}
	return f
}
