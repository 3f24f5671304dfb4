package kernel

import (
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A PutReport is what came of one top-level form (SPEC §8.3).
type PutReport struct {
	Name        string         `json:"name"`
	Hash        o1.ID          `json:"hash,omitzero"`
	Kind        journal.Kind   `json:"kind"`
	Status      journal.Status `json:"status"`
	Guarantee   string         `json:"guarantee,omitempty"`
	Termination o1.Termination `json:"termination,omitempty"`
	Confinement string         `json:"confinement,omitempty"`
	Prev        o1.ID          `json:"prev,omitzero"` // only if the binding changed
	Ctors       int            `json:"ctors,omitempty"`
	Error       string         `json:"error,omitempty"`
	Props       []PropReport   `json:"props,omitempty"`

	// The entry that records the attempt: its seq, and its digest (SPEC §8.2.2).
	JournalPosition int64  `json:"journal_position,omitempty"`
	JournalEntry    string `json:"journal_entry,omitempty"`

	// Diagnostic places a rejection in the source.
	Diagnostic *syntax.Error   `json:"diagnostic,omitempty"`
	Warnings   []*syntax.Error `json:"warnings,omitempty"`

	binders [][]string // by property
	ctors   []string
}

// Bound reports whether the name now points at the definition.
func (r PutReport) Bound() bool { return r.Status == journal.Accepted || r.Status == journal.Falsified }

// report describes c, given its merged metadata, as if its name were bound.
func (c *candidate) report(meta *o1.Meta) PutReport {
	r := PutReport{Name: c.Name, Hash: c.ID, Kind: journal.Kind(c.Def.Kind()), Status: journal.Accepted, Warnings: c.warnings}
	if data, ok := c.Def.(*o1.Data); ok {
		r.Ctors, r.ctors = len(data.Ctors), c.Naming.Ctors
		return r
	}
	r.Guarantee, r.Termination, r.Confinement = meta.Guarantee.String(), meta.Termination, capabilitiesText(meta)
	r.Props, r.binders = c.tests, c.binders()
	if meta.Guarantee.Level == o1.Falsified {
		r.Status = journal.Falsified
	}
	return r
}
