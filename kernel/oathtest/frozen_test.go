package oathtest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel/oathtest"
	"github.com/oath/oath/kernel/project"
)

// Frozen fails the test that it is given, so this one runs again as a child to see that.
func TestFrozen(t *testing.T) {
	if dir := os.Getenv("OATHTEST_PROJECT"); dir != "" {
		oathtest.Frozen(t, dir)
		return
	}
	dir := t.TempDir()
	write := func(name, src string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(src), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("old.oath", `(defn double [] [(n Int)] Int (+ n n) (prop even [(n Int)] (== (% (double n) 2) 0)))`)
	p, err := project.Load(dir)
	if err == nil {
		_, err = p.Test(t.Context(), project.TestOptions{Solver: z3test.Pinned(t)})
	}
	if err != nil {
		t.Fatal(err)
	}
	write("new.oath", `(defn next [] [(n Int)] Int (+ n 1) (prop grows [(n Int)] (< n (next n))) (prop small [(n Int)] (< (next n) 5)))`)

	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", "^TestFrozen$")
	child.Env = append(os.Environ(), "OATHTEST_PROJECT="+dir)
	out, _ := child.CombinedOutput()
	for _, want := range []string{"PASS: TestFrozen/double.even", "FAIL: TestFrozen/next.grows", "FAIL: TestFrozen/next.small", "new.oath:1:", "n = 4"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}
