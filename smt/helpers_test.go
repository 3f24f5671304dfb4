package smt_test

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/soundness"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func changeMeta(env *o1.Memory, id o1.ID, change func(*o1.Meta)) {
	meta := must(env.Meta(id)).Clone()
	change(meta)
	env.SetMeta(id, meta)
}

// load defines a program in memory, with its termination verdicts.
func load(t testing.TB, solver smt.Solver, src string) *o1.Memory {
	t.Helper()
	env, _, err := soundness.Load(t.Context(), solver, src)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

var ledgers sync.Map

// ledgerOf returns the one that prove uses for env.
func ledgerOf(env *o1.Memory) *theorem.Ledger {
	l, _ := ledgers.LoadOrStore(env, theorem.NewLedger())
	return l.(*theorem.Ledger)
}

// prove proves one function and records the outcome, as a kernel would.
func prove(t testing.TB, env *o1.Memory, solver smt.Solver, name string, opts smt.Options) smt.Report {
	t.Helper()
	id := must(env.Resolve(name))
	opts.Ledger = cmp.Or(opts.Ledger, ledgerOf(env))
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

var quick = smt.Options{Effort: smt.Quick}

// lists starts the programs that need one.
const lists = `
(data List [a] (Nil) (Cons a (List a)))
(defn len [a] [(xs (List a))] Int (match xs ((Nil) 0) ((Cons h t) (+ 1 (len [a] t))))
  (prop non-negative [(xs (List Int))] (<= 0 (len xs))))
(defn cat [a] [(xs (List a)) (ys (List a))] (List a)
  (match xs ((Nil) ys) ((Cons h t) (Cons h (cat [a] t ys))))
  (prop unit [(xs (List Int))] (== (cat xs (Nil)) xs))
  (prop assoc [(x (List Int)) (y (List Int)) (z (List Int))] (== (cat (cat x y) z) (cat x (cat y z)))))
`

// A solveFunc is a scripted solver.
type solveFunc func(smt.Attempt) (smt.Answer, error)

func (f solveFunc) Solve(_ context.Context, a smt.Attempt) (smt.Answer, error) { return f(a) }

// A spy notes the attempts that it passes on.
type spy struct {
	smt.Solver
	mu       sync.Mutex
	attempts []smt.Attempt
}

func (s *spy) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	s.mu.Lock()
	s.attempts = append(s.attempts, a)
	s.mu.Unlock()
	return s.Solver.Solve(ctx, a)
}
