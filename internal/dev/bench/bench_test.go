package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/oath/oath/internal/app/cli"
)

// TestMain puts two kernels on PATH: ours, and one that refuses the file b.oath
// and reads other.oath when it is asked for c.oath.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"oath": func() { os.Exit(cli.Main()) },
		"quirky": func() {
			os.Args[2] = strings.NewReplacer("b.oath", "missing.oath", "c.oath", "other.oath").Replace(os.Args[2])
			os.Exit(cli.Main())
		},
	})
}

func benchmark(t *testing.T, order string) (string, error) {
	t.Helper()
	t.Setenv("OATH_Z3", filepath.Join(t.TempDir(), "none"))
	dir := t.TempDir()
	for name, text := range map[string]string{
		"order.txt":  order,
		"a.oath":     "(defn a [] [] Int 1 (prop p [] (< 0 a))) (defn wrong [] [] Int 1 (prop p [] false))",
		"b.oath":     "(defn b [] [] Int 2)",
		"c.oath":     "(defn c [] [] Int 3)",
		"other.oath": "(defn c [] [] Int 4)",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	oath, _ := exec.LookPath("oath")
	var out strings.Builder
	err := run(t.Context(), config{oath: oath, reference: "quirky", parts: allParts, corpora: []string{dir}, runs: 1}, &out)
	return out.String(), err
}

func TestReport(t *testing.T) {
	out, err := benchmark(t, "a.oath\nb.oath\n")
	for _, want := range []string{`refuses it: b\.oath`, `put +reference +1 `, `mutate +oath +1 .* CPU .*×`, `mutate +oath +2 `, `no prove`} {
		if err != nil || !regexp.MustCompile(want).MatchString(out) {
			t.Errorf("got %v and no match for %q in:\n%s", err, want, out)
		}
	}
}

func TestDifferentResultsFail(t *testing.T) {
	if out, err := benchmark(t, "a.oath\nc.oath\n"); err == nil || !strings.Contains(out, `DIFFERENT "c"`) {
		t.Errorf("got %v and:\n%s", err, out)
	}
}

func TestCovers(t *testing.T) {
	ours := result{verdicts: "v", score: "1/2", proven: []int{0, 2}}
	for _, tt := range []struct {
		reference result
		want      bool
	}{
		{result{verdicts: "v", proven: []int{2}}, true},
		{result{verdicts: "v", score: "2/2"}, false},
		{result{verdicts: "v", score: "1/2", proven: []int{1}}, false},
	} {
		if got := ours.covers(tt.reference); got != tt.want {
			t.Errorf("%v covers %v: got %v", ours, tt.reference, got)
		}
	}
}
