package audit_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/smt"
)

func TestASecondSolverIsCountedOrMissed(t *testing.T) {
	s := newShop(t)
	s.put(kernel.Submitter{}, f)
	s.prove()
	t.Setenv("OATH_CVC5", testenv.Program(t, "cvc5"))
	if r := s.audit(audit.Options{SecondSolver: true}); r.Outcome != audit.Pass || r.SecondSolver.Confirmed == 0 {
		t.Errorf("with cvc5: %+v", r)
	}
	t.Setenv("OATH_CVC5", filepath.Join(t.TempDir(), "absent"))
	if r := s.audit(audit.Options{SecondSolver: true}); r.Outcome != audit.Incomplete || r.Gaps[0].Reason != audit.NoSolver {
		t.Errorf("without: %+v", r)
	}
}

// never900 is false, on an input that no search by evaluation finds.
const never900 = `(defn f [] [(n Int)] Int (+ (* 7919 n) 13) (prop never [(n Int)] (not (== (% (f n) 1000003) 900))))`

// credulous is a Z3 with a bug: it finds everything unsatisfiable.
type credulous struct{}

func (credulous) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat\n(:rlimit 5)\n", Version: smt.PinnedVersion}, nil
}
