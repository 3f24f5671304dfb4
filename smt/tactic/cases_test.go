package tactic_test

import (
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt"
)

// Every property of these folders is true, and every function total but for one
// that is only run.
func TestSharedCases(t *testing.T) {
	solver := z3test.Pinned(t)
	for _, folder := range []string{"termination", "arithmetic"} {
		files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "cases", folder), "*.oath"))
		if err != nil || len(files) == 0 {
			t.Fatalf("no programs: %v", err)
		}
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				p := loadBare(t, string(testenv.ReadFile(t, file)))
				for _, d := range p.defs {
					for _, name := range d.Naming.Props {
						if r := p.prove(t, solver, name); r.Verdict() != smt.Proven || !r.Theorem.NoFault() {
							t.Errorf("%s: got %s, %+v", name, r.Verdict(), r.Certificate)
						}
					}
				}
			})
		}
	}
}
