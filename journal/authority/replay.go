package authority

import (
	"cmp"
	"maps"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/rules"
	rule "github.com/oath/oath/internal/rules/authority"
	"github.com/oath/oath/journal"
)

// A Prefix is the state of one exact pattern.
type Prefix struct {
	Pattern   envelope.Pattern  `json:"namespace,omitempty"`
	Holder    string            `json:"authority"` // a key, or envelope.None
	Rev       envelope.Revision `json:"authority_rev"`
	Delegates []string          `json:"delegates,omitempty"`   // ascending
	Since     int64             `json:"reserved_at,omitempty"` // seq of its first reservation
}

// Held reports whether any key has reserved the prefix.
func (p Prefix) Held() bool { return p.Holder != envelope.None }

// shown returns p as callers see it. They share the list of delegates.
func shown(p rule.Prefix) Prefix {
	if len(p.Delegates) == 0 {
		p.Delegates = nil
	}
	return Prefix{envelope.Pattern(p.Pattern), p.Holder, envelope.Revision(p.Rev), p.Delegates, p.Since}
}

func reservationOf(r *envelope.Reservation) rule.Reservation {
	return rule.Reservation{Key: r.Pubkey, Authority: r.Authority, Rev: string(r.AuthorityRev)}
}

func delegationOf(d *envelope.Delegation) rule.Delegation {
	op := rule.Revoke
	if d.Op == envelope.Grant {
		op = rule.Grant
	}
	return rule.Delegation{Key: d.Pubkey, Op: op, Subject: d.Subject, Rev: string(d.AuthorityRev)}
}

// A State is the authority that a journal gives rise to. It is not safe for
// concurrent use.
//
// Signatures are the cost of a replay, and a question is about few prefixes. So
// entries are only sorted by prefix as they arrive, and count when it is asked for.
type State struct {
	prefixes map[envelope.Pattern]*history
}

type history struct {
	prefix rule.Prefix
	unread []*journal.Entry
	grants map[string]*grant // the latest to each key
}

type grant struct {
	seq  int64
	used bool // see [State.Observe]
}

// Replay returns the state after the given entries, which are in journal order.
// Entries that are not about authority may be left out.
func Replay(entries []journal.Entry) *State {
	s := &State{prefixes: map[envelope.Pattern]*history{}}
	for i := range entries {
		s.Apply(&entries[i])
	}
	return s
}

// Apply moves s past one more entry. Only the status "accepted" counts
// (RES-ACCEPTED-CLOSED), and no publication does (RES-NEVER-INFERRED).
func (s *State) Apply(e *journal.Entry) {
	if e.Status != journal.Accepted || !e.AboutAuthority() {
		return
	}
	octets, _ := envelope.FromBase64(e.EnvelopeB64)
	statement, _ := envelope.Parse(octets)
	var pattern envelope.Pattern
	switch statement := statement.(type) {
	case *envelope.Reservation:
		pattern = statement.Namespace
	case *envelope.Delegation:
		pattern = statement.Namespace
	default:
		return
	}
	if s.prefixes[pattern] == nil {
		s.prefixes[pattern] = &history{prefix: unheld(pattern), grants: map[string]*grant{}}
	}
	h := s.prefixes[pattern]
	h.unread = append(h.unread, e)
}

func unheld(pattern envelope.Pattern) rule.Prefix {
	p := rules.Must(rule.Unheld())
	p.Pattern = string(pattern)
	return p
}

// Prefix returns the state of exactly this pattern, held or not.
func (s *State) Prefix(pattern envelope.Pattern) Prefix {
	p := shown(s.prefix(pattern))
	p.Delegates = slices.Clone(p.Delegates)
	return p
}

func (s *State) prefix(pattern envelope.Pattern) rule.Prefix {
	h := s.prefixes[pattern]
	if h == nil {
		return unheld(pattern)
	}
	for _, e := range h.unread {
		h.count(e)
	}
	h.unread = nil
	return h.prefix
}

// count takes in an accepted entry, if its signature verifies.
func (h *history) count(e *journal.Entry) {
	switch statement, _ := e.Statement(); statement := statement.(type) {
	case *envelope.Reservation:
		h.prefix = rules.Must(rule.Reserve(h.prefix, reservationOf(statement), e.Seq))
	case *envelope.Delegation:
		before := len(h.prefix.Delegates)
		h.prefix = rules.Must(rule.Delegate(h.prefix, delegationOf(statement)))
		if len(h.prefix.Delegates) > before {
			h.grants[statement.Subject] = &grant{seq: e.Seq}
		}
	}
}

func (s *State) patterns() []envelope.Pattern { return slices.Sorted(maps.Keys(s.prefixes)) }

// Overlapping returns the held prefixes that are pattern, lie under it or lie
// above it, in ascending order.
func (s *State) Overlapping(pattern envelope.Pattern) []Prefix {
	var found []Prefix
	for other := range s.prefixes {
		if !pattern.Covers(string(other)) && !other.Covers(string(pattern)) {
			continue
		}
		if p := s.Prefix(other); p.Held() {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b Prefix) int { return cmp.Compare(a.Pattern, b.Pattern) })
	return found
}
