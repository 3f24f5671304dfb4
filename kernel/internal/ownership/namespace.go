package ownership

import (
	"context"
	"slices"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
	"github.com/oath/oath/journal/store"
)

// An Authority says who governs a prefix or a name (SPEC §8.7).
type Authority struct {
	// Prefix is the state of the pattern that was asked about, or of the one
	// that governs the name. For a name under no reservation it has no pattern.
	authority.Prefix
	// Overlapping lists the other held prefixes above and below a pattern.
	Overlapping []authority.Prefix `json:"overlapping,omitempty"`

	Name string `json:"name,omitempty"`
	// Owner is the key that first published the name.
	Owner string `json:"owner,omitempty"`
	// Retained is set if Owner keeps the name against the prefix's holder.
	Retained bool `json:"retained,omitempty"`
	// PolicyKey is the only key admitted to the name: the policy's owner_pubkey, or
	// else the one that first signed for it.
	PolicyKey string `json:"policy_key,omitempty"`
}

// Of returns who governs a pattern such as alice/*, or a name, which need
// not be bound.
func Of(s *store.Store, subject string) (*Authority, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(subject, "/*") {
		return prefixAuthority(snap, envelope.Pattern(subject))
	}
	rules, err := Load(s)
	if err != nil {
		return nil, err
	}
	history, err := snap.History(subject)
	if err != nil {
		return nil, err
	}
	control, err := rules.Control(snap, subject, history)
	if err != nil {
		return nil, err
	}
	a := &Authority{
		Prefix: authority.Replay(nil).Prefix(""),
		Name:   subject, Owner: control.Owner, Retained: control.Retained, PolicyKey: rules.soleKey(control, history),
	}
	if control.Prefix != nil {
		a.Prefix = *control.Prefix
	}
	return a, nil
}

func prefixAuthority(from store.Reader, pattern envelope.Pattern) (*Authority, error) {
	if err := pattern.Check(); err != nil {
		return nil, err
	}
	state, err := replayAuthority(from)
	if err != nil {
		return nil, err
	}
	a := &Authority{Prefix: state.Prefix(pattern)}
	for _, other := range state.Overlapping(pattern) {
		if other.Pattern != pattern {
			a.Overlapping = append(a.Overlapping, other)
		}
	}
	return a, nil
}

// A Declaration is an accepted reservation, grant or revocation.
type Declaration struct {
	// Prefix is the state that it left.
	authority.Prefix
	// Retained lists the names under a reserved prefix that stay with the keys
	// that published them first (RES-NO-CAPTURE).
	Retained []RetainedName `json:"retained,omitempty"`

	JournalPosition int64  `json:"journal_position"`
	JournalEntry    string `json:"journal_entry"`
}

// A RetainedName is a name that a reservation does not take.
type RetainedName struct {
	Name  string `json:"name"`
	Owner string `json:"owner"`
}

// Declare journals a signed reservation or delegation from the given key, which
// the caller has authenticated. A refusal is an [*envelope.Error], and is not
// journaled. The check and the append are one step, so that of several first
// reservations of a prefix exactly one is accepted (SPEC §8.7.6).
func Declare(ctx context.Context, s *store.Store, signed envelope.Signed, principal string) (*Declaration, error) {
	var d Declaration
	err := s.Update(ctx, func(tx *store.Tx) error {
		state, err := replayAuthority(tx)
		if err != nil {
			return err
		}
		if err := eachName(tx, state.DelegatedTo(principal), state.Observe); err != nil {
			return err
		}
		accepted, err := state.Accept(signed, principal)
		if err != nil {
			return err
		}
		e, err := tx.Append(*accepted)
		if err != nil {
			return err
		}
		state.Apply(&e)
		d = Declaration{Prefix: state.Prefix(envelope.Pattern(e.Name)), JournalPosition: e.Seq, JournalEntry: e.Digest()}
		if e.Kind == journal.KindReserve {
			d.Retained, err = retainedNames(tx, state, d.Pattern)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &d, nil
}

func retainedNames(from store.Reader, state *authority.State, pattern envelope.Pattern) (retained []RetainedName, err error) {
	err = eachName(from, []envelope.Pattern{pattern}, func(name string, history []journal.Entry) {
		if control := state.Control(name, history); control.Retained {
			retained = append(retained, RetainedName{Name: name, Owner: control.Owner})
		}
	})
	return retained, err
}

// eachName visits the bound names that one of patterns covers.
func eachName(from store.Reader, patterns []envelope.Pattern, visit func(name string, history []journal.Entry)) error {
	names, err := from.Names()
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(patterns, func(p envelope.Pattern) bool { return p.Covers(name) }) {
			continue
		}
		history, err := from.History(name)
		if err != nil {
			return err
		}
		visit(name, history)
	}
	return nil
}
