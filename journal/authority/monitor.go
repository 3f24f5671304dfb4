package authority

import (
	"errors"
	"strings"

	"github.com/oath/oath/envelope"
	rule "github.com/oath/oath/internal/rules/authority"
	"github.com/oath/oath/journal"
)

// A Monitor follows a journal, and finds the entries that its reservations do not
// justify: SPEC §8.7 binds whoever writes a journal, and one that ignores it still
// verifies. It keeps the authority statements, and one key for each name that a
// prefix could cover.
type Monitor struct {
	state  *State
	owners map[string]*rule.Ownership
}

// NewMonitor returns a monitor that stands before a journal's first line.
func NewMonitor() *Monitor { return &Monitor{state: Replay(nil), owners: map[string]*rule.Ownership{}} }

// Check moves m past the journal's next record, and adds to the record's warnings
// if the authority of that moment did not allow it.
func (m *Monitor) Check(r *journal.Record) {
	if r.Entry == nil {
		return
	}
	if breach, ok := errors.AsType[*envelope.Error](m.judge(r)); ok && len(r.Findings) == 0 {
		r.Warnings = append(r.Warnings, &journal.Finding{Line: r.Line, Rule: breach.Rule, Err: errors.New(breach.Detail)})
	}
	m.state.Apply(r.Entry)
}

func (m *Monitor) judge(r *journal.Record) error {
	if r.Entry.Binds() {
		return m.judgeBinding(r)
	}
	if r.Entry.Status == journal.Accepted {
		switch statement := r.Statement.(type) {
		case *envelope.Reservation:
			return m.state.checkReservation(statement, "")
		case *envelope.Delegation:
			return m.state.checkDelegation(statement)
		}
	}
	return nil
}

func (m *Monitor) judgeBinding(r *journal.Record) error {
	e := r.Entry
	if !strings.Contains(e.Name, "/") {
		return nil
	}
	// An entry signature will do, as some kernels make no statement for a local put.
	author, key := "", e.Pubkey
	if p, ok := r.Statement.(*envelope.Publication); ok && p.Name == e.Name && p.Artifact == e.Hash {
		author, key = p.Author, p.Author
	}
	owner := m.owners[e.Name]
	if owner == nil {
		owner = new(rule.Ownership)
		m.owners[strings.Clone(e.Name)] = owner
	}
	err := m.state.control(e.Name, *owner).Permit(key)
	*owner = own(*owner, e, strings.Clone(author))
	if e.ForeignImport() {
		return nil // it may have bound nothing
	}
	return err
}
