package authority

import (
	"fmt"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/rules"
	rule "github.com/oath/oath/internal/rules/authority"
	"github.com/oath/oath/journal"
)

// The rules of SPEC §8.7 that depend on the state of the registry. A refusal is
// an [*envelope.Error] that names one of these, or one of envelope's own.
const (
	ruleSigned             envelope.Rule = "RES-SIGNED"
	ruleCurrent            envelope.Rule = "RES-AUTHORITY-CURRENT"
	ruleFirstCome          envelope.Rule = "RES-FIRST-COME"
	ruleGovernsBinding     envelope.Rule = "RES-GOVERNS-BINDING"
	ruleExactOwnerPrevails envelope.Rule = "RES-EXACT-OWNER-PREVAILS"
	ruleDelegation         envelope.Rule = "DEL-ACCEPTANCE"
	ruleNotAuthority       envelope.Rule = "DEL-PERMISSION-NOT-AUTHORITY"
)

func refuse(rule envelope.Rule, format string, args ...any) error {
	return &envelope.Error{Rule: rule, Detail: fmt.Sprintf(format, args...)}
}

// Accept judges a reservation or delegation that the given key, which the
// registry has authenticated, submits now. It returns the entry to journal, and
// leaves s as it was: only a journaled entry has any effect.
func (s *State) Accept(signed envelope.Signed, principal string) (*journal.Entry, error) {
	statement, err := envelope.Parse(signed.Octets)
	if err != nil {
		return nil, err
	}
	if err := envelope.Verify(statement.Signer(), signed.Octets, signed.Signature); err != nil {
		return nil, refuse(ruleSigned, "%v", err)
	}
	if statement.Signer() != principal {
		return nil, refuse(ruleSigned, "the statement is by key %.12s, which is not the caller's", statement.Signer())
	}
	e := &journal.Entry{Author: principal, Status: journal.Accepted}
	switch statement := statement.(type) {
	case *envelope.Reservation:
		e.Kind, e.Name, err = journal.KindReserve, string(statement.Namespace), s.checkReservation(statement, s.usedGrant(statement.Pubkey))
	case *envelope.Delegation:
		e.Kind, e.Name, err = journal.KindDelegate, string(statement.Namespace), s.checkDelegation(statement)
	default:
		err = refuse(envelope.RuleTag, "the statement is neither a reservation nor a delegation")
	}
	if err != nil {
		return nil, err
	}
	e.Attach(principal, signed)
	return e, nil
}

// checkReservation applies SPEC §8.7.3. Names already published under the prefix are
// no reason to refuse (RES-NO-CAPTURE): their owners keep them. delegateOf is a prefix
// under which the key acts as a delegate, or empty.
func (s *State) checkReservation(r *envelope.Reservation, delegateOf envelope.Pattern) error {
	p, held := s.prefix(r.Namespace), s.Overlapping(r.Namespace)
	var overlapping []rule.Prefix
	within := false
	for _, other := range held {
		overlapping = append(overlapping, s.prefix(other.Pattern))
		within = within || other.Pattern.Covers(string(r.Namespace))
	}
	switch rules.Must(rule.JudgeReservation(p, overlapping, within, delegateOf != "", reservationOf(r))) {
	case rule.Claimable:
		return nil
	case rule.Outdated:
		return refuse(ruleCurrent, "%s has changed since the statement was signed: key %.12s holds it, at revision %s", p.Pattern, p.Holder, p.Rev)
	case rule.Barred:
		return refuse(ruleNotAuthority, "key %.12s has published as a delegate of %s, and a delegate may not reserve; use another key", r.Pubkey, delegateOf)
	default:
		rival := held[slices.IndexFunc(held, func(p Prefix) bool { return p.Holder != r.Pubkey })]
		return refuse(ruleFirstCome, "cannot reserve %s: key %.12s holds %s", r.Namespace, rival.Holder, rival.Pattern)
	}
}

// usedGrant returns a prefix under which key acts as a delegate (SPEC §8.7.7), or "".
// Nobody agrees to a grant, so one that was never used does not count.
func (s *State) usedGrant(key string) envelope.Pattern {
	for _, pattern := range s.DelegatedTo(key) {
		if s.prefixes[pattern].grants[key].used {
			return pattern
		}
	}
	return ""
}

// DelegatedTo returns the prefixes of which key is now a delegate.
func (s *State) DelegatedTo(key string) []envelope.Pattern {
	return slices.DeleteFunc(s.patterns(), func(p envelope.Pattern) bool { return !slices.Contains(s.prefix(p).Delegates, key) })
}

// Observe takes in one name's entries, to learn which delegates have used their
// grants. [State.Accept] refuses a reservation by such a key, so it should first be
// shown the names under the prefixes that are [State.DelegatedTo] the caller.
func (s *State) Observe(name string, entries []journal.Entry) {
	if s.Control(name, entries).Retained {
		return // its owner needs no grant
	}
	for _, pattern := range envelope.Covering(name) {
		h := s.prefixes[pattern]
		for i := 0; h != nil && i < len(entries); i++ {
			e := &entries[i]
			if g := h.grants[e.AuthorPubkey]; g != nil && !g.used && g.seq < e.Seq && e.Publication() != nil {
				g.used = true
			}
		}
	}
}

func (s *State) checkDelegation(d *envelope.Delegation) error {
	switch p := s.prefix(d.Namespace); rules.Must(rule.JudgeDelegation(p, delegationOf(d))) {
	case rule.Effective:
		return nil
	case rule.Unreserved:
		return refuse(envelope.RuleGrantorIsHolder, "%s is not reserved; a delegation names exactly a reserved prefix", p.Pattern)
	case rule.NotHolder:
		return refuse(envelope.RuleGrantorIsHolder, "key %.12s holds %s, and only the holder may %s", p.Holder, p.Pattern, d.Op)
	case rule.Superseded:
		return refuse(ruleDelegation, "the statement was signed over revision %.40s of %s, which is now at %s", d.AuthorityRev, p.Pattern, p.Rev)
	case rule.GrantedAlready:
		return refuse(ruleDelegation, "key %.12s is already a delegate of %s", d.Subject, p.Pattern)
	default:
		return refuse(ruleDelegation, "key %.12s is not a delegate of %s, so there is nothing to revoke", d.Subject, p.Pattern)
	}
}
