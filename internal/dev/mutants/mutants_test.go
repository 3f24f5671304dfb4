package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
)

func ourRows(t *testing.T) []row {
	t.Helper()
	rows, err := readTable(table)
	if err != nil || len(rows) == 0 {
		t.Fatalf("%d rows, error %v", len(rows), err)
	}
	return rows
}

// declared reports whether the package has the test, of which a subtest may be named.
func declared(t *testing.T, test testID) bool {
	t.Helper()
	name, _, _ := strings.Cut(test.name, "/")
	files, _ := filepath.Glob(filepath.Join(testenv.Root(t), test.dir, "*_test.go"))
	for _, file := range files {
		if strings.Contains(string(testenv.ReadFile(t, file)), "\nfunc "+name+"(") {
			return true
		}
	}
	return false
}

// This takes no compiler, so it runs on every row while CI tries only a share.
func TestEveryRowApplies(t *testing.T) {
	for _, r := range ourRows(t) {
		if _, err := r.apply(testenv.Root(t)); err != nil {
			t.Errorf("%s: %v", r.at, err)
		}
		if !declared(t, r.test) {
			t.Errorf("%s: there is no test %s", r.at, r.test)
		}
	}
}

func TestSharesCoverTheTableOnce(t *testing.T) {
	rows, times := ourRows(t), map[string]int{}
	for turn := range uint(7) {
		for _, r := range choose(rows, regexp.MustCompile(""), 7, 1000+turn) {
			times[r.at]++
		}
	}
	for _, r := range rows {
		if times[r.at] != 1 {
			t.Errorf("%s ran %d times in seven turns", r.at, times[r.at])
		}
	}
}

func TestMalformedTables(t *testing.T) {
	const head = "file f.go\ntest . TestF\n"
	for name, text := range map[string]string{
		"no file":         "test . TestF\nG\n\tnever x\n",
		"no test":         "file f.go\nG\n\tnever x\n",
		"no guarantee":    head + "\tnever x\n",
		"no edit":         head + "G\nH\n\tnever x\n",
		"no last edit":    head + "G\n",
		"two edits":       head + "G\n\tnever x\n\tnever y\n",
		"an unknown edit": head + "G\n\tremove x\n",
		"half a change":   head + "G\n\tchange x\n",
		"no change":       head + "G\n\tchange x => x\n",
	} {
		if rows, err := parseRows("table", text); err == nil {
			t.Errorf("%s: got %+v, want an error", name, rows)
		}
	}
}

var toy = fstest.MapFS{
	"go.mod": {Data: []byte("module toy\n\ngo 1.22\n")},
	"toy.go": {Data: []byte(`package main

func allowed(n int) bool { return n >= 0 && n <= 9 }

func main() { println(allowed(-1)) }
`)},
	"toy_test.go": {Data: []byte(`package main

import (
	"os"
	"os/exec"
	"testing"
)

func TestLow(t *testing.T) {
	t.Run("minus one", func(t *testing.T) {
		if allowed(-1) {
			t.Fail()
		}
	})
}

func TestBinary(t *testing.T) {
	if out, _ := exec.Command("go", "run", ".").CombinedOutput(); string(out) != "false\n" {
		t.Fatal(string(out))
	}
}

func TestExits(t *testing.T) {
	if allowed(-1) {
		os.Exit(1)
	}
}

func TestFails(t *testing.T)   { t.Fail() }
func TestSkipped(t *testing.T) { t.Skip() }
`)},
	"table/toy.txt": {Data: []byte(`file toy.go
test . TestLow/minus_one
by a subtest
	always n >= 0
untested
	always n <= 9
stale
	always n > 0
ambiguous
	drop allowed
uncompilable
	change n >= 0 => m >= 0
test . TestBinary
in a binary that the test builds
	always n >= 0
test . TestExits
by no verdict
	always n >= 0
test . TestFails
by a test that fails anyway
	always n >= 0
test . TestSkipped
by a skipped test
	always n >= 0
test . TestAbsent
by no test
	always n >= 0
`)},
}

func TestFates(t *testing.T) {
	scratch := filepath.Join(t.TempDir(), "a space")
	root := filepath.Join(scratch, "toy")
	if err := os.CopyFS(root, toy); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", scratch)
	rows, err := readTable(toy)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), &out, root, rows); err == nil {
		t.Error("the run succeeded")
	}
	want := []string{
		"killed    by a subtest",
		"SURVIVED  untested",
		"ERROR     stale",
		"ERROR     ambiguous",
		"ERROR     uncompilable",
		"killed    in a binary that the test builds",
		"ERROR     by no verdict",
		"ERROR     by a test that fails anyway",
		"ERROR     by a skipped test",
		"ERROR     by no test",
		"2 of 10 mutants killed",
	}
	got := regexp.MustCompile(`(?m)^(killed|SURVIVED|ERROR|\d+ of) .*`).FindAllString(out.String(), -1)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s\n%s", diff, &out)
	}
}
