package tactic_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// BenchmarkPrograms counts the properties of whole programs that both tiers prove
// with no guidance. All of them are true.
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
			var req prover.Request
			names := map[o1.PropRef]string{}
			for _, d := range p.Definitions {
				for i, name := range d.Naming.Props {
					ref := o1.PropRef{Def: d.ID, Prop: i}
					req.Goals, names[ref] = append(req.Goals, ref), d.Name+"."+name
				}
			}
			for b.Loop() {
				results, err := prover.Prove(b.Context(), p.Real, theorem.NewLedger(), solver, req)
				if err != nil {
					b.Fatal(err)
				}
				var left []string
				for _, ref := range req.Goals {
					switch verdict := results[ref].Verdict; verdict {
					case smt.Proven:
					case smt.Open, smt.Aborted:
						left = append(left, names[ref])
					default:
						b.Errorf("%s: %s", names[ref], verdict)
					}
				}
				b.Log("left:", left)
				b.ReportMetric(float64(len(req.Goals)-len(left)), "proven")
				b.ReportMetric(float64(len(left)), "left")
			}
		})
	}
}
