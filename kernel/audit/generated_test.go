package audit_test

import (
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
)

var programCount = flag.Int("programs", 8, "how many generated programs to audit")

// What the kernel itself records is never an overclaim, and a fault that the
// evaluator meets is never missed as a hidden panic.
func TestGeneratedPrograms(t *testing.T) {
	generator := programs.WellTyped(programs.Options{Without: programs.Runaway, HostileNames: true})
	panics := []eval.Error{eval.ErrDivideByZero, eval.ErrModuloByZero, eval.ErrRatOfFloat, eval.ErrFloorOfFloat, eval.ErrFunctionEqual}
	for seed := range *programCount {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			src := generator.Example(seed).Source()
			s := newShop(t, src)
			s.prove()
			_, err := s.Mutate(t.Context(), kernel.Selection{All: true}, kernel.MutateOptions{})
			s.ok(err)
			r := s.audit(audit.Options{Profile: audit.Strict})
			foreseen := slices.ContainsFunc(r.Findings, func(f audit.Finding) bool { return f.Rule == "hidden-panic" })
			for _, f := range r.Findings {
				panicked := slices.ContainsFunc(panics, func(e eval.Error) bool { return strings.Contains(f.Message, "runtime error: "+e.Error()) })
				if panicked && !foreseen || slices.Contains([]string{"overclaim", "damaged-object", "damaged-journal", "unexplained-binding"}, f.Rule) {
					t.Errorf("%+v\n%s", f, src)
				}
			}
			for _, g := range r.Gaps {
				if g.Reason != audit.Open {
					t.Errorf("%+v\n%s", g, src)
				}
			}
		})
	}
}
