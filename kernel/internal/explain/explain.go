// Package explain shows the grounds of a definition's verdicts, as a store records them.
package explain

import (
	"slices"

	"github.com/oath/oath/gen"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/hint"
	"github.com/oath/oath/kernel/internal/stdproof"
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

// Ends says in words whether the function is known to end on every input.
func (e Explanation) Ends() string {
	if e.Argued {
		return "total (by an argument in one of its proofs)"
	}
	return e.Info.Ends()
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

// An Explainer explains the definitions of one snapshot. It is not safe for
// concurrent use.
type Explainer struct {
	snap   *store.Snapshot
	ledger *theorem.Ledger // for its keys
	cones  map[o1.ID]ConeLevel
}

// New returns an Explainer of snap.
func New(snap *store.Snapshot) *Explainer {
	return &Explainer{snap: snap, ledger: theorem.NewLedger(), cones: map[o1.ID]ConeLevel{}}
}

// Explain is [Explainer.Grounds] with what takes a walk of t's dependencies or of
// the store: their count, and the hints that might help.
func (x *Explainer) Explain(t target.Target) (Explanation, error) {
	e, err := x.Grounds(t)
	if err != nil || e.Kind == "data" {
		return e, err
	}
	// These two were read for the grounds.
	f, _ := o1.LookupFunc(x.snap, t.Hash)
	meta, _ := x.snap.Meta(t.Hash)
	e.Cone.Functions, err = countFunctions(x.snap, t.Hash)
	for i := 0; i < len(e.Props) && err == nil; i++ {
		if p := &e.Props[i]; p.Verdict == smt.Open || p.Verdict == smt.Unproven {
			p.Suggestions, err = suggestHints(x.snap, o1.PropRef{Def: t.Hash, Prop: i}, f, meta.Hints[i])
		}
	}
	return e, err
}

// Grounds returns what the store records of t.
func (x *Explainer) Grounds(t target.Target) (e Explanation, err error) {
	snap := x.snap
	e.Info, err = describe.Summary(snap, t)
	if err == nil {
		e.Cone, err = x.Cone(t)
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
		if p.Certificate != nil && p.Tier != evidence.SpecTier {
			err = x.readProof(&e, &p, ref, ev.Prop(i))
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

// readProof notes the lemmas and the termination argument that an extended proof has.
func (x *Explainer) readProof(e *Explanation, p *PropExplanation, ref o1.PropRef, ev *evidence.PropEvidence) error {
	if _, err := x.ledger.Key(x.snap, ref); err != nil {
		return err
	}
	certificates, err := ev.Certificates(x.snap, x.ledger, ref)
	if err != nil {
		return err
	}
	c := certificates[len(certificates)-1]
	for _, lemma := range c.Needs() {
		stdproof.Library{}.Certificate(x.ledger, lemma) // which states it, if it is the library's
	}
	e.Argued = e.Argued || !e.Termination.Total() && smt.ArguesTermination(x.snap, x.ledger, c, ref.Def)
	p.Discovered, err = tactic.Discovered(x.snap, x.ledger, c)
	return err
}
