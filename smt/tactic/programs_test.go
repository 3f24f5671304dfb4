package tactic_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt"
)

// BenchmarkPrograms counts the properties of whole programs that both tiers prove
// with no guidance, as `oath test` does. All of them are true. The search was not tuned on
// rooms and scores.
func BenchmarkPrograms(b *testing.B) {
	own, _ := filepath.Glob("testdata/programs/*.oath")
	shared, _ := filepath.Glob(filepath.Join(testenv.Shared(b, "programs"), "*.oath"))
	solver := z3test.Pinned(b)
	for _, file := range append(own, shared...) {
		b.Run(strings.TrimSuffix(filepath.Base(file), ".oath"), func(b *testing.B) {
			p, err := project.Load(file)
			if err != nil || p.Err() != nil {
				b.Fatal(err, p.Err())
			}
			for b.Loop() {
				result, err := p.Test(b.Context(), project.TestOptions{Solver: solver, ReadOnly: true, Effort: smt.Normal})
				if err != nil {
					b.Fatal(err)
				}
				var proven, left []string
				for _, f := range result.Functions {
					for _, prop := range f.Props {
						switch name := f.Name + "." + prop.Name; prop.Verdict {
						case smt.Proven:
							proven = append(proven, name)
						case smt.Open, smt.Aborted:
							left = append(left, name)
						default:
							b.Errorf("%s: %s", name, prop.Verdict)
						}
					}
				}
				b.Log("left:", left)
				b.ReportMetric(float64(len(proven)), "proven")
				b.ReportMetric(float64(len(left)), "left")
			}
		})
	}
}
