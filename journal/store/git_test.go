package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
)

func TestGitConvertsNothingInAStore(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, ".gitattributes")
	const own = "* text eol=crlf" // with no line end
	if err := os.WriteFile(path, []byte(own), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := store.Open(dir)
	for i := 0; i < 2 && err == nil; i++ {
		err = s.Update(t.Context(), func(tx *store.Tx) error {
			_, err := tx.Append(journal.Entry{Name: "f", Status: journal.Rejected})
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := string(testenv.ReadFile(t, path)); !strings.HasPrefix(got, own+"\n") || strings.Count(got, "log.jsonl") != 1 {
		t.Errorf("after two updates it holds %q", got)
	}
	testenv.Run(t, dir, nil, "git", "init", "-q")
	for file, want := range map[string]string{"log.jsonl": "unset", "names.json": "unset", "objects/x.bin": "unset", "README.md": "set"} {
		if got := testenv.Run(t, dir, nil, "git", "check-attr", "text", file); got != file+": text: "+want+"\n" {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
