// Package explain shows the grounds of a definition's verdicts, as a store records them.
package explain

import (
	"slices"

	"github.com/oath/oath/gen"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/hint"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/smt/theorem"
)

// An Explanation is all that a store records of one definition, and of what it
// rests on. It is a reading of the record: `oath audit` is the check.
type Explanation struct {
	describe.Info
	Props []PropExplanation `json:"props"`
	Cone  ConeLevel         `json:"cone"`
}

// A PropExplanation is one property's verdict with its grounds.
type PropExplanation struct {
	evidence.PropVerdict
	Statement string `json:"statement"`
	// Selector names it on the command line: its index, if it shares its name.
	Selector string `json:"-"`
	// Cases is the number of test cases that it passed, if it passed them all.
	Cases int `json:"cases"`

	Certificate *smt.Certificate `json:"certificate,omitempty"`
	// Lemmas names those that the certificate asserted.
	Lemmas []string    `json:"lemmas,omitempty"`
	Hints  []hint.Hint `json:"hints,omitempty"`
	// Discovered are the lemmas that the extended tier found and proved.
	Discovered tactic.Discoveries `json:"discovered,omitzero"`

	// Stuck and Suggestions are for a property that has no answer yet.
	Stuck *StuckCase `json:"stuck,omitempty"`
	// Suggestions are proven properties that its proof was not offered.
	Suggestions []string `json:"suggested_hints,omitempty"`
}

// A ConeLevel is the assurance of a definition with all that it depends on: that of
// the weakest function among them.
type ConeLevel struct {
	Assurance evidence.Assurance `json:"assurance"`
	// Level is the weakest of their levels. A counterexample counts as falsified.
	Level     o1.Level      `json:"level"`
	Weakest   target.Target `json:"weakest"`
	Functions int           `json:"functions"`
}

// Definition explains t.
func Definition(snap *store.Snapshot, t target.Target) (e Explanation, err error) {
	e.Info, err = describe.Summary(snap, t)
	if err == nil {
		e.Cone, err = coneLevel(snap, t)
	}
	e.Props = []PropExplanation{}
	if err != nil || e.Kind == "data" {
		return e, err
	}
	verdicts, err := evidence.Verdicts(snap, t)
	if err != nil {
		return e, err
	}
	// These three were read for the verdicts.
	f, _ := o1.LookupFunc(snap, t.Hash)
	meta, _ := snap.Meta(t.Hash)
	ev, _ := evidence.Read(snap, t.Hash)
	hints, err := hint.Of(snap, t)
	if err != nil {
		return e, err
	}
	printer := syntax.Printer{Env: snap, Name: t.Name, Naming: meta.Naming(t.Name)}
	for i, prop := range f.Props {
		ref := o1.PropRef{Def: t.Hash, Prop: i}
		p := PropExplanation{PropVerdict: verdicts[i], Statement: printer.Prop(i, prop), Selector: target.PropName(printer.Naming, i)}
		p.addGrounds(printer, prop, ev.Prop(i), slices.Contains(meta.ProvenProps, i))
		for _, h := range hints.Hints {
			if h.Prop == p.Selector {
				p.Hints = append(p.Hints, h)
			}
		}
		switch {
		case p.Certificate != nil && p.Tier != evidence.SpecTier:
			p.Discovered, err = discovered(snap, ref, ev.Prop(i))
		case p.Verdict == smt.Open || p.Verdict == smt.Unproven:
			p.Suggestions, err = suggestHints(snap, ref, f, meta.Hints[i])
		}
		if err != nil {
			return e, err
		}
		e.Props = append(e.Props, p)
	}
	return e, nil
}

// addGrounds fills in the proof, or else where the search for one stopped.
func (p *PropExplanation) addGrounds(printer syntax.Printer, prop o1.Prop, ev *evidence.PropEvidence, recorded bool) {
	p.Certificate, _ = ev.Report(recorded)
	switch {
	case p.Verdict == smt.Falsified:
		return
	case p.Certificate != nil:
		for _, ref := range p.Certificate.Lemmas {
			p.Lemmas = append(p.Lemmas, target.PropLabel(printer.Env, ref))
		}
	case p.Standing:
		p.Detail = "recorded as proven, with no certificate here"
	case ev.Attempt == nil && p.Verdict == smt.Open && !ev.Rejected:
		p.Detail = "not attempted"
	}
	p.Cases = gen.Cases
	if ev.Attempt != nil && ev.Attempt.Stuck != nil && p.Certificate == nil {
		p.Stuck = stuckCase(printer, prop, ev.Attempt.Stuck)
	}
}

// discovered returns the lemmas that the extended proof of ref proves on its way.
func discovered(env o1.Env, ref o1.PropRef, ev *evidence.PropEvidence) (tactic.Discoveries, error) {
	ledger := theorem.NewLedger()
	if _, err := ledger.Key(env, ref); err != nil {
		return tactic.Discoveries{}, err
	}
	certificates, err := ev.Certificates(env, ledger, ref)
	if err != nil {
		return tactic.Discoveries{}, err
	}
	return tactic.Discovered(env, ledger, certificates[len(certificates)-1])
}

func coneLevel(snap *store.Snapshot, t target.Target) (ConeLevel, error) {
	ids, err := o1.Cone(snap, t.Hash)
	if err != nil {
		return ConeLevel{}, err
	}
	strength := func(l o1.Level) int {
		return slices.Index([]o1.Level{o1.Falsified, o1.Asserted, o1.Tested, o1.Proven}, l)
	}
	cone := ConeLevel{Assurance: evidence.Asserted, Level: o1.Asserted, Weakest: t}
	// From the definition down, so that it is the one named in a tie.
	for _, id := range slices.Backward(ids) {
		member := t
		if id != t.Hash {
			member = target.Target{Name: o1.Label(snap, id), Hash: id}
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
		cone.Functions++
		if cone.Functions == 1 || strength(info.Level) < strength(cone.Level) {
			cone.Level = info.Level
		}
		if cone.Functions == 1 || strength(o1.Level(info.Assurance)) < strength(o1.Level(cone.Assurance)) {
			cone.Assurance, cone.Weakest = info.Assurance, member
		}
	}
	return cone, nil
}
