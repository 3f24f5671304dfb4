// Package golden compares what the product writes with checked-in files.
//
// The files change only through `make bless`, which runs the tests with
// OATH_BLESS=1. Read the diff before committing it.
package golden

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Blessing reports whether this run rewrites golden files instead of comparing
// them.
func Blessing() bool { return os.Getenv("OATH_BLESS") == "1" }

// File fails the test unless the file at path holds exactly got.
func File(t testing.TB, path string, got []byte) {
	t.Helper()
	if Blessing() {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, got, 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v (`make bless` writes it)", err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("%s differs (-golden +got); if that is meant, run `make bless`:\n%s", path, cmp.Diff(string(want), string(got)))
	}
}
