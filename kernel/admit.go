package kernel

import (
	"cmp"
	"context"
	"errors"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Submitter says who asks for a change, and against what.
type Submitter struct {
	// Author is a self-reported label. The default is "unattributed".
	Author string
	// Context is the hash of the [Slice] that the source was written against.
	Context string
}

func (s Submitter) author() string { return cmp.Or(s.Author, "unattributed") }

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

	// Diagnostic places a rejection in the source.
	Diagnostic *syntax.Error   `json:"diagnostic,omitempty"`
	Warnings   []*syntax.Error `json:"warnings,omitempty"`
}

// Bound reports whether the name now points at the definition.
func (r PutReport) Bound() bool { return r.Status == journal.Accepted || r.Status == journal.Falsified }

// report describes c, given its merged metadata, as if its name were bound.
func (c *candidate) report(meta *o1.Meta) PutReport {
	r := PutReport{Name: c.Name, Hash: c.ID, Kind: journal.Kind(c.Def.Kind()), Status: journal.Accepted, Warnings: c.warnings}
	if data, ok := c.Def.(*o1.Data); ok {
		r.Ctors = len(data.Ctors)
		return r
	}
	r.Guarantee, r.Termination, r.Confinement = GuaranteeText(meta.Guarantee), meta.Termination, capabilitiesText(meta)
	r.Props = c.tests
	if meta.Guarantee.Level == o1.Falsified {
		r.Status = journal.Falsified
	}
	return r
}

// prepareAdmission does, outside the lock, the slow work that admit needs.
func (d *draft) prepareAdmission(context.Context, *candidate) error { return nil }

// admit stores c, decides whether its name moves, and journals the outcome.
// Every path that binds a name goes through it.
func (k *Kernel) admit(tx *store.Tx, c *candidate, by Submitter) (PutReport, error) {
	meta, err := c.stage(tx)
	if err != nil {
		return PutReport{}, err
	}
	prev, err := tx.Resolve(c.Name)
	if err != nil && !errors.Is(err, o1.ErrNotFound) {
		return PutReport{}, err
	}
	r := c.report(meta)
	e := journal.Entry{
		Author: by.author(), Context: by.Context, Name: r.Name, Kind: r.Kind, Status: r.Status, Hash: r.Hash.String(),
		Guarantee: r.Guarantee, Termination: string(r.Termination), Transition: journal.Unchanged,
	}
	if !prev.IsZero() {
		e.Prev = prev.String()
	}
	if prev != c.ID {
		r.Prev, e.Transition = prev, journal.Applied
	}
	meta.Author, meta.SpecAuthor, meta.BodyAuthor = e.Author, e.Author, e.Author
	tx.SetMeta(c.ID, meta)
	tx.Bind(c.Name, c.ID)
	_, err = tx.Append(e)
	return r, err
}

// reject journals a form that was refused before it had a hash.
func (k *Kernel) reject(tx *store.Tx, refusal *syntax.Error, by Submitter) (PutReport, error) {
	r := PutReport{
		Name: cmp.Or(refusal.Name, "?"), Kind: journal.Kind(refusal.Kind), Status: journal.Rejected,
		Error: refusal.Message, Diagnostic: refusal,
	}
	_, err := tx.Append(journal.Entry{
		Author: by.author(), Context: by.Context, Name: r.Name, Kind: r.Kind, Status: r.Status, Error: r.Error,
	})
	return r, err
}
