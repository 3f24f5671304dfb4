package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An attempt is one candidate's bid for its name, inside the store's lock.
type attempt struct {
	*candidate
	standing // of the name, before the attempt
	tx       *store.Tx
	by       Submitter
	meta     *o1.Meta         // as it will be if the name is bound
	signed   *envelope.Signed // the author's statement, once it has been checked
	license  string           // what that asserts
	entitled bool             // the submitter may have the name, if the definition will do
}

// A check is one condition on binding a name. It returns a [*refusal] if the
// condition fails; any other error abandons the whole update.
type check func(*attempt) error

// A refusal is why a name does not move.
type refusal struct {
	status journal.Status // rejected, blocked or pending
	reason string
}

func (r *refusal) Error() string { return r.reason }

func blocked(format string, args ...any) error {
	return &refusal{journal.Blocked, fmt.Sprintf(format, args...)}
}

// admit stores c, decides whether its name moves, and journals the outcome.
// Every path that binds a name goes through it, after prepareAdmission, and may
// add checks of its own, which come first.
//
// It compares and updates under one lock, so that of several statements signed
// over the same parent exactly one is applied (SPEC §8.6.5).
func (k *Kernel) admit(tx *store.Tx, c *candidate, by Submitter, own ...check) (PutReport, error) {
	a, err := newAttempt(tx, c, by)
	if err != nil {
		return PutReport{}, err
	}
	checks := slices.Concat(own, []check{
		(*attempt).checkStatement, (*attempt).checkAuthority, (*attempt).checkPolicy, (*attempt).checkProof,
	})
	for _, check := range checks {
		err := check(a)
		if why, ok := errors.AsType[*refusal](err); ok {
			return a.withhold(why)
		} else if err != nil {
			return PutReport{}, err
		}
	}
	return a.bind()
}

func newAttempt(tx *store.Tx, c *candidate, by Submitter) (a *attempt, err error) {
	if c.rules == nil {
		return nil, fmt.Errorf("%s was not prepared for admission", c.Name)
	}
	if err := by.validate(); err != nil {
		return nil, err
	}
	a = &attempt{candidate: c, tx: tx, by: by}
	if a.standing, err = standingOf(tx, c.Name); err != nil {
		return nil, err
	}
	if a.meta, err = c.stage(tx); err != nil {
		return nil, err
	}
	recordScore(a.meta, c.ID, c.mutants)
	return a, a.traceLineage()
}

// checkStatement makes the store's checks on the author's envelope (SPEC §8.6.4),
// having first written it if the kernel holds the key.
func (a *attempt) checkStatement() error {
	signed, err := a.statement()
	if err == nil && signed != nil {
		var p *envelope.Publication
		if p, err = envelope.Accept(*signed, a.by.pubkey(), a.Name, a.ID.String(), a.head()); err == nil {
			a.license = p.License
		}
	}
	if breach, ok := errors.AsType[*envelope.Error](err); ok {
		return &refusal{journal.Rejected, "envelope: " + breach.Error()}
	}
	a.signed = signed
	return err
}

func (a *attempt) statement() (*envelope.Signed, error) {
	if a.by.Key == nil {
		return a.by.Statement, nil
	}
	signed, err := envelope.Seal(a.by.Key, publication(a.Definition, a.head(), a.by.pubkey(), a.by.License))
	return &signed, err
}

// publication returns the statement that moves def's name on from head.
func publication(def *syntax.Definition, head envelope.Head, author, license string) *envelope.Publication {
	return &envelope.Publication{
		Name: def.Name, Artifact: def.ID.String(), Parent: head.Parent, ParentRev: head.ParentRev,
		Author: author, License: cmp.Or(license, envelope.None),
	}
}

// bind moves the name.
func (a *attempt) bind() (PutReport, error) {
	r := a.report(a.meta)
	if a.bound != a.ID {
		r.Prev = a.bound
	}
	e := a.entry(r)
	if !a.bound.IsZero() {
		e.Prev = a.bound.String()
	}
	e.Transition = journal.Applied // the worker's kind counts only with this member present
	e.Transition = journal.Fold(a.history).Transition(&e)
	if a.signed != nil {
		head := a.head()
		e.Attach(a.by.pubkey(), *a.signed)
		e.Prev, e.ParentRev = strings.TrimPrefix(head.Parent, envelope.None), string(head.ParentRev)
		r.Warnings = slices.Concat(r.Warnings, a.droppedTerms())
	}
	a.tx.SetMeta(a.ID, a.meta)
	a.tx.Bind(a.Name, a.ID)
	return a.by.journalReport(a.tx, r, e)
}

// withhold leaves the object stored and the name where it was.
func (a *attempt) withhold(why *refusal) (PutReport, error) {
	r := a.report(a.meta)
	r.Status, r.Error = why.status, why.reason
	e := a.entry(r)
	if r.Status == journal.Rejected {
		e.Transition = journal.None
	}
	if err := a.shelve(); err != nil {
		return PutReport{}, err
	}
	r, err := a.by.journalReport(a.tx, r, e)
	if err == nil && r.Status == journal.Pending {
		err = enqueue(a.tx, a.newJob(r.JournalPosition))
	}
	return r, err
}

// shelve writes the metadata of an object that gets no name. It is merged as by
// any put (SPEC §8.1), but for the lineage, which only a binding writes.
//
// A submitter with no right to the name changes only verdicts, or anyone could
// swap the constructors of a reserved type just by being refused it.
func (a *attempt) shelve() error {
	stored, err := a.tx.Meta(a.ID)
	if errors.Is(err, o1.ErrNotFound) {
		stored = &o1.Meta{}
	} else if err != nil {
		return err
	}
	meta := a.meta.Clone()
	meta.SpecAuthor, meta.BodyAuthor = stored.SpecAuthor, stored.BodyAuthor
	if stored.Name != "" && !a.entitled {
		meta.Rename(stored.Name, stored.Naming(stored.Name))
		meta.Aliases, meta.Author = stored.Aliases, stored.Author
		recordTests(meta, a.tests)
	}
	a.tx.SetMeta(a.ID, meta)
	return nil
}

func (a *attempt) entry(r PutReport) journal.Entry {
	e := journal.Entry{
		Name: r.Name, Kind: r.Kind, Status: r.Status, Hash: r.Hash.String(), Error: r.Error,
		Guarantee: r.Guarantee, Termination: string(r.Termination),
	}
	if a.proved {
		e.Kind = journal.KindPut
	}
	return e
}

// reject journals a form that was refused before it had a hash.
func (k *Kernel) reject(tx *store.Tx, refused *syntax.Error, by Submitter) (PutReport, error) {
	r := PutReport{
		Name: cmp.Or(refused.Name, "?"), Kind: journal.Kind(refused.Kind), Status: journal.Rejected,
		Error: refused.Message, Diagnostic: refused,
	}
	return by.journalReport(tx, r, journal.Entry{Name: r.Name, Kind: r.Kind, Status: r.Status, Error: r.Error})
}

// journalReport records e, and returns r with the entry's place and digest.
func (s Submitter) journalReport(tx *store.Tx, r PutReport, e journal.Entry) (PutReport, error) {
	e, err := s.record(tx, e)
	r.JournalPosition, r.JournalEntry = e.Seq, e.Digest()
	return r, err
}
