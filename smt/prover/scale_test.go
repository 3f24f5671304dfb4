package prover_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// chain has n functions, each of which calls the one before.
func chain(t testing.TB, n int) *program {
	var src strings.Builder
	src.WriteString("(defn f0 [] [(n Int)] Int n)")
	for i := 1; i < n; i++ {
		fmt.Fprintf(&src, "(defn f%d [] [(n Int)] Int (if (== n 123456789) (f%d n) n) (prop same [(n Int)] (== (f%[1]d n) n)))", i, i-1)
	}
	return load(t, src.String())
}

// tree has n functions with 2.5 properties each, whose calls form a binary tree.
func tree(t testing.TB, n int) *program {
	var src strings.Builder
	src.WriteString("(defn f0 [] [(n Int)] Int n)")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&src, `(defn f%d [] [(n Int)] Int (if (< n %[1]d) n (f%d (+ n 1)))
			(prop low [(n Int)] (if (< n 0) (== (f%[1]d n) n) true)) (prop rises [(n Int)] (<= n (f%[1]d n)))`, i, i/2)
		if i%2 == 0 {
			fmt.Fprintf(&src, " (prop zero [] (== (f%d 0) 0))", i)
		}
		src.WriteString(")")
	}
	return load(t, src.String())
}

type countingEnv struct {
	o1.Env
	lookups atomic.Int64
}

func (e *countingEnv) Def(id o1.ID) (o1.Def, error) {
	e.lookups.Add(1)
	return e.Env.Def(id)
}

// proveAll returns how many definitions it looked up for each property.
func (p *program) proveAll(solver smt.Solver) float64 {
	env, goals := &countingEnv{Env: p.env}, slices.Collect(maps.Values(p.props))
	found, err := prover.Prove(p.t.Context(), env, theorem.NewLedger(), solver, prover.Request{Goals: goals})
	for _, goal := range goals {
		if !found[goal].Proven() || err != nil {
			p.t.Fatalf("%+v, error %v", found[goal], err)
		}
	}
	return float64(env.lookups.Load()) / float64(len(goals))
}

func TestTheWorkOnAGoalDoesNotGrowWithTheProgram(t *testing.T) {
	// Eight times the functions have calls twice as deep.
	if small, large := tree(t, 10).proveAll(agreeable{}), tree(t, 80).proveAll(agreeable{}); large > 3*small {
		t.Errorf("%.0f lookups for each property of a small program, and %.0f in a large one", small, large)
	}
}

// BenchmarkProve times all but the solver, which agrees at once.
func BenchmarkProve(b *testing.B) {
	for _, functions := range []int{200, 2000} {
		b.Run(fmt.Sprint(functions), func(b *testing.B) {
			p := tree(b, functions)
			for b.Loop() {
				b.ReportMetric(p.proveAll(agreeable{}), "lookups/property")
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(p.props)), "µs/property")
		})
	}
}
