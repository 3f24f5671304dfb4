//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt/z3"
)

func TestAKilledWorkerLosesNoJob(t *testing.T) {
	solver, err := z3.Find()
	if err != nil {
		testenv.Missing(t, "%v", err)
	}
	dir := t.TempDir()
	oath := func(solver string, args ...string) *exec.Cmd {
		cmd := exec.Command("oath", args...)
		cmd.Env = append(os.Environ(), "OATH_STORE="+dir, "OATH_CACHE="+t.TempDir(), "OATH_Z3="+solver, "OATH_KEY=")
		return cmd
	}
	expect := func(want string, args ...string) {
		t.Helper()
		if out, err := oath(solver, args...).CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("oath %s: %v, and no %q in\n%s", args, err, want, out)
		}
	}
	writeIn(t, dir, "policy.json", `{"rules":[{"names":["*"],"require_proven":true}]}`)
	expect("PENDING", "put", writeIn(t, dir, "id.oath", "(defn id [] [(x Int)] Int x (prop p [(x Int)] (== (id x) x)))"))

	// This solver kills the worker that starts it, which then holds the lease.
	fatal := writeIn(t, dir, "fatal-z3", "#!/bin/sh\nkill -9 $PPID\n")
	if err := os.Chmod(fatal, 0o700); err != nil {
		t.Fatal(err)
	}
	worker := oath(fatal, "prove-worker", "--once")
	worker.Run()
	leases, _ := filepath.Glob(filepath.Join(dir, "proofq", "*.lease"))
	if worker.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL || len(leases) != 1 {
		t.Fatalf("the worker ended with %v, and left the leases %v", worker.ProcessState, leases)
	}
	expect("✓ id", "prove-worker", "--once")
	expect("PROVEN", "ls")
}
