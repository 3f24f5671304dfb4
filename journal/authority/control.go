package authority

import (
	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/rules"
	rule "github.com/oath/oath/internal/rules/authority"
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

	covering []rule.Prefix // from the longest down
}

// Control returns who may bind name, given the name's entries in journal order.
func (s *State) Control(name string, history []journal.Entry) Control {
	var owner rule.Ownership
	for i := 0; i < len(history) && !owner.Settled; i++ {
		if e := &history[i]; e.Publication() != nil {
			owner = own(owner, e, e.AuthorPubkey)
		} else if e.Binds() {
			owner = own(owner, e, "")
		}
	}
	return s.control(name, owner)
}

// own takes in the next entry that binds a name, and the key whose statement asked
// for it, if any.
func own(o rule.Ownership, e *journal.Entry, author string) rule.Ownership {
	return rules.Must(rule.Own(o, author, e.Status == journal.Accepted, e.Seq))
}

func (s *State) control(name string, owner rule.Ownership) Control {
	c := Control{Name: name, Owner: owner.Key}
	for _, pattern := range envelope.Covering(name) {
		if s.prefixes[pattern] != nil { // any other is unheld
			c.covering = append(c.covering, s.prefix(pattern))
		}
	}
	if governor := rules.Must(rule.Governor(c.covering)); governor.Holder != envelope.None {
		c.Prefix = new(shown(governor))
	}
	c.Retained = rules.Must(rule.IsRetained(c.covering, owner))
	return c
}

// Claims reports whether a publication of the name was made for its namespace:
// by the holder, or after any prefix over it was reserved. The earliest counts, or
// a holder who reserved a nested prefix would hand a revoked delegate its names back.
func (c Control) Claims(publication *journal.Entry) bool {
	return rules.Must(rule.Claims(c.covering, publication.AuthorPubkey, publication.Seq))
}

// Permit returns the reason why the given key may not bind the name, or nil. The
// key is empty for a caller who has proved none.
func (c Control) Permit(key string) error {
	p := unheld("")
	if c.Prefix != nil {
		p.Pattern, p.Holder, p.Delegates = string(c.Prefix.Pattern), c.Prefix.Holder, c.Prefix.Delegates
	}
	switch access := rules.Must(rule.JudgeBinding(p, c.Retained, c.Owner, key)); {
	case access == rule.Permitted:
		return nil
	case access == rule.Retained:
		return refuse(ruleExactOwnerPrevails, "key %.12s published %s before %s was reserved, and keeps it", c.Owner, c.Name, p.Pattern)
	case key == "":
		return refuse(ruleGovernsBinding, "%s is reserved by key %.12s, and this submission is not signed", p.Pattern, p.Holder)
	default:
		return refuse(ruleGovernsBinding, "%s is reserved by key %.12s, and key %.12s is not a delegate", p.Pattern, p.Holder, key)
	}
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
