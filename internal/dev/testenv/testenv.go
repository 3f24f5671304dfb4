// Package testenv finds what tests need from outside the repository: the
// public suite and the programs that they start. What is missing skips the
// test, except in CI, where it fails it.
package testenv

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/o1"
)

// Missing skips the test for want of something, or fails it in CI.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Root returns the repository's top folder.
func Root(t testing.TB) string {
	t.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above %s", startDir)
	return ""
}

// startDir is read before any test can change folder.
var startDir, _ = os.Getwd()

// Suite returns a path inside the public conformance suite, which is at
// OATH_SUITE or else ../shared/reference.
func Suite(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("OATH_SUITE")
	if dir == "" {
		dir = filepath.Join("..", "shared", "reference")
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(Root(t), dir)
	}
	path := filepath.Join(append([]string{dir}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the public suite is not here (set OATH_SUITE): %v", err)
	}
	return path
}

// Shared returns a path in the folder that holds the suite, such as
// cases/prover or tip.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	return Suite(t, append([]string{".."}, elem...)...)
}

// ReadFile returns the content of a file that must exist.
func ReadFile(t testing.TB, path string) []byte {
	t.Helper()
	b, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// CorpusFiles returns the sources in a folder of the suite ("corpus" or
// "later"), in the order in which they are put.
func CorpusFiles(t testing.TB, folder string) []string {
	t.Helper()
	files := strings.Fields(string(ReadFile(t, Suite(t, folder, "order.txt"))))
	for i, name := range files {
		files[i] = Suite(t, folder, name)
	}
	return files
}

// Published loads the suite's store, with its proofs and scores, into memory.
func Published(t testing.TB) *o1.Memory {
	t.Helper()
	readJSON := func(v any, elem ...string) {
		if err := json.Unmarshal(ReadFile(t, Suite(t, elem...)), v); err != nil {
			t.Fatalf("%v: %v", elem, err)
		}
	}
	files, err := os.ReadDir(Suite(t, "store", "objects"))
	if err != nil {
		t.Fatal(err)
	}
	mem := o1.NewMemory(nil)
	for _, f := range files {
		id, err := o1.ParseID(strings.TrimSuffix(f.Name(), ".bin"))
		if err != nil {
			t.Fatal(err)
		}
		def, err := o1.Decode(ReadFile(t, Suite(t, "store", "objects", f.Name())))
		if err != nil {
			t.Fatalf("%s: %v", f.Name(), err)
		}
		var meta o1.Meta
		readJSON(&meta, "store", "meta", id.String()+".json")
		mem.SetDef(id, def)
		mem.SetMeta(id, &meta)
	}
	var names map[string]o1.ID
	readJSON(&names, "store", "names.json")
	for name, id := range names {
		mem.Bind(name, id)
	}
	return mem
}

// Program returns the path of an outside program that `make test` installs
// into bin/, or else finds it on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(filepath.Join(Root(t), "bin", name)); err == nil {
		return path
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s is not installed; .ci/run installs all that the tests need", name)
	}
	return path
}
