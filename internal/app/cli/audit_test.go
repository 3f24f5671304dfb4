package cli_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
)

// A yesSolver finds every script unsatisfiable.
type yesSolver struct{}

func (yesSolver) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat\n(:rlimit 10)\n(:reason-unknown \"\")\n", Version: smt.PinnedVersion}, nil
}

func (yesSolver) Version(context.Context) (string, error) { return smt.PinnedVersion, nil }

func TestAuditIgnoresAPoisonedCache(t *testing.T) {
	z3test.Pinned(t)
	t.Setenv("OATH_CACHE", t.TempDir())
	answers, err := cache.DefaultDir()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	k, err := kernel.Open(dir, kernel.Options{Solver: cache.New(yesSolver{}, answers)})
	if err != nil {
		t.Fatal(err)
	}
	const rare = `(defn rare [] [(x Int)] Int (if (== (* x 7919) 7821232026) 1 0) (prop zero [(x Int)] (== (rare x) 0)))`
	if _, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(rare)}}}); err != nil {
		t.Fatal(err)
	}
	if _, err := k.Prove(t.Context(), kernel.Named("rare"), kernel.ProveOptions{SpecOnly: true, ReadOnly: true}); err != nil {
		t.Fatal(err)
	}

	// The poison works: with the real Z3 behind that cache, a false property is proven.
	if out, err := exec.Command("oath", "prove", "--store", dir, "--spec-only", "--json", "rare").Output(); err != nil || !strings.Contains(string(out), `"verdict": "proven"`) {
		t.Fatalf("%v\n%s", err, out)
	}
	audit := exec.Command("oath", "audit", "--store", dir, "--profile", "proven", "rare")
	if out, _ := audit.Output(); audit.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "✗ overclaim: rare") {
		t.Errorf("exit code %d\n%s", audit.ProcessState.ExitCode(), out)
	}
}
