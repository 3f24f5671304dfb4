package workspace

import (
	"strings"
	"testing"
)

func TestTheErrorOfAnOpenFileLosesTheFoldersPath(t *testing.T) {
	w, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	file, err := w.Root.Create("a.oath")
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	_, err = file.WriteString(";")
	if got := w.WithoutPath(err).Error(); !strings.HasPrefix(got, "write a.oath: ") {
		t.Errorf("%q became %q", err, got)
	}
}
