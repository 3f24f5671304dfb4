package smt_test

import (
	"os"
	"strings"
	"testing"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/internal/testenv"
	"github.com/oath/oath/internal/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// load defines a program in memory, with its termination verdicts.
func load(t testing.TB, solver smt.Solver, src string) *o1.Memory {
	t.Helper()
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, src)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range defs {
		f, ok := d.Def.(*o1.Func)
		if !ok {
			continue
		}
		totality, err := analysis.Termination(env, f, func(f *o1.Func) (bool, error) { return smt.Ranks(t.Context(), env, solver, f) })
		if err != nil {
			t.Fatal(err)
		}
		changeMeta(env, d.ID, func(m *o1.Meta) { m.Termination = totality.Verdict })
	}
	return env
}

// prove proves one function and records the outcome, as a kernel would.
func prove(t testing.TB, env *o1.Memory, solver smt.Solver, name string, opts smt.Options) smt.Report {
	t.Helper()
	id := must(env.Resolve(name))
	report, err := smt.Prove(t.Context(), env, solver, id, opts)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	changeMeta(env, id, func(m *o1.Meta) { m.ProvenProps = report.Proven })
	return report
}

// verdicts lists the verdicts of the first properties, such as "proven open".
func verdicts(r smt.Report) string {
	var all []string
	for i := range len(r.Results) {
		all = append(all, r.Results[i].Verdict().String())
	}
	return strings.Join(all, " ")
}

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
		"to-float-overflow":           "open",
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
