package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
)

func TestRun(t *testing.T) {
	z3test.Solver(t)
	c := config{dir: t.TempDir(), only: regexp.MustCompile(""), timeout: 10 * time.Minute, parallel: 2}
	c.oath = filepath.Join(c.dir, "oath.exe")
	if output, err := exec.Command("go", "build", "-o", c.oath, filepath.Join(testenv.Root(t), "cmd", "oath")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	claim := func(body string) string { return "(defn goal [] [] Bool true (prop holds [(n Int)] " + body + "))" }
	holds, fails := claim("(< n (+ n 1))"), claim("(< n 0)")
	for path, src := range map[string]string{
		"true/holds": holds, "false/fails": fails,
		"swapped/fails": fails, "false/swapped": holds, "broken/unclosed": "(defn",
	} {
		path = filepath.Join(c.dir, path+".oath")
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(src), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	tests := []struct{ suite, only, row, err string }{
		{"true", "", "| 1 of 1 | 0 | 0 |", ""},
		{"false", "fails", "| 1 of 1 | 0 | 0 |", ""},
		{"false", "", "| 1 of 2 | 0 | 1 |", "1 wrong verdicts"},
		{"swapped", "", "| 0 of 1 | 0 | 1 |", "1 wrong verdicts"},
		{"broken", "", "| 0 of 1 | 0 | 0 |", "1 errors"},
		{"true", "nothing", "", "no problem"},
	}
	for _, tt := range tests {
		c.suites, c.only = []string{tt.suite}, regexp.MustCompile(tt.only)
		var out strings.Builder
		err := run(t.Context(), c, &out)
		if !strings.Contains(out.String(), tt.row) || (err == nil) != (tt.err == "") || err != nil && !strings.Contains(err.Error(), tt.err) {
			t.Errorf("%+v: error %v, output:\n%s", tt, err, &out)
		}
	}
}
