// Package z3test gives tests a real Z3. Without one the test is skipped, or in
// CI fails.
package z3test

import (
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

// Solver returns a pool over whatever version of Z3 is installed, with no
// cache. It is closed when the test ends.
func Solver(t testing.TB) *z3.Pool {
	t.Helper()
	pool, _ := open(t)
	return pool
}

// Pinned is [Solver] for a test whose outcome depends on the exact version.
func Pinned(t testing.TB) *z3.Pool {
	t.Helper()
	pool, version := open(t)
	if version != smt.PinnedVersion {
		testenv.Missing(t, "this test needs Z3 %s, not %s; run `oath solver install`", smt.PinnedVersion, version)
	}
	return pool
}

func open(t testing.TB) (*z3.Pool, string) {
	t.Helper()
	pool := z3.NewPool(z3.Options{})
	t.Cleanup(func() { pool.Close() })
	version, err := pool.Version(t.Context())
	if err != nil {
		testenv.Missing(t, "%v", err)
	}
	return pool, version
}
