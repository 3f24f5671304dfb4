package journal_test

import (
	"errors"
	"testing"

	"github.com/oath/oath/journal"
)

// SPEC §8.6.2.
func TestWhichStatusesMoveAName(t *testing.T) {
	for status, want := range map[journal.Status]journal.Transition{
		journal.Accepted: journal.Applied, journal.Falsified: journal.Applied,
		journal.Rejected: journal.None, journal.Blocked: journal.None, journal.Pending: journal.None,
		"": journal.None, "quarantined": journal.None,
	} {
		e := &journal.Entry{Kind: journal.KindFunc, Status: status, Hash: "b"}
		if got := (journal.Binding{Hash: "a", Rev: 1}).Transition(e); got != want {
			t.Errorf("%q: got %s, want %s", status, got, want)
		}
	}
}

func TestAFaultyStatementIsAFinding(t *testing.T) {
	_, err := (&journal.Entry{AuthorPubkey: alice.Hex}).Statement()
	if f, ok := errors.AsType[*journal.Finding](err); !ok || f.Rule != journal.RulePresent {
		t.Errorf("got %v, want a finding of %s", err, journal.RulePresent)
	}
}

func TestRevisionsCountStates(t *testing.T) {
	var history []journal.Entry
	for i, hash := range []string{"A", "A", "B", "A", "A"} {
		history = append(history, journal.Entry{Status: journal.Accepted, Hash: hash})
		if got, want := journal.Fold(history).Rev, []int64{1, 1, 2, 3, 3}[i]; got != want {
			t.Errorf("after %d entries the revision is %d, want %d", i+1, got, want)
		}
	}
}
