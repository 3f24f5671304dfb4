package smt_test

import (
	"os"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// TestSharedCases holds the programs that the reference kernel gets wrong. Each
// entry has the verdicts of the function check or, if it has no properties, its
// termination.
func TestSharedCases(t *testing.T) {
	want := map[string]string{
		"aliased-recursive-function":  "proven",
		"builtin-sort-name":           "proven",
		"constructor-name-collision":  "refuted",
		"datatype-two-versions":       "refuted",
		"diverging-callee":            "faults",
		"empty-record":                "proven",
		"field-name-collision":        "refuted",
		"function-equality-generic":   "faults",
		"function-equality-in-data":   "faults",
		"function-name-collision":     "refuted",
		"induction-sort-mismatch":     "proven refuted",
		"int-div-zero":                "faults",
		"lambda-in-measure-body":      "proven",
		"negative-in-container":       "rejected",
		"nested-datatype":             "proven",
		"opaque-callee-sat":           "open",
		"ranking-generic-argument":    "measure",
		"ranking-generic-match":       "measure",
		"ranking-nonlinear":           "unknown",
		"rat-div-zero":                "faults",
		"rat-sqrt-two":                "real-witness",
		"record-data-collision":       "refuted",
		"record-literal-first":        "proven refuted",
		"record-sort-collision":       "refuted",
		"sort-name-starts-with-digit": "proven",
		"to-float-overflow":           "refuted",
		"uninhabited-datatype":        "refuted falsified",
	}
	solver := z3test.Pinned(t)
	for _, file := range must(os.ReadDir(testenv.Shared(t, "cases", "prover"))) {
		name := strings.TrimSuffix(file.Name(), ".oath")
		t.Run(name, func(t *testing.T) {
			src := string(testenv.ReadFile(t, testenv.Shared(t, "cases", "prover", file.Name())))
			got := "rejected"
			if _, err := syntax.Load(o1.NewMemory(nil), src); err == nil {
				env := load(t, solver, src)
				if got = verdicts(prove(t, env, solver, "check", smt.Options{Effort: smt.Quick})); got == "" {
					got = string(must(env.Meta(must(env.Resolve("check")))).Termination)
				}
			}
			if got != want[name] {
				t.Errorf("got %q, want %q", got, want[name])
			}
		})
	}
}

func TestRanksBoundsInlining(t *testing.T) {
	src := testenv.ReadFile(t, testenv.Shared(t, "cases", "limits", "doubling-call-chain.oath"))
	env := load(t, z3test.Solver(t), string(src))
	if got := must(env.Meta(must(env.Resolve("down")))).Termination; got != o1.Measure {
		t.Errorf("down is %s, want measure", got)
	}
}
