package journal_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
)

var alice, bob = journaltest.KeyOf("alice"), journaltest.KeyOf("bob")

func verify(t testing.TB, file []byte) *journal.Report {
	t.Helper()
	report, err := journal.VerifyJournal(t.Context(), bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// faults lists the findings as "line rule".
func faults(t *testing.T, file []byte) string {
	t.Helper()
	var list []string
	for _, f := range verify(t, file).Findings {
		list = append(list, fmt.Sprint(f.Line, " ", f.Rule))
	}
	return strings.Join(list, ", ")
}

// story is an honest journal. Its last entry is a signed move from B back to A.
func story() *journaltest.Journal {
	j := new(journaltest.Journal)
	j.Reserve(alice, "lib/*")
	j.Delegate(alice, envelope.Grant, "lib/*", bob)
	j.Publish(alice, "lib/f", "A")
	j.Put("g", "C").Sign(bob)
	j.Publish(bob, "lib/f", "B")
	j.Publish(alice, "lib/f", "A")
	return j
}

func TestForgeries(t *testing.T) {
	type entries = []*journal.Entry
	tests := []struct {
		rule  string
		line  int
		forge func(e entries)
	}{
		{"§8.4", 4, func(e entries) { e[3].Sig = "" }},
		{"§8.4", 4, func(e entries) { e[3].Pubkey = "" }},
		{"§8.4", 4, func(e entries) { e[3].Pubkey = alice.Hex }},
		{"ENV-VERIFY-PRESENT", 4, func(e entries) { e[3].AuthorPubkey = alice.Hex; e[3].Sign(bob) }},
		{"ENV-VERIFY-DECODE", 6, func(e entries) { e[5].EnvelopeB64 += "\n" }},
		{"ENV-VERIFY-DECODE", 1, func(e entries) { e[0].EnvelopeB64 = envelope.ToBase64([]byte("oath-transfer/1\n")) }},
		{"ENV-VERIFY-AUTHOR", 2, func(e entries) { e[1].AuthorPubkey = bob.Hex }},
		{"ENV-VERIFY-SIGNATURE", 6, func(e entries) { e[5].AuthorSig = e[2].AuthorSig }},
		{"ENV-VERIFY-SIGNATURE", 6, func(e entries) { e[5].AuthorSig, _ = envelope.Sign(alice, []byte(e[5].EnvelopeB64)) }},
		{"ENV-VERIFY-AGREES", 6, func(e entries) { e[5].Hash, e[5].Transition = journaltest.Hash("Z"), "" }},
		{"ENV-VERIFY-AGREES", 6, func(e entries) { e[5].Name, e[5].ParentRev = "lib/other", "" }},
		{"ENV-VERIFY-AGREES", 6, func(e entries) { e[5].Prev = journaltest.Hash("Z") }},
		{"ENV-VERIFY-AGREES", 1, func(e entries) { e[0].Name = "std/*" }},
		{"ENV-VERIFY-AGREES", 2, func(e entries) { e[1].Name = "std/*" }},
		{"ENV-VERIFY-AGREES", 1, func(e entries) { e[0].Kind, e[0].Hash = journal.KindFunc, journaltest.Hash("Z") }},
		{"ENV-VERIFY-REVISION", 6, func(e entries) { e[5].ParentRev = "02" }},
		{"ENV-VERIFY-REVISION", 6, func(e entries) {
			e[4].Status, e[4].Transition, e[5].Hash, e[5].Transition = journal.Blocked, "", e[2].Hash, ""
		}},
		{"ENV-VERIFY-REVISION", 6, func(e entries) {
			// The entry states the true revision, over a statement signed for another.
			stale := story().Publication(alice, "lib/f", "A")
			stale.Parent, stale.ParentRev = e[5].Prev, "7"
			e[5].Attach(alice.Hex, alice.Seal(stale))
		}},
		{"ENV-VERIFY-DERIVED-TRANSITION", 6, func(e entries) { e[5].Transition = journal.None }},
		{"ENV-VERIFY-DERIVED-TRANSITION", 6, func(e entries) { e[5].Kind = journal.KindProve }},
		{"ENV-VERIFY-DERIVED-TRANSITION", 4, func(e entries) { e[3].Transition = "moved"; e[3].Sign(bob) }},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			j := story()
			tt.forge(j.Entries)
			if got, want := faults(t, j.Bytes()), fmt.Sprint(tt.line, " ", tt.rule); got != want {
				t.Errorf("found [%s], want [%s]", got, want)
			}
		})
	}
}

func TestDamageIsReportedWhereItIs(t *testing.T) {
	l := strings.SplitAfter(string(story().Bytes()), "\n")
	tests := []struct{ name, file, want string }{
		{"empty", "", ""},
		{"cut at the tail, which only a checkpoint shows", l[0] + l[1], ""},
		{"cut at the head", l[1] + l[2], "1 §8.2, 1 §8"},
		{"a line repeated", l[0] + l[0] + l[1], "2 §8.2, 2 §8"},
		{"a line overwritten", l[0] + "garbage\n" + l[2] + l[3], "2 §8.2.1"},
		{"a line respelled", l[0] + " " + l[1] + l[2], "2 §8.2.1"},
		{"a chain dropped", l[0] + l[1][:strings.Index(l[1], `,"chain"`)] + "}\n", "2 §8"},
		{"a blank line", l[0] + "\n", "2 §8.2.1"},
		{"no final line feed", l[0] + strings.TrimSpace(l[1]), "2 §8.2"},
	}
	for _, tt := range tests {
		if got := faults(t, []byte(tt.file)); got != tt.want {
			t.Errorf("%s: found [%s], want [%s]", tt.name, got, tt.want)
		}
	}
}

func TestEveryByteIsSealed(t *testing.T) {
	j := &journaltest.Journal{Unchained: 1}
	j.Put("f", "A")
	j.Put("f", "B")
	file := j.Bytes()
	for i := range file {
		file[i] ^= 1
		if faults(t, file) == "" {
			t.Errorf("changing byte %d goes unnoticed", i)
		}
		file[i] ^= 1
	}
}

func TestInvalidUTF8BreaksNothing(t *testing.T) {
	var j journaltest.Journal
	j.Add(&journal.Entry{Author: "caf\xe9", Name: "\xff", Status: journal.Rejected, Error: "cut \xe2\x80"}).Sign(alice)
	j.Put("f", "A")
	if got := faults(t, j.Bytes()); got != "" {
		t.Errorf("found [%s]", got)
	}
}

func TestTheWorkersEntry(t *testing.T) {
	e := &journal.Entry{Kind: journal.KindPut, Status: journal.Accepted, Hash: "h"}
	if got := journal.Fold([]journal.Entry{*e}); got.Rev != 0 {
		t.Errorf("with no name_transition it gives %v", got)
	}
	e.Transition = journal.None // present, and not believed
	if got := journal.Fold([]journal.Entry{*e}); got != (journal.Binding{Hash: "h", Rev: 1}) {
		t.Errorf("with a name_transition it gives %v", got)
	}
}

func TestReportDisclosesWhatItCouldNotCompare(t *testing.T) {
	j := story()
	j.Unchained, j.Entries[2].Transition, j.Entries[4].ParentRev = 2, "", ""
	want := &journal.Report{Entries: 6, Unchained: 2, Signed: 1, Statements: 5, Reconstructed: 1, RevisionUnavailable: 1}
	if diff := cmp.Diff(want, verify(t, j.Bytes())); diff != "" {
		t.Error(diff)
	}
}

func TestFindingsAreBounded(t *testing.T) {
	report := verify(t, bytes.Repeat([]byte("x\n"), 250))
	if len(report.Findings) != 100 || report.Omitted != 150 {
		t.Errorf("%d findings and %d omitted", len(report.Findings), report.Omitted)
	}
}

func TestAnUnreadJournalIsNotAValidOne(t *testing.T) {
	if _, err := journal.VerifyJournal(t.Context(), iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := journal.VerifyJournal(ctx, bytes.NewReader(story().Bytes())); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
	endless := bytes.NewReader(make([]byte, journal.MaxLineBytes+1))
	if _, err := journal.VerifyJournal(t.Context(), endless); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("an endless line gives %v", err)
	}
}

func TestPublishedJournal(t *testing.T) {
	report := verify(t, testenv.ReadFile(t, testenv.Suite(t, "store", "log.jsonl")))
	if report.Entries == 0 || len(report.Findings) > 0 {
		t.Errorf("%d entries, findings %v", report.Entries, report.Findings)
	}
}

func FuzzVerifyJournal(f *testing.F) {
	f.Add(story().Bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		if report := verify(t, file); len(report.Findings) == 0 && report.Entries != int64(bytes.Count(file, []byte("\n"))) {
			t.Errorf("%d entries in a valid journal of %q", report.Entries, file)
		}
	})
}

func BenchmarkVerifyJournal(b *testing.B) {
	for _, n := range []int{1_000, 100_000} {
		var j journaltest.Journal
		for i := range n {
			j.Add(&journal.Entry{Name: fmt.Sprint("f", i%1000), Kind: journal.KindFunc, Status: journal.Accepted, Hash: journaltest.Hash(fmt.Sprint(i))})
		}
		file := j.Bytes()
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				verify(b, file)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/entry")
		})
	}
}

func Example() {
	var file []byte
	var anchor journal.Anchor
	for i, hash := range []string{"aaaa", "bbbb"} {
		e := &journal.Entry{Seq: int64(i + 1), Name: "double", Kind: journal.KindFunc, Status: journal.Accepted, Hash: hash}
		e.Link(anchor.String())
		anchor.Add(e.Line(), e.Chain)
		file = append(e.AppendLine(file), '\n')
	}
	file = bytes.Replace(file, []byte("bbbb"), []byte("cccc"), 1)

	report, _ := journal.VerifyJournal(context.Background(), bytes.NewReader(file))
	fmt.Println(report.Findings)
	// Output:
	// [line 2: the chain does not match: this entry, or what comes before it, was changed (§8)]
}
