// Package licensing gathers from the journal the terms asserted for a definition and
// for all that it depends on, and evaluates them with package license (SPEC §12).
//
// Terms belong to the hash that was signed for, so a new unsigned version has none, and
// a dependency whose name has moved on keeps its own. They are those last asserted by
// the key that first signed for that hash, or under a reservation by any key that may
// publish there. A signed put with no licence withdraws them, and an unsigned one
// changes nothing. A dependency has the terms of the first name that it had, so a copy
// under another name relicenses nothing.
package licensing

import (
	"cmp"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1"
)

// A Licensing is what a model derives from the terms asserted for a definition
// and for all that it depends on (SPEC §12).
type Licensing struct {
	Name string `json:"name"`
	license.Evaluation
	// Members are those of the evaluation, with where each came from. The
	// definition itself is first.
	Members []Member `json:"members"`
}

// A Member is one artifact's assertion and its provenance, which is no
// part of the evaluation's identity.
type Member struct {
	Name string `json:"name"`
	license.Member
	Position  int64  `json:"journal_position,omitempty"`
	Publisher string `json:"publisher,omitempty"` // the key that signed the assertion
	// Legacy is set if that key signed a format that had no licence line.
	Legacy bool `json:"legacy,omitempty"`
}

// Evaluate evaluates each selected definition under a model.
func Evaluate(snap *store.Snapshot, sel target.Selection, model *license.Model) ([]Licensing, error) {
	r := &reader{snap: snap, asserted: map[o1.ID]Member{}}
	named := map[string]bool{}
	for _, name := range sel.Names {
		named[name] = true
	}
	return target.Each(snap, sel, func(snap *store.Snapshot, t target.Target) (Licensing, error) {
		if !sel.All && !named[t.Name] {
			t.Name = "" // a hash selected it, and its label may be anyone's copy
		}
		members, err := r.closure(t)
		if err != nil {
			return Licensing{}, err
		}
		c := license.Composition{Policy: license.PolicyComposition, Subject: t.Hash.String()}
		for _, m := range members {
			c.Inputs = append(c.Inputs, m.Input)
		}
		ev, err := license.Evaluate(model, c)
		if err != nil {
			return Licensing{}, err
		}
		for i := range members {
			members[i].Member = ev.Members[i]
		}
		return Licensing{Name: cmp.Or(t.Name, o1.Label(snap, t.Hash)), Evaluation: *ev, Members: members}, nil
	})
}
