package authority_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
)

// warnings lists those of a journal, which must verify, as "line RULE".
func warnings(t *testing.T, j *journaltest.Journal) string {
	t.Helper()
	var got []string
	monitor := authority.NewMonitor()
	for record, err := range journal.Records(t.Context(), bytes.NewReader(j.Bytes())) {
		if err != nil || len(record.Findings) > 0 {
			t.Fatal(err, record)
		}
		monitor.Check(record)
		for _, w := range record.Warnings {
			got = append(got, fmt.Sprint(w.Line, " ", w.Rule))
		}
	}
	return strings.Join(got, ", ")
}

func TestMonitor(t *testing.T) {
	const granted = "alice reserve a/*; alice delegate a/* bob; "
	for _, tt := range []struct{ script, want string }{
		{"bob publish a/f; anyone put a/g; alice reserve a/*; bob publish a/f; alice publish a/g; bob publish a2/f", ""},
		{"alice reserve a/*; bob publish a/f; anyone put a/g", "2 RES-GOVERNS-BINDING, 3 RES-GOVERNS-BINDING"},
		{"alice reserve a/*; bob publish a/f; bob publish a/f; alice publish a/f", "2 RES-GOVERNS-BINDING, 3 RES-GOVERNS-BINDING"},
		{"bob publish a/f; alice reserve a/*; alice publish a/f", "3 RES-EXACT-OWNER-PREVAILS"},
		{"anyone put a/f; bob publish a/f; alice reserve a/*; bob publish a/f", "4 RES-GOVERNS-BINDING"},
		{granted + "bob publish a/f; alice revoke a/* bob; bob publish a/f; alice publish a/f", "5 RES-GOVERNS-BINDING"},
		{"alice reserve a/*; bob reserve a/*", "2 RES-FIRST-COME"},
		{"alice reserve a/*; bob reserve a/b/*", "2 RES-FIRST-COME"},
		{"alice reserve a/*; bob reserve a/* !rejected; alice reserve a/*; alice reserve a/b/*", ""},
		{granted + "bob delegate a/* carol; carol publish a/f", "3 DEL-GRANTOR-IS-HOLDER, 4 RES-GOVERNS-BINDING"},
	} {
		if got := warnings(t, play(tt.script)); got != tt.want {
			t.Errorf("%s: got [%s], want [%s]", tt.script, got, tt.want)
		}
	}
}

func TestMonitorTakesAnEntrySignatureForAStatement(t *testing.T) {
	j := play("alice reserve a/*")
	for _, key := range []journaltest.Key{alice, bob} {
		if err := j.Put("a/f", key.Hex).Sign(key); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := warnings(t, j), "3 RES-GOVERNS-BINDING"; got != want {
		t.Errorf("got [%s], want [%s]", got, want)
	}
}

func TestReplayThatStatesNoRevisionIsWarnedOf(t *testing.T) {
	j := new(journaltest.Journal)
	j.Publish(alice, "f", "A").ParentRev = ""
	toB := j.Publish(alice, "f", "B")
	toB.ParentRev = ""
	j.Publish(alice, "f", "A")
	replayed := *toB
	j.Add(&replayed)
	if got, want := warnings(t, j), "4 ENV-STORE-REV"; got != want {
		t.Errorf("got [%s], want [%s]", got, want)
	}
}

func TestNoOpUnderAnUnrelatedStatementIsWarnedOf(t *testing.T) {
	j := new(journaltest.Journal)
	j.Publish(alice, "f", "A")
	j.Put("f", "A").Attach(bob.Hex, bob.Seal(j.Publication(bob, "g", "A")))
	j.Put("f", "A").Attach(bob.Hex, bob.Seal(j.Publication(bob, "f", "B")))
	if got, want := warnings(t, j), "2 ENV-STORE-NAME, 3 ENV-STORE-ARTIFACT"; got != want {
		t.Errorf("got [%s], want [%s]", got, want)
	}
}
