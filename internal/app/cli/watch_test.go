//go:build unix

package cli_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWatchChecksEachSave(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.oath")
	save := func(src string) { // by a rename, as many editors do
		t.Helper()
		if err := os.WriteFile(path+"~", []byte(src), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(path+"~", path); err != nil {
			t.Fatal(err)
		}
	}
	save("(defn a [] [] Int true)")

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // only ends a run that hangs
	defer cancel()
	cmd := exec.CommandContext(ctx, "oath", "check", "--watch", "--store", filepath.Join(dir, "store"), path)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	expect := func(totals string) {
		t.Helper()
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "mistakes:") {
		}
		if !strings.HasPrefix(lines.Text(), totals) {
			t.Fatalf("got %q, want %q", lines.Text(), totals)
		}
	}

	expect("mistakes: 1, falsified: 0, passed: 0")
	save("(defn a [] [] Int 1234)")
	expect("mistakes: 0, falsified: 0, passed: 1")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Errorf("the last check passed, but the command ended with %v", err)
	}
}
