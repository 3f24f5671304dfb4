package kernel_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/kernel"
)

func TestLogWarnsOfABindingAgainstAReservation(t *testing.T) {
	j, dir := new(journaltest.Journal), t.TempDir()
	j.Reserve(journaltest.KeyOf("alice"), "a/*")
	j.Publish(journaltest.KeyOf("bob"), "a/f", "1")
	if err := os.WriteFile(filepath.Join(dir, "log.jsonl"), j.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	k, err := kernel.Open(dir, kernel.Options{})
	if err != nil {
		t.Fatal(err)
	}
	entry, err := k.AuditPosition(t.Context(), 2)
	if err != nil || len(entry.Journal.Findings) > 0 {
		t.Fatal(err, entry)
	}
	for _, shown := range []string{render.EntryAudit(entry), render.JournalNotes(entry.Journal)} {
		if !strings.Contains(shown, "is not a delegate (RES-GOVERNS-BINDING)") {
			t.Errorf("no warning in:\n%s", shown)
		}
	}
}
