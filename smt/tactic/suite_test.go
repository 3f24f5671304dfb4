package tactic_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// One problem for each technique. `make bench-tip` runs them all.
func TestTIPSample(t *testing.T) {
	tests := []struct {
		problem, needs string
		want           smt.Verdict
	}{
		{"isaplanner/prop_78", "a conditional lemma", smt.Proven},
		{"isaplanner/prop_85", "a generalisation with a new condition", smt.Proven},
		{"prod/prop_28", "an accumulator", smt.Proven},
		{"prod/prop_33", "a product in a closed form", smt.Proven},
		{"tip2015/sort_nat_QSortCount", "recursion on a filtered list", smt.Proven},
		{"tip2015/sort_nat_NMSortTDCount", "recursion on a split list", smt.Proven},
		{"tip2015/weird_nat_op_spec", "a lexicographic measure", smt.Proven},
		{"false/graph_d5", "a deep search", smt.Refuted},
		{"false/regexp_find3", "enumeration", smt.Refuted},
	}
	solver := z3test.Pinned(t)
	for _, tt := range tests {
		t.Run(tt.problem, func(t *testing.T) {
			p := loadBare(t, string(testenv.ReadFile(t, testenv.Shared(t, "tip", tt.problem+".oath"))))
			if r := p.prove(t, solver, "holds"); r.Verdict() != tt.want {
				t.Errorf("got %s, want %s; it needs %s", r.Verdict(), tt.want, tt.needs)
			}
		})
	}
}

// BenchmarkTIP counts the verdicts of this tier alone on each suite. With no
// timeout, the counts are the same on every machine.
func BenchmarkTIP(b *testing.B) {
	solver := z3test.Pinned(b)
	for _, suite := range []string{"isaplanner", "prod", "tip2015", "false"} {
		b.Run(suite, func(b *testing.B) {
			files, err := filepath.Glob(filepath.Join(testenv.Shared(b, "tip", suite), "*.oath"))
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				counts := map[smt.Verdict]float64{}
				for _, file := range files {
					counts[loadBare(b, string(testenv.ReadFile(b, file))).prove(b, solver, "holds").Verdict()]++
				}
				for verdict, n := range counts {
					b.ReportMetric(n, verdict.String())
				}
			}
		})
	}
}

// BenchmarkOpenRows counts how many of the properties that the public suite
// lists as open are proven, with the published proofs and its own as lemmas.
func BenchmarkOpenRows(b *testing.B) {
	solver, rows := z3test.Pinned(b), string(testenv.ReadFile(b, testenv.Suite(b, "expected", "proofs.tsv")))
	for b.Loop() {
		p, proven, open := program{Memory: testenv.Published(b)}, 0, 0
		for line := range strings.Lines(rows) {
			row := strings.Fields(line)
			if len(row) != 4 || row[3] != "open" {
				continue
			}
			i, err := strconv.Atoi(row[1])
			if err != nil {
				b.Fatal(err)
			}
			ref := o1.PropRef{Def: p.id(b, row[0]), Prop: i}
			r, err := tactic.Prove(b.Context(), p, solver, ref, smt.Normal)
			if err != nil {
				b.Fatal(err)
			}
			if r.Verdict() == smt.Proven {
				proven++
				record(b, p.Memory, ref)
			} else {
				open++
				b.Logf("%s.%s: %s", row[0], row[2], r.Verdict())
			}
		}
		b.ReportMetric(float64(proven), "proven")
		b.ReportMetric(float64(open), "left")
	}
}
