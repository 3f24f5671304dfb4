package authority

import (
	"cmp"
	"maps"
	"slices"

	"github.com/oath/oath/envelope"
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

// A State is the authority that a journal gives rise to. It is not safe for
// concurrent use.
//
// Signatures are the cost of a replay, and a question is about few prefixes. So
// entries are only sorted by prefix as they arrive, and count when it is asked for.
type State struct {
	prefixes map[envelope.Pattern]*history
}

type history struct {
	Prefix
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
		s.prefixes[pattern] = &history{Prefix: unheld(pattern), grants: map[string]*grant{}}
	}
	h := s.prefixes[pattern]
	h.unread = append(h.unread, e)
}

func unheld(pattern envelope.Pattern) Prefix {
	return Prefix{Pattern: pattern, Holder: envelope.None, Rev: "0"}
}

// Prefix returns the state of exactly this pattern, held or not.
func (s *State) Prefix(pattern envelope.Pattern) Prefix {
	h := s.prefixes[pattern]
	if h == nil {
		return unheld(pattern)
	}
	for _, e := range h.unread {
		switch statement, _ := e.Statement(); statement := statement.(type) {
		case *envelope.Reservation:
			h.reserve(statement, e.Seq)
		case *envelope.Delegation:
			h.delegate(statement, e.Seq)
		}
	}
	h.unread = nil
	p := h.Prefix
	p.Delegates = slices.Clone(p.Delegates)
	return p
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

// reserve counts an accepted reservation. The highest revision holds the prefix
// (RES-DERIVED), and of two that tie, the earlier (RES-FIRST-DEFINED).
func (p *Prefix) reserve(r *envelope.Reservation, seq int64) {
	next := r.AuthorityRev.Next() // RES-REV-SUCCESSOR
	if next.Compare(p.Rev) <= 0 {
		return
	}
	if !p.Held() {
		p.Since = seq
	}
	if p.Holder != r.Pubkey {
		p.Delegates = nil // grants do not outlive their grantor's authority
	}
	p.Holder, p.Rev = r.Pubkey, next
}

// delegate counts an accepted grant or withdrawal, if the holder at that point
// signed it (DEL-GRANTOR-IS-HOLDER). A grant must also cite the revision of that
// point. A withdrawal need not, since to ignore one would leave a key its access.
func (p *history) delegate(d *envelope.Delegation, seq int64) {
	if d.Pubkey != p.Holder {
		return
	}
	i, present := slices.BinarySearch(p.Delegates, d.Subject)
	switch {
	case d.Op == envelope.Revoke && present:
		p.Delegates = slices.Delete(p.Delegates, i, i+1)
	case d.Op == envelope.Grant && !present && d.AuthorityRev == p.Rev:
		p.Delegates = slices.Insert(p.Delegates, i, d.Subject)
		p.grants[d.Subject] = &grant{seq: seq}
	}
}
