// Package evidence keeps what this kernel learns of a function beyond what the
// specification records, and sums it up as a verdict on each property.
package evidence

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// evidenceFormat is the version of evidence/<hash>.json that this kernel writes.
// It also reads format 1, in which a proof's report was its certificate.
const evidenceFormat = 2

// Evidence is what this kernel has learnt about a function beyond what the
// specification records. It is kept apart from meta/, which any kernel reads.
type Evidence struct {
	Format int `json:"format"`
	// Props is keyed by property index.
	Props map[int]*PropEvidence `json:"props,omitempty"`
	// Witnesses is keyed by property index too.
	Witnesses map[int][]Witness `json:"witnesses,omitempty"`
	// Termination is a certificate that the function ends on every input, which SPEC §6.1
	// may not see. Like any other, it is a claim until it is replayed.
	Termination *theorem.Certificate `json:"termination,omitempty"`
}

// PropEvidence is the evidence on one property.
type PropEvidence struct {
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	// Certificate is the report of a proof by SPEC §7. It counts while the property
	// is among the function's proven_props.
	Certificate *smt.Certificate `json:"certificate,omitempty"`
	Extended    *ExtendedProof   `json:"extended,omitempty"`
	// Proof is what a replay checks, for whichever of those is set.
	Proof *theorem.Certificate `json:"proof,omitempty"`
	// Rejected says that its last replay failed.
	Rejected bool `json:"rejected,omitempty"`
	// Vacuous says that the property is proven because its guard can never hold.
	Vacuous bool `json:"vacuous,omitempty"`

	// Attempt is how the last search ended, if it left none of the above.
	Attempt *Attempt `json:"attempt,omitempty"`
	// Searched identifies the last long search, which is not worth repeating.
	Searched string `json:"searched,omitempty"`
}

// SetProof replaces the proof on record.
func (p *PropEvidence) SetProof(report *smt.Certificate, tier Tier, proof *theorem.Certificate) {
	p.Certificate, p.Extended, p.Proof, p.Rejected = report, nil, proof, false
	if tier != SpecTier {
		p.Certificate, p.Extended = nil, &ExtendedProof{Certificate: *report, Guided: tier == GuidedTier}
	}
}

// An ExtendedProof is the report of a proof that needs more than SPEC §7. It never
// enters proven_props.
type ExtendedProof struct {
	smt.Certificate
	// Guided says that it needs a proof file as well as the extended tier.
	Guided bool `json:"guided,omitempty"`
	// Tree is the argument, in format 1.
	Tree json.RawMessage `json:"tree,omitempty"`
}

// An Attempt is the outcome of a search that neither proved a property nor
// found a new counterexample.
type Attempt struct {
	Verdict smt.Verdict `json:"verdict"`
	Detail  string      `json:"detail,omitempty"`
	Stuck   *smt.Case   `json:"stuck,omitempty"`
}

// A Finding is a [Counterexample] under the name of its property.
type Finding struct {
	Prop string `json:"prop"`
	Counterexample
	// Written is the counterexample as source, once [Evidence.Written] has set it.
	Written string `json:"source,omitempty"`

	index int // of the property
}

// String reads like "REFUTED: prop small, counterexample: 1000".
func (f Finding) String() string {
	return fmt.Sprintf("%s: prop %s, counterexample: %s", strings.ToUpper(f.Verdict.String()), f.Prop, cmp.Or(f.Written, f.Text))
}

// Findings returns the counterexamples, in the order of their properties.
func (ev *Evidence) Findings(naming o1.Naming) (found []Finding) {
	for _, i := range slices.Sorted(maps.Keys(ev.Props)) {
		if p := ev.Props[i]; p != nil && p.Counterexample != nil {
			found = append(found, Finding{Prop: naming.PropName(i), Counterexample: *p.Counterexample, index: i})
		}
	}
	return found
}

// Written is [Evidence.Findings] on the function id, for people to read.
func (ev *Evidence) Written(snap *store.Snapshot, id o1.ID, naming o1.Naming) []Finding {
	found, binders := ev.Findings(naming), binder.NewIndex(snap)
	for i, f := range found {
		ref := o1.PropRef{Def: id, Prop: f.index}
		found[i].Written = f.Source(snap, ref, binders.Of(ref))
	}
	return found
}

// Read returns the evidence on id, which is empty if there is none.
// The caller may change it. A file that does not parse is a [*store.DamageError].
func Read(from store.Reader, id o1.ID) (*Evidence, error) {
	raw, err := from.Evidence(id)
	if err != nil {
		return nil, err
	}
	if raw == nil {
		return &Evidence{Format: evidenceFormat}, nil
	}
	ev, err := parseEvidence(raw)
	if err != nil {
		return nil, &store.DamageError{Path: fmt.Sprintf("evidence/%s.json", id), Err: err}
	}
	return ev, nil
}

func parseEvidence(raw []byte) (*Evidence, error) {
	src, err := text.Decode(raw)
	if err != nil {
		return nil, err
	}
	ev := new(Evidence)
	if err := json.Unmarshal([]byte(src), ev); err != nil {
		return nil, err
	}
	if ev.Format < 1 || ev.Format > evidenceFormat {
		return nil, fmt.Errorf("it has format %d, and this kernel reads up to %d", ev.Format, evidenceFormat)
	}
	return ev, nil
}

// Prop returns the evidence on property i, adding an empty entry if need be.
func (ev *Evidence) Prop(i int) *PropEvidence {
	if ev.Props == nil {
		ev.Props = map[int]*PropEvidence{}
	}
	if ev.Props[i] == nil {
		ev.Props[i] = &PropEvidence{}
	}
	return ev.Props[i]
}

// Change applies change to the evidence on id as it stands inside the
// lock, so that two writers both keep their results.
func Change(tx *store.Tx, id o1.ID, change func(*Evidence)) error {
	ev, err := Read(tx, id)
	if err != nil {
		return err
	}
	change(ev)
	return Write(tx, id, ev)
}

// Write replaces the evidence on id.
func Write(tx *store.Tx, id o1.ID, ev *Evidence) error {
	ev.Format = evidenceFormat
	raw, err := json.MarshalIndent(ev, "", "  ")
	if err == nil {
		tx.SetEvidence(id, raw)
	}
	return err
}

// Check says why the evidence on id cannot be about that definition.
func Check(from store.Reader, id o1.ID) error {
	ev, err := Read(from, id)
	if err != nil {
		return err
	}
	f, err := o1.LookupFunc(from, id)
	if err != nil {
		return err
	}
	for _, i := range slices.Sorted(maps.Keys(ev.Props)) {
		if i < 0 || i >= len(f.Props) {
			return fmt.Errorf("it speaks of property %d, and there are %d", i, len(f.Props))
		}
		if p := ev.Props[i]; p != nil && p.Counterexample != nil {
			if got, want := len(p.Counterexample.Inputs), len(f.Props[i].Binders); got != 0 && got != want {
				return fmt.Errorf("its counterexample to property %d has %d inputs for %d binders", i, got, want)
			}
		}
	}
	return nil
}
