package store

import (
	"os"
	"strings"
	"testing"
)

// A store with stray bytes in its journal goes on just as a clean one does, and a
// repair leaves the very journal that the clean one has.
func TestStrayBytesInTheJournal(t *testing.T) {
	glue := func(text string) string {
		last := strings.LastIndex(text, `{"seq"`)
		return text[:last] + `{"seq":4,"time":"","name":"one","envelope_b64":"b2F0` + text[last:]
	}
	tests := []struct {
		name  string
		start func(testing.TB) *Store
		spoil func(string) string
	}{
		{"CR LF", sample, strings.NewReplacer("\n", "\r\n").Replace},
		{"a byte order mark", sample, func(text string) string { return "\uFEFF" + text }},
		{"blank lines at the end", sample, func(text string) string { return text + "\n \r\n" }},
		{"blank lines throughout", sample, strings.NewReplacer("\n", "\n\n").Replace},
		{"an entry glued to a torn line", sample, glue},
		{"nothing but a line feed", fresh, func(string) string { return "\n" }},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			clean, s := tt.start(t), tt.start(t)
			check(t, os.MkdirAll(s.dir, 0o777))
			edit(t, s, journalFile, tt.spoil)
			for _, s := range []*Store{clean, open(t, s.dir)} {
				must(view(t, s).Statements())
				put(t, s, "one", constant(5))
			}
			if got, want := len(must(view(t, s).History("one"))), len(must(view(t, clean).History("one"))); got != want {
				t.Errorf("the name has %d entries, want %d", got, want)
			}
			spoilt := string(must(s.read(journalFile)))
			if found := must(Check(t.Context(), s.dir, Judge{})); len(found.Problems) != 1 || found.Problems[0].Remedy == "" {
				t.Fatalf("want one problem with a remedy, got %q", texts(found.Problems))
			}
			report := must(Repair(t.Context(), s.dir, Judge{}))
			if got, want := string(must(s.read(journalFile))), string(must(clean.read(journalFile))); got != want || len(report.Problems) > 0 {
				t.Errorf("the repair left %q and\n%swant\n%s", texts(report.Problems), got, want)
			}
			if kept := string(must(os.ReadFile(report.Repaired[0].Kept))); kept != spoilt {
				t.Errorf("kept %q of %q", kept, spoilt)
			}
		})
	}
}

func TestRepairLeavesAJournalThatWouldStillNotVerify(t *testing.T) {
	for name, spoil := range map[string]func(string) string{
		"a forged entry":  strings.NewReplacer("\n", "\r\n", `"name":"two"`, `"name":"owt"`).Replace,
		"a lost entry":    func(text string) string { return text[:20] + text[strings.Index(text, `{"seq":2`):] },
		"two on one line": strings.NewReplacer("\n{\"seq\":4", `{"seq":4`).Replace,
	} {
		t.Run(name, func(t *testing.T) {
			s := sample(t)
			edit(t, s, journalFile, spoil)
			spoilt := string(must(s.read(journalFile)))
			report := must(Repair(t.Context(), s.dir, Judge{}))
			if len(report.Problems) == 0 || string(must(s.read(journalFile))) != spoilt {
				t.Errorf("repaired %q, and left %q", texts(report.Repaired), texts(report.Problems))
			}
		})
	}
}
