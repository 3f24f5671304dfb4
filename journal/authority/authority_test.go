package authority_test

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
)

var alice, bob, carol = journaltest.KeyOf("alice"), journaltest.KeyOf("bob"), journaltest.KeyOf("carol")

// play writes a journal from steps such as "alice reserve a/*; alice delegate a/*
// bob; bob publish a/f; anyone put a/f". A step that ends in "!status" gets that status.
func play(script string) *journaltest.Journal {
	j := new(journaltest.Journal)
	for step := range strings.SplitSeq(script, ";") {
		step, status, marked := strings.Cut(step, "!")
		w := strings.Fields(step)
		var e *journal.Entry
		switch who, version := journaltest.KeyOf(w[0]), fmt.Sprint(len(j.Entries)); w[1] {
		case "put":
			e = j.Put(w[2], version)
		case "publish":
			e = j.Publish(who, w[2], version)
		default:
			e = j.Record(who, statement(j, step))
		}
		if marked {
			e.Status = journal.Status(status)
		}
	}
	return j
}

func statement(j *journaltest.Journal, step string) envelope.Statement {
	w := strings.Fields(step)
	if w[1] == "reserve" {
		return j.Reservation(journaltest.KeyOf(w[0]), envelope.Pattern(w[2]))
	}
	return j.Delegation(journaltest.KeyOf(w[0]), envelope.Op(w[1]), envelope.Pattern(w[2]), journaltest.KeyOf(w[3]))
}

func ruleOf(err error) string {
	if e, ok := errors.AsType[*envelope.Error](err); ok {
		return string(e.Rule)
	}
	return fmt.Sprint(err)
}

const anyone = "alice bob carol unsigned"

func binders(j *journaltest.Journal, name string) string {
	control := j.Authority().Control(name, j.History(name))
	var permitted []string
	for i, key := range []string{alice.Hex, bob.Hex, carol.Hex, ""} {
		if control.Permit(key) == nil {
			permitted = append(permitted, strings.Fields(anyone)[i])
		}
	}
	return strings.Join(permitted, " ")
}

func TestWhoMayBind(t *testing.T) {
	const granted = "alice reserve a/*; alice delegate a/* bob; "
	tests := []struct{ rule, script, name, want string }{
		{"RES-NEVER-INFERRED", "alice publish a/f; alice publish a/g", "a/h", anyone},
		{"RES-GOVERNS-BINDING", "alice reserve a/*", "a/b/f", "alice"},
		{"RES-SEGMENT-MATCH", "alice reserve a/*", "a2/f", anyone},
		{"RES-SEGMENT-MATCH", "alice reserve a/*", "a", anyone},
		{"RES-MOST-SPECIFIC", "alice reserve a/*; bob reserve a/b/*", "a/b/f", "bob"},
		{"RES-MOST-SPECIFIC", granted + "alice reserve a/b/*", "a/b/f", "alice"},
		{"RES-DERIVED", "alice reserve a/*; bob reserve a/*", "a/f", "bob"},
		{"RES-ACCEPTED-CLOSED", "alice reserve a/* !quarantined; bob reserve a/* !", "a/f", anyone},
		{"RES-NO-CAPTURE", "bob publish a/f; alice reserve a/*", "a/f", "bob"},
		{"RES-NO-CAPTURE, with no signed owner", "bob put a/f; bob publish a/f; alice reserve a/*", "a/f", "alice"},
		{"RES-NO-CAPTURE, not by a refused attempt", "carol publish a/f !blocked; bob publish a/f; alice reserve a/*", "a/f", "bob"},
		{"RES-NO-CAPTURE, not by a falsified one", "carol publish a/f !falsified; alice reserve a/*", "a/f", "alice"},
		{"RES-PROSPECTIVE", "bob publish a/f; carol publish a/f; alice reserve a/*; alice reserve a/*", "a/f", "bob"},
		{"RES-EXACT-OWNER-PREVAILS", "carol publish a/f; " + granted + "alice publish a/g", "a/f", "carol"},
		{"RES-EXACT-OWNER-PREVAILS, unless it is the holder", "alice publish a/f; " + granted + "alice publish a/g", "a/f", "alice bob"},
		{"RES-ROOT-CONSTRAINS-RESERVATION-ONLY", "alice publish key/f", "key/f", anyone},
		{"DEL-DERIVED", granted + "alice delegate a/* carol", "a/f", "alice bob carol"},
		{"DEL-DERIVED, across a second reservation", granted + "alice reserve a/*", "a/f", "alice bob"},
		{"DEL-PERMISSION-NOT-AUTHORITY", granted + "bob delegate a/* carol", "a/f", "alice bob"},
		{"DEL-PERMISSION-NOT-AUTHORITY", granted + "alice delegate a/* carol; bob revoke a/* carol", "a/f", "alice bob carol"},
		{"DEL-GRANTOR-IS-HOLDER, at that entry", "alice delegate a/* bob; alice reserve a/*", "a/f", "alice"},
		{"DEL-GRANTOR-IS-HOLDER, and still", granted + "carol reserve a/*", "a/f", "carol"},
		{"DEL-REVOCABLE", granted + "alice revoke a/* bob", "a/f", "alice"},
		{"DEL-REVOCATION-RECOVERS", granted + "bob publish a/f; alice revoke a/* bob", "a/f", "alice"},
		{"DEL-REVOCATION-RECOVERS, reserved again", granted + "bob publish a/f; alice revoke a/* bob; alice reserve a/*", "a/f", "alice"},
		{"DEL-REVOCATION-RECOVERS, nested", granted + "bob publish a/b/f; alice revoke a/* bob; alice reserve a/b/*", "a/b/f", "alice"},
		{"AUTH-ACCEPTANCE-IS-THE-BOUNDARY", "alice reserve a/*; alice delegate a/* bob !rejected", "a/f", "alice"},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			if got := binders(play(tt.script), tt.name); got != tt.want {
				t.Errorf("after %s: %s may be bound by [%s], want [%s]", tt.script, tt.name, got, tt.want)
			}
		})
	}
}

func TestRefusalsNameTheirRule(t *testing.T) {
	j := play("bob publish a/f; alice reserve a/*")
	state := j.Authority()
	if got := ruleOf(state.Control("a/f", j.History("a/f")).Permit(alice.Hex)); got != "RES-EXACT-OWNER-PREVAILS" {
		t.Errorf("the holder is refused a retained name by %s", got)
	}
	if got := ruleOf(state.Control("a/g", nil).Permit(bob.Hex)); got != "RES-GOVERNS-BINDING" {
		t.Errorf("a stranger is refused by %s", got)
	}
}

func TestReplay(t *testing.T) {
	wantPrefix := func(t *testing.T, j *journaltest.Journal, holder string, rev envelope.Revision, delegates int) {
		t.Helper()
		if p := j.Authority().Prefix("a/*"); p.Holder != holder || p.Rev != rev || len(p.Delegates) != delegates {
			t.Errorf("got %+v", p)
		}
	}
	t.Run("RES-REV-SUCCESSOR", func(t *testing.T) {
		j := new(journaltest.Journal)
		j.Record(bob, &envelope.Reservation{Namespace: "a/*", Authority: alice.Hex, AuthorityRev: "99999999999999999999", Pubkey: bob.Hex})
		wantPrefix(t, j, bob.Hex, "100000000000000000000", 0)
	})
	t.Run("RES-AUTHORITY-REV-DISTINCT", func(t *testing.T) {
		wantPrefix(t, play("alice reserve a/*; alice publish a/f; alice publish a/f; alice delegate a/* bob"), alice.Hex, "1", 1)
	})
	t.Run("RES-FIRST-DEFINED and RES-ORDER-RECORDED", func(t *testing.T) {
		j := new(journaltest.Journal)
		racing := j.Reservation(bob, "a/*")
		j.Reserve(alice, "a/*")
		j.Record(bob, racing).Time = "1970-01-01T00:00:00Z"
		wantPrefix(t, j, alice.Hex, "1", 0)
	})
	t.Run("RES-SIGNED", func(t *testing.T) {
		j := new(journaltest.Journal)
		j.Record(bob, j.Reservation(alice, "a/*")).AuthorPubkey = alice.Hex
		wantPrefix(t, j, envelope.None, "0", 0)
	})
	t.Run("a grant signed over an earlier revision", func(t *testing.T) {
		j := play("alice reserve a/*")
		stale := j.Delegation(alice, envelope.Grant, "a/*", bob)
		j.Reserve(alice, "a/*")
		j.Record(alice, stale)
		wantPrefix(t, j, alice.Hex, "2", 0)
	})
	t.Run("DEL-REVOCABLE, signed over an earlier revision", func(t *testing.T) {
		j := play("alice reserve a/*; alice delegate a/* bob")
		stale := j.Delegation(alice, envelope.Revoke, "a/*", bob)
		j.Reserve(alice, "a/*")
		wantPrefix(t, j, alice.Hex, "2", 1)
		j.Record(alice, stale)
		wantPrefix(t, j, alice.Hex, "2", 0)
	})
}

func TestAccept(t *testing.T) {
	const held, ok = "alice reserve a/b/*; alice delegate a/b/* bob", "<nil>"
	const used = held + "; bob publish a/b/f"
	const own = "bob reserve y/z/*; " + used
	tests := []struct{ name, signedAfter, submittedAfter, step, want string }{
		{"RES-FIRST-COME, the same", held, held, "carol reserve a/b/*", "RES-FIRST-COME"},
		{"RES-FIRST-COME, above", held, held, "carol reserve a/*", "RES-FIRST-COME"},
		{"RES-FIRST-COME, below", held, held, "carol reserve a/b/c/*", "RES-FIRST-COME"},
		{"RES-FIRST-COME, beside", held, held, "carol reserve a/bc/*", ok},
		{"RES-FIRST-COME, by the holder", held, held, "alice reserve a/*", ok},
		{"RES-NO-CAPTURE", "bob publish a/f", "bob publish a/f", "alice reserve a/*", ok},
		{"RES-AUTHORITY-CURRENT", "bob put f", held, "alice reserve a/b/*", "RES-AUTHORITY-CURRENT"},
		{"RES-AUTHORITY-CURRENT, the revision alone", held, held + "; alice reserve a/b/*", "alice reserve a/b/*", "RES-AUTHORITY-CURRENT"},
		{"RES-AUTHORITY-CURRENT, the holder alone", "carol reserve a/b/*", held, "alice reserve a/b/*", "RES-AUTHORITY-CURRENT"},
		{"DEL-PERMISSION-NOT-AUTHORITY, reserving", held, held, "bob reserve a/b/c/*", "RES-FIRST-COME"},
		{"DEL-PERMISSION-NOT-AUTHORITY, reserving elsewhere", used, used, "bob reserve z/*", "DEL-PERMISSION-NOT-AUTHORITY"},
		{"DEL-PERMISSION-NOT-AUTHORITY, never used", held, held + "; alice publish a/b/f", "bob reserve z/*", ok},
		{"DEL-PERMISSION-NOT-AUTHORITY, once revoked", held, used + "; alice revoke a/b/* bob", "bob reserve z/*", ok},
		{"DEL-PERMISSION-NOT-AUTHORITY, its own again", own, own, "bob reserve y/z/*", ok},
		{"DEL-PERMISSION-NOT-AUTHORITY, within its own", own, own, "bob reserve y/z/z/*", ok},
		{"DEL-PERMISSION-NOT-AUTHORITY, above its own", own, own, "bob reserve y/*", "DEL-PERMISSION-NOT-AUTHORITY"},
		{"DEL-PERMISSION-NOT-AUTHORITY, onward", held, held, "bob delegate a/b/* carol", "DEL-GRANTOR-IS-HOLDER"},
		{"DEL-ACCEPTANCE, a part of the prefix", held, held, "alice delegate a/b/c/* carol", "DEL-GRANTOR-IS-HOLDER"},
		{"DEL-ACCEPTANCE, stale", held, held + "; alice reserve a/b/*", "alice revoke a/b/* bob", "DEL-ACCEPTANCE"},
		{"DEL-ACCEPTANCE, granted already", held, held, "alice delegate a/b/* bob", "DEL-ACCEPTANCE"},
		{"DEL-ACCEPTANCE, never granted", held, held, "alice revoke a/b/* carol", "DEL-ACCEPTANCE"},
		{"DEL-ACCEPTANCE, a withdrawal", held, held, "alice revoke a/b/* bob", ok},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			signer := journaltest.KeyOf(strings.Fields(tt.step)[0])
			signed := signer.Seal(statement(play(tt.signedAfter), tt.step))
			j := play(tt.submittedAfter)
			state := j.Authority()
			state.Observe("a/b/f", j.History("a/b/f"))
			_, err := state.Accept(signed, signer.Hex)
			if got := ruleOf(err); got != tt.want {
				t.Errorf("%s: got %s, want %s", tt.step, got, tt.want)
			}
		})
	}
	t.Run("RES-SIGNED", func(t *testing.T) {
		r := new(journaltest.Journal).Reservation(alice, "a/*")
		_, forged := authority.Replay(nil).Accept(bob.Seal(r), alice.Hex)
		_, relayed := authority.Replay(nil).Accept(alice.Seal(r), bob.Hex)
		if ruleOf(forged) != "RES-SIGNED" || ruleOf(relayed) != "RES-SIGNED" {
			t.Errorf("forged: %v; relayed: %v", forged, relayed)
		}
	})
}

func Example() {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	me, _ := envelope.Principal(key)
	signed, _ := envelope.Seal(key, &envelope.Reservation{Namespace: "lib/*", Authority: envelope.None, AuthorityRev: "0", Pubkey: me})

	entry, _ := authority.Replay(nil).Accept(signed, me)
	control := authority.Replay([]journal.Entry{*entry}).Control("lib/sort", nil)
	fmt.Println(control.Permit(me))
	fmt.Println(control.Permit(""))
	// Output:
	// <nil>
	// lib/* is reserved by key 3b6a27bcceb6, and this submission is not signed (RES-GOVERNS-BINDING)
}
