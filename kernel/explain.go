package kernel

import (
	"slices"

	"github.com/oath/oath/gen"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// An Explanation is all that a store records of one definition, and of what it
// rests on. It is a reading of the record: `oath audit` is the check.
type Explanation struct {
	Info
	Props []PropExplanation `json:"props"`
	Cone  ConeLevel         `json:"cone"`
}

// A PropExplanation is one property's verdict with its grounds.
type PropExplanation struct {
	PropVerdict
	Statement string `json:"statement"`
	// Cases is the number of test cases that it passed, if it passed them all.
	Cases int `json:"cases"`

	Certificate *smt.Certificate `json:"certificate,omitempty"`
	// Lemmas names those that the certificate asserted.
	Lemmas []string `json:"lemmas,omitempty"`
	Hints  []Hint   `json:"hints,omitempty"`
	// Discovered are the lemmas that the extended tier found and proved.
	Discovered tactic.Discoveries `json:"discovered,omitzero"`

	// Stuck and Suggestions are for a property that has no answer yet.
	Stuck *StuckCase `json:"stuck,omitempty"`
	// Suggestions are proven properties that its proof was not offered.
	Suggestions []string `json:"suggested_hints,omitempty"`
}

// A ConeLevel is the level of a definition with all that it depends on: that of
// the weakest function among them. A counterexample counts as falsified.
type ConeLevel struct {
	Level     o1.Level `json:"level"`
	Weakest   Target   `json:"weakest"`
	Functions int      `json:"functions"`
}

// Explain shows the evidence on the selected definitions. It proves nothing.
func (k *Kernel) Explain(sel Selection) ([]Explanation, error) { return each(k, sel, explain) }

func explain(snap *store.Snapshot, t Target) (e Explanation, err error) {
	if e.Info, err = describe.Summary(snap, t); err != nil {
		return e, err
	}
	if e.Cone, err = coneLevel(snap, t); err != nil {
		return e, err
	}
	e.Props = []PropExplanation{}
	def, meta, err := target.Lookup(snap, t.Hash)
	f, ok := def.(*o1.Func)
	if err != nil || !ok {
		return e, err
	}
	ev, err := ReadEvidence(snap, t.Hash)
	if err != nil {
		return e, err
	}
	hints, err := hintsOf(snap, t)
	if err != nil {
		return e, err
	}
	printer := syntax.Printer{Env: snap, Name: t.Name, Naming: meta.Naming(t.Name)}
	for i, prop := range f.Props {
		p := explainProp(printer, meta, i, prop, ev.Prop(i))
		for _, h := range hints.Hints {
			if h.Prop == p.Name && slices.Contains(meta.Hints[i], h.Ref) {
				p.Hints = append(p.Hints, h)
			}
		}
		if extended := ev.Prop(i).Extended; extended != nil && p.Certificate == &extended.Certificate {
			if p.Discovered, err = tactic.Lemmas(snap, extended.Tree); err != nil {
				return e, err
			}
		}
		if p.Verdict == smt.Open || p.Verdict == smt.Unproven {
			if p.Suggestions, err = suggestHints(snap, o1.PropRef{Def: t.Hash, Prop: i}, f); err != nil {
				return e, err
			}
		}
		e.Props = append(e.Props, p)
	}
	return e, nil
}

func explainProp(printer syntax.Printer, meta *o1.Meta, i int, prop o1.Prop, ev *PropEvidence) PropExplanation {
	recorded := slices.Contains(meta.ProvenProps, i)
	p := PropExplanation{PropVerdict: ev.Verdict(meta, printer.Name, i), Statement: printer.Prop(i, prop)}
	p.Certificate, _ = ev.Proof(recorded)
	switch {
	case p.Verdict == smt.Falsified:
		return p
	case p.Certificate != nil:
		for _, ref := range p.Certificate.Lemmas {
			p.Lemmas = append(p.Lemmas, propLabel(printer.Env, ref))
		}
	case recorded && p.Verdict == smt.Open:
		p.Detail = "recorded as proven, with no certificate here"
	case ev.Attempt == nil && p.Verdict == smt.Open:
		p.Detail = "not attempted"
	}
	p.Cases = gen.Cases
	if ev.Attempt != nil && ev.Attempt.Stuck != nil && p.Certificate == nil {
		p.Stuck = stuckCase(printer, prop, ev.Attempt.Stuck)
	}
	return p
}

func coneLevel(snap *store.Snapshot, t Target) (ConeLevel, error) {
	ids, err := o1.Cone(snap, t.Hash)
	if err != nil {
		return ConeLevel{}, err
	}
	strength := func(l o1.Level) int {
		return slices.Index([]o1.Level{o1.Falsified, o1.Asserted, o1.Tested, o1.Proven}, l)
	}
	cone := ConeLevel{Level: o1.Asserted, Weakest: t}
	// From the definition down, so that it is the one named in a tie.
	for _, id := range slices.Backward(ids) {
		member := t
		if id != t.Hash {
			member = Target{Name: o1.Label(snap, id), Hash: id}
		}
		info, err := describe.Summary(snap, member)
		if err != nil {
			return ConeLevel{}, err
		}
		if info.Kind == "data" {
			continue
		}
		if len(info.Findings) > 0 {
			info.Level = o1.Falsified
		}
		if cone.Functions++; cone.Functions == 1 || strength(info.Level) < strength(cone.Level) {
			cone.Level, cone.Weakest = info.Level, member
		}
	}
	return cone, nil
}
