// Package ownership decides who may bind a name: the holder of a reserved prefix and
// its delegates (SPEC §8.7), the key that signed for it first, or the one that the
// policy names. It also journals reservations and delegations.
package ownership

import (
	"fmt"
	"path/filepath"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/policy"
)

// PolicyFile is where a store has its policy.
const PolicyFile = "policy.json"

// Rules decide who may bind what. One value serves a whole submission, so a long
// file reads the policy and replays authority once.
type Rules struct {
	Policy policy.Policy

	authority *authority.State
	replayed  store.Reader // the view of the store that authority is of
}

// Load reads the policy of a store. One in memory has none.
func Load(s *store.Store) (*Rules, error) {
	if s.Dir() == "" {
		return &Rules{}, nil
	}
	p, err := policy.Load(filepath.Join(s.Dir(), PolicyFile))
	return &Rules{Policy: p}, err
}

// Refusal says why a key may not bind name, or is "" if it may. The key is empty
// for a caller who has proved none. Reservations need no configuration (SPEC
// §8.7.3a), and a policy can only narrow what they allow.
func (r *Rules) Refusal(from store.Reader, name, key string) (string, error) {
	history, err := from.History(name)
	if err != nil {
		return "", err
	}
	control, err := r.Control(from, name, history)
	if err != nil {
		return "", err
	}
	return r.Judge(control, history, key), nil
}

// Judge is [Rules.Refusal] at the moment when a name had the given control and history.
func (r *Rules) Judge(control authority.Control, history []journal.Entry, key string) string {
	if err := control.Permit(key); err != nil {
		return "namespace: " + err.Error()
	}
	switch owner := r.soleKey(control, history); owner {
	case "", key:
		return ""
	case r.Policy.For(control.Name).OwnerPubkey:
		return fmt.Sprintf("policy: %s is owned by key %.12s, and this submission is not signed by it", control.Name, owner)
	default:
		return fmt.Sprintf("%s is owned by key %.12s, which first signed for it; only a submission with that --key can bind it", control.Name, owner)
	}
}

// Control returns who may bind name, which has the given entries, in one view of
// the store.
func (r *Rules) Control(from store.Reader, name string, history []journal.Entry) (authority.Control, error) {
	state := authority.Replay(nil)
	if len(envelope.Covering(name)) > 0 {
		if r.replayed != from {
			replayed, err := replayAuthority(from)
			if err != nil {
				return authority.Control{}, err
			}
			r.authority, r.replayed = replayed, from
		}
		state = r.authority
	}
	return state.Control(name, history), nil
}

func replayAuthority(from store.Reader) (*authority.State, error) {
	statements, err := from.Statements()
	return authority.Replay(statements), err
}

// soleKey returns the one key that may bind a name, if there is one.
//
// Trust on first publish gives way where that publication was made for a namespace.
// Otherwise a revoked delegate would keep its names against the holder
// (DEL-REVOCATION-RECOVERS). A later reservation, which anyone may make, does not end it.
func (r *Rules) soleKey(control authority.Control, history []journal.Entry) string {
	rule := r.Policy.For(control.Name)
	if rule.OwnerPubkey == "" && rule.TrustOnFirstPublish {
		if first := authority.FirstSigned(history); first != nil && !control.Claims(first) {
			return first.AuthorPubkey
		}
	}
	return rule.OwnerPubkey
}
