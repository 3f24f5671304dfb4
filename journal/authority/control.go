package authority

import (
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
)

// A Control says who may bind one name (SPEC §8.7.3a, §8.7.4).
type Control struct {
	Name string `json:"name"`
	// Prefix is the longest held prefix that covers the name, if any does.
	Prefix *Prefix `json:"prefix,omitempty"`
	// Owner is the name's exact-name owner (SPEC §8.7.0), if it has one.
	Owner string `json:"owner,omitempty"`
	// Retained is set where the owner is not the holder and published the name
	// before it was reserved. A name bound later belongs to the namespace,
	// whoever signed for it (DEL-REVOCATION-RECOVERS).
	Retained bool `json:"retained,omitempty"`

	reservedAt int64 // seq of the first reservation over the name
}

// Control returns who may bind name, given the name's entries in journal order.
func (s *State) Control(name string, history []journal.Entry) Control {
	c := Control{Name: name}
	owning := owningEntry(history)
	if owning != nil {
		c.Owner = owning.AuthorPubkey
	}
	for _, pattern := range envelope.Covering(name) {
		p := s.Prefix(pattern)
		if !p.Held() {
			continue
		}
		if c.Prefix == nil {
			c.Prefix, c.reservedAt = &p, p.Since // RES-MOST-SPECIFIC
		}
		c.reservedAt = min(c.reservedAt, p.Since)
	}
	c.Retained = c.Prefix != nil && owning != nil && !c.Claims(owning)
	return c
}

// Claims reports whether a publication of the name was made for its namespace:
// by the holder, or after any prefix over it was reserved. The earliest counts, or
// a holder who reserved a nested prefix would hand a revoked delegate its names back.
func (c Control) Claims(publication *journal.Entry) bool {
	return c.Prefix != nil && (publication.AuthorPubkey == c.Prefix.Holder || publication.Seq >= c.reservedAt)
}

// Permit returns the reason why the given key may not bind the name, or nil. The
// key is empty for a caller who has proved none.
func (c Control) Permit(key string) error {
	switch p := c.Prefix; {
	case p == nil:
		return nil
	case c.Retained && key != c.Owner:
		return refuse(RuleExactOwnerPrevails, "key %.12s published %s before %s was reserved, and keeps it", c.Owner, c.Name, p.Pattern)
	case c.Retained, key == p.Holder, slices.Contains(p.Delegates, key):
		return nil
	case key == "":
		return refuse(RuleGovernsBinding, "%s is reserved by key %.12s, and this submission is not signed", p.Pattern, p.Holder)
	default:
		return refuse(RuleGovernsBinding, "%s is reserved by key %.12s, and key %.12s is not a delegate", p.Pattern, p.Holder, key)
	}
}

// owningEntry returns the entry that gave a name its exact-name owner. A name
// that was first bound with no signed statement never gets one.
func owningEntry(history []journal.Entry) *journal.Entry {
	first := slices.IndexFunc(history, func(e journal.Entry) bool { return e.Binds() })
	if first < 0 || history[first].Publication() == nil {
		return nil
	}
	return FirstSigned(history)
}

// FirstSigned returns the first accepted publication (SPEC §8.7.0) among one
// name's entries, or nil.
func FirstSigned(history []journal.Entry) *journal.Entry {
	for _, e := range history {
		if e.Status == journal.Accepted && e.Publication() != nil {
			return &e
		}
	}
	return nil
}
