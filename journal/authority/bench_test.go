package authority_test

import (
	"fmt"
	"testing"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/journaltest"
)

func withDelegates(n int) *journaltest.Journal {
	j := play("alice reserve a/*")
	for i := range n {
		subject := journaltest.KeyOf(fmt.Sprint(i)).Hex
		j.Record(alice, &envelope.Delegation{Op: envelope.Grant, Namespace: "a/*", Subject: subject, Authority: alice.Hex, AuthorityRev: "1", Pubkey: alice.Hex})
	}
	return j
}

func BenchmarkReplay(b *testing.B) {
	j := withDelegates(1000)
	for b.Loop() {
		j.Authority().Prefix("a/*")
	}
}

func BenchmarkPermit(b *testing.B) {
	state := withDelegates(10).Authority()
	for b.Loop() {
		if err := state.Control("a/b/f", nil).Permit(alice.Hex); err != nil {
			b.Fatal(err)
		}
	}
}
