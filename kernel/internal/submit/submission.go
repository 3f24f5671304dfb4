package submit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/theorem"
)

// A Submission is definitions that have been elaborated already, so that what the
// store's names mean has no bearing on them. Its JSON form is what a registry takes.
type Submission struct {
	// Library is what the submitter uses and did not write, and Own is the rest.
	// In each, a part stands after those that it uses.
	Library []Part `json:"library,omitempty"`
	Own     []Part `json:"own"`
	// Certificates are as in a [PutRequest].
	Certificates []*theorem.Certificate `json:"certificates,omitempty"`

	recall bool
}

// RecallStandard spares s the replay of the standard library's proofs. It is for a store
// that only shows a project, and is then thrown away; no caller from outside can ask for it.
func RecallStandard(s *Submission) { s.recall = true }

func (s *Submission) offer() proving.Offer {
	offer := proving.Offer{Certificates: s.Certificates}
	for _, p := range slices.Concat(s.Library, s.Own) {
		offer.AddWitnesses(p.ID, p.Witnesses)
	}
	return offer
}

// A Part is one definition of a [Submission].
type Part struct {
	*syntax.Definition
	// Hidden marks a part of the library whose name or constructors mean something
	// else to the submitter. It is stored with no name.
	Hidden bool
	// Statement is the publication of an own part, signed by the submitter's Principal.
	Statement *envelope.Signed
	// Witnesses are for its properties, and are kept if they meet the guards.
	Witnesses []bundle.Witness

	binders [][]string // by property, if it has no Source
}

type partJSON struct {
	Name   string `json:"name"`
	Object []byte `json:"object"` // O1
	o1.Naming
	Binders   [][]string       `json:"binder_names,omitempty"`
	Witnesses []bundle.Witness `json:"witnesses,omitempty"`
	Hidden    bool             `json:"hidden,omitempty"`
	Envelope  []byte           `json:"envelope_b64,omitempty"`
	Signature string           `json:"signature,omitempty"`
}

// MarshalJSON leaves out the source text.
func (p Part) MarshalJSON() ([]byte, error) {
	object, err := o1.Encode(p.Def)
	if err != nil {
		return nil, err
	}
	out := partJSON{Name: p.Name, Object: object, Naming: p.Naming, Binders: p.binders, Witnesses: p.Witnesses, Hidden: p.Hidden}
	for i := 0; p.Source != nil && i < len(p.Naming.Props); i++ {
		_, binders := p.Source.Prop(i)
		out.Binders = append(out.Binders, binders)
	}
	if p.Statement != nil {
		out.Envelope, out.Signature = p.Statement.Octets, p.Statement.Signature
	}
	return json.Marshal(out)
}

// UnmarshalJSON requires a canonical object, and names that source could have given it.
func (p *Part) UnmarshalJSON(raw []byte) error {
	var in partJSON
	if err := json.Unmarshal(raw, &in); err != nil {
		return err
	}
	def, err := o1.Decode(in.Object)
	if err == nil {
		err = errors.Join(bundle.Member{Def: def, Name: in.Name, Naming: in.Naming}.CheckNames(), checkBinders(def, in.Binders))
	}
	if err != nil {
		return fmt.Errorf("%.80q: %w", in.Name, err)
	}
	*p = Part{Definition: &syntax.Definition{Name: in.Name, Def: def, Naming: in.Naming}, Hidden: in.Hidden, Witnesses: in.Witnesses, binders: in.Binders}
	if in.Envelope != nil || in.Signature != "" {
		p.Statement = &envelope.Signed{Octets: in.Envelope, Signature: in.Signature}
	}
	p.ID, err = o1.Hash(def)
	return err
}

func checkBinders(def o1.Def, names [][]string) error {
	fit := func(p o1.Prop, names []string) bool {
		return len(p.Binders) == len(names) && !slices.ContainsFunc(names, func(name string) bool { return !syntax.IsSymbol(name) })
	}
	if f, isFunc := def.(*o1.Func); names != nil && (!isFunc || !slices.EqualFunc(f.Props, names, fit)) {
		return errors.New("the names of its binders do not fit it")
	}
	return nil
}
