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
	var owner ownership
	for i := 0; i < len(history) && !owner.settled; i++ {
		if e := &history[i]; e.Publication() != nil {
			owner.add(e, e.AuthorPubkey)
		} else if e.Binds() {
			owner.add(e, "")
		}
	}
	return s.control(name, owner)
}

func (s *State) control(name string, owner ownership) Control {
	c := Control{Name: name, Owner: owner.key}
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
	c.Retained = c.Prefix != nil && owner.key != "" && !c.claims(owner.key, owner.seq)
	return c
}

// Claims reports whether a publication of the name was made for its namespace:
// by the holder, or after any prefix over it was reserved. The earliest counts, or
// a holder who reserved a nested prefix would hand a revoked delegate its names back.
func (c Control) Claims(publication *journal.Entry) bool {
	return c.claims(publication.AuthorPubkey, publication.Seq)
}

func (c Control) claims(key string, seq int64) bool {
	return c.Prefix != nil && (key == c.Prefix.Holder || seq >= c.reservedAt)
}

// Permit returns the reason why the given key may not bind the name, or nil. The
// key is empty for a caller who has proved none.
func (c Control) Permit(key string) error {
	switch p := c.Prefix; {
	case p == nil:
		return nil
	case c.Retained && key != c.Owner:
		return refuse(ruleExactOwnerPrevails, "key %.12s published %s before %s was reserved, and keeps it", c.Owner, c.Name, p.Pattern)
	case c.Retained, key == p.Holder, slices.Contains(p.Delegates, key):
		return nil
	case key == "":
		return refuse(ruleGovernsBinding, "%s is reserved by key %.12s, and this submission is not signed", p.Pattern, p.Holder)
	default:
		return refuse(ruleGovernsBinding, "%s is reserved by key %.12s, and key %.12s is not a delegate", p.Pattern, p.Holder, key)
	}
}

// An ownership is what a name's entries so far say of its exact-name owner.
type ownership struct {
	key     string // empty while there is none
	seq     int64  // of the owner's first publication
	bound   bool
	settled bool
}

// add takes in the next entry that binds the name, and the key whose statement
// asked for it, if any. A name that was first bound with none never gets an owner.
func (o *ownership) add(e *journal.Entry, author string) {
	switch {
	case o.settled:
	case author == "":
		o.settled = !o.bound
	case e.Status == journal.Accepted:
		o.key, o.seq, o.settled = author, e.Seq, true
	}
	o.bound = true
}

// FirstSigned returns the first of one name's entries that bound it under a
// signed statement, or nil.
func FirstSigned(history []journal.Entry) *journal.Entry {
	for _, e := range history {
		if e.Publication() != nil {
			return &e
		}
	}
	return nil
}
