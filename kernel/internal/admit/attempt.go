package admit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/mutation"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/o1"
)

// An Attempt is one request's try for its name, inside the store's lock.
type Attempt struct {
	*Request
	history.Standing // of the name, before the attempt
	Tx               *Tx
	By               submitter.Identity
	// Meta is the object's metadata as it will be if the name is bound.
	Meta *o1.Meta
	// Signed is the author's statement, once it has been checked.
	Signed *envelope.Signed

	license    string      // what that asserts
	written    *o1.Meta    // as much of Meta as the submitter may write
	reordering *reordering // if constructors change places
}

// Foreign is that of the attempt's batch.
func (a *Attempt) Foreign() bool { return a.Tx.batch.Foreign }

// A Check is one condition on binding a name. It returns the result of [Blocked]
// or [Pending] if the condition fails; any other error abandons the whole update.
type Check func(*Attempt) error

// A refusal is why a name does not move.
type refusal struct {
	status  journal.Status // rejected, blocked or pending
	reason  string
	enqueue func(position int64) error
}

func (r *refusal) Error() string { return r.reason }

// Blocked refuses the name.
func Blocked(format string, args ...any) error {
	return &refusal{status: journal.Blocked, reason: fmt.Sprintf(format, args...)}
}

// Pending leaves the name to be decided later. enqueue is called in the same update,
// with the position of the entry that says so.
func Pending(reason string, enqueue func(position int64) error) error {
	return &refusal{status: journal.Pending, reason: reason, enqueue: enqueue}
}

// Admit stores r's object, decides whether its name moves, and journals the outcome.
// The caller's own checks come first.
//
// It compares and updates under one lock, so that of several statements signed
// over the same parent exactly one is applied (SPEC §8.6.5).
func (tx *Tx) Admit(r *Request, own ...Check) (examine.Report, error) {
	a, err := tx.begin(r)
	if err != nil {
		return examine.Report{}, err
	}
	checks := append(slices.Clip(own), (*Attempt).checkStatement, (*Attempt).checkOwner,
		(*Attempt).checkOrder, (*Attempt).checkNotStale, (*Attempt).checkCapture, (*Attempt).checkPolicy)
	if r.gate != nil {
		checks = append(checks, r.gate)
	}
	for _, check := range checks {
		err := check(a)
		if why, ok := errors.AsType[*refusal](err); ok {
			return a.withhold(why)
		} else if err != nil {
			return examine.Report{}, err
		}
	}
	return a.bind()
}

func (tx *Tx) begin(r *Request) (*Attempt, error) {
	standing, err := history.Of(tx, r.Name)
	if err != nil {
		return nil, err
	}
	if _, err := tx.PutObject(r.Def); err != nil {
		return nil, err
	}
	meta, err := r.Merge(tx)
	if err != nil {
		return nil, err
	}
	mutation.RecordScore(meta, r.ID, r.mutants)
	a := &Attempt{Request: r, Standing: standing, Tx: tx, By: tx.batch.By, Meta: meta}
	if err := a.traceLineage(); err != nil {
		return nil, err
	}
	a.written, err = a.writable()
	return a, err
}

// bind moves the name.
func (a *Attempt) bind() (examine.Report, error) {
	r := a.Report(a.Meta)
	if a.Bound != a.ID {
		r.Prev = a.Bound
	}
	e := a.entry(r)
	if !a.Bound.IsZero() {
		e.Prev = a.Bound.String()
	}
	e.Transition = journal.Applied // the worker's kind counts only with this member present
	e.Transition = journal.Fold(a.Entries).Transition(&e)
	if a.Signed != nil {
		head := a.Head()
		e.Attach(a.By.Pubkey, *a.Signed)
		e.Prev, e.ParentRev = strings.TrimPrefix(head.Parent, envelope.None), string(head.ParentRev)
		r.Warnings = slices.Concat(r.Warnings, a.droppedTerms())
	}
	if err := a.recordCallees(); err != nil {
		return r, err
	}
	a.Tx.holders.noteBinding(a)
	a.Tx.SetMeta(a.ID, a.written)
	a.Tx.Bind(a.Name, a.ID)
	if a.written.Name == a.Name {
		a.Tx.binders[a.ID] = a.Binders
	}
	r, err := a.Tx.record(r, e)
	a.Tx.order.noteBinding(a, r.JournalPosition)
	return r, err
}

// recordCallees keeps the better termination verdicts that the attempt's own rests on.
func (a *Attempt) recordCallees() error {
	if a.Tx.batch.Foreign {
		return nil
	}
	for id, verdict := range a.TotalCallees {
		if err := a.Tx.ChangeMeta(id, func(m *o1.Meta) { m.Termination = verdict }); err != nil {
			return err
		}
	}
	return nil
}

// withhold leaves the name where it was. A new object is stored, and one that the
// store has keeps its metadata as it is.
func (a *Attempt) withhold(why *refusal) (examine.Report, error) {
	r := a.Report(a.Meta)
	r.Status, r.Error = why.status, why.reason
	e := a.entry(r)
	if r.Status == journal.Rejected {
		e.Transition = journal.None
	}
	if _, err := a.Tx.Meta(a.ID); errors.Is(err, o1.ErrNotFound) {
		a.Meta.SpecAuthor, a.Meta.BodyAuthor = "", "" // only a binding writes the lineage
		a.Tx.SetMeta(a.ID, a.Meta)
	}
	r, err := a.Tx.record(r, e)
	if err == nil && why.enqueue != nil {
		err = why.enqueue(r.JournalPosition)
	}
	return r, err
}

func (a *Attempt) entry(r examine.Report) journal.Entry {
	return journal.Entry{
		Name: r.Name, Kind: cmp.Or(a.EntryKind, r.Kind), Status: r.Status, Hash: r.Hash.String(), Error: r.Error,
		Guarantee: r.Guarantee, Termination: string(r.Termination),
	}
}

// record journals e, and returns r with the entry's place and digest.
func (tx *Tx) record(r examine.Report, e journal.Entry) (examine.Report, error) {
	e, err := tx.batch.By.Record(tx.Tx, e)
	r.JournalPosition, r.JournalEntry = e.Seq, e.Digest()
	tx.first = cmp.Or(tx.first, e.Seq)
	return r, err
}
