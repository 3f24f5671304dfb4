package z3_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

const (
	easyUnsat = "(declare-const x Int)\n(assert (not (< x (+ x 1))))\n(check-sat)\n(get-model)\n"
	easySat   = "(declare-const x Int)\n(assert (= (* 2 x) 14))\n(check-sat)\n(get-model)\n"
	// Three cubes that sum to 33: the least solution has sixteen digits.
	hopeless = "(declare-const x Int)(declare-const y Int)(declare-const z Int)\n" +
		"(assert (= (+ (* x x x) (* y y y) (* z z z)) 33))\n(check-sat)\n"
)

func judge(t testing.TB, s smt.Solver, a smt.Attempt) smt.Judgement {
	t.Helper()
	answer, err := s.Solve(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	return smt.Judge(a, answer)
}

// fresh runs an attempt as SPEC §7.1 describes it, in a process of its own.
func fresh(t testing.TB, a smt.Attempt) smt.Judgement {
	t.Helper()
	path, err := z3.Find()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(path, "-in")
	cmd.Stdin = strings.NewReader(fmt.Sprintf("(set-option :rlimit %d)\n%s\n(get-info :rlimit)\n(get-info :reason-unknown)\n", a.Rlimit, a.Script))
	output, _ := cmd.Output() // a harmless error line makes Z3 exit 1
	return smt.Judge(a, smt.Answer{Output: string(output)})
}

func TestFindings(t *testing.T) {
	pool := z3test.Solver(t)
	tests := []struct {
		name, script string
		want         smt.Finding
		text         string // part of the model or the reason
	}{
		{"unsat", easyUnsat, smt.Unsat, ""},
		{"sat", easySat, smt.Sat, "7"},
		{"exhausted", hopeless, smt.Exhausted, ""},
		{"error, then unsat", "(assert false)\n(assert nobody)\n(check-sat)\n", smt.Invalid, "line 2 column"},
		{"nothing is left declared", "(assert (= x 1))\n(check-sat)\n", smt.Invalid, "line 1 column"},
		{"more errors than a pipe holds", strings.Repeat("(assert nobody)\n", 50_000) + "(check-sat)", smt.Invalid, "nobody"},
		{"sat after errors", easySat, smt.Sat, "7"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := judge(t, pool, smt.Attempt{Script: tt.script, Rlimit: 2000})
			if got.Finding != tt.want || !strings.Contains(got.Model+got.Reason, tt.text) {
				t.Errorf("got %+v, want %v with %q", got, tt.want, tt.text)
			}
		})
	}
}

func TestPoolAnswersAsFreshProcessesDo(t *testing.T) {
	pool := z3test.Pinned(t)
	files, err := filepath.Glob(filepath.Join(testenv.Suite(t, "fixtures", "prove", "scripts"), "*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts in the suite: %v", err)
	}
	scripts := []string{easyUnsat, hopeless, easySat}
	for _, file := range files {
		scripts = append(scripts, string(testenv.ReadFile(t, file)))
	}
	for i, script := range scripts {
		for _, budget := range []uint64{50, 15_000, 1000} {
			a := smt.Attempt{Script: script, Rlimit: budget}
			if got, want := judge(t, pool, a), fresh(t, a); got != want {
				t.Errorf("script %d at %d: the pool gives %+v, a fresh process %+v", i, budget, got, want)
			}
		}
	}
}

func BenchmarkSmallAttempt(b *testing.B) {
	pool := z3test.Solver(b)
	a := smt.Attempt{Script: easyUnsat, Rlimit: 15_000}
	b.Run("fresh", func(b *testing.B) {
		for b.Loop() {
			fresh(b, a)
		}
	})
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			pool := z3.NewPool(z3.Options{})
			judge(b, pool, a)
			pool.Close()
		}
	})
	b.Run("pooled", func(b *testing.B) {
		for b.Loop() {
			judge(b, pool, a)
		}
	})
	b.Run("version", func(b *testing.B) {
		for b.Loop() {
			pool := z3.NewPool(z3.Options{})
			if _, err := pool.Version(b.Context()); err != nil {
				b.Fatal(err)
			}
			pool.Close()
		}
	})
}
