package smt_test

import (
	"errors"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// Each property of f is false, and would follow if its strategy lacked the
// condition that names the case. Replay applies the strategy with no testing
// and no search for a counterexample first, either of which would hide that.
func TestNoStrategyProvesAFalsehood(t *testing.T) {
	const naturals = `(data N [] (Z) (S N))`
	const countdown = `(defn f [] [(n Int)] Int (if (<= n 0) 0 (if (< n 10) (f (- n 1)) (f (- n 2))))`
	var (
		direct        = smt.Strategy{Kind: smt.Direct}
		structural    = smt.Strategy{Kind: smt.Structural, Binders: []int{0}}
		lexicographic = smt.Strategy{Kind: smt.Lexicographic, Binders: []int{0, 1}}
		recursion     = smt.Strategy{Kind: smt.Recursion}
	)
	claim := func(binders, body string) string {
		return `(defn f [] [] Int 0 (prop p [` + binders + `] ` + body + `))`
	}
	tests := []struct {
		name     string
		strategy smt.Strategy
		src      string
	}{
		{"totality", direct, `(defn bad [] [(n Int)] Int (+ 1 (bad n)))` + claim("(n Int)", `(== (bad n) 7)`)},
		{"truncation", direct, claim("(n Int)", `(<= (* 2 (/ n 2)) n)`)},
		{"remainder", direct, claim("(n Int)", `(<= 0 (% n 2))`)},
		{"fp-eq", direct, claim("(x Float)", `(fp-eq x x)`)},
		{"rounding", direct, claim("(r Rat)", `(< (to-float r) inff)`)},
		{"base", structural, claim("(a N)", `(not (== a (Z)))`)},
		{"step", structural, claim("(a N)", `(== a (Z))`)},
		{"outer base", lexicographic, claim("(a N) (b N)", `false`)},
		{"outer step", lexicographic, claim("(a N) (b N)", `(== a (Z))`)},
		{"inner step", lexicographic, claim("(a N) (b N)", `(not (or (and (== a (S (S (Z)))) (== b (Z))) (and (== a (S (Z))) (== b (S (Z))))))`)},
		{"no call", recursion, countdown + `(prop p [(n Int)] (== (f n) 1)))`},
		{"every call", recursion, countdown + `(prop p [(n Int)] (< n 10)))`},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			env := load(t, solver, naturals+tt.src)
			c := &smt.Certificate{Proof: smt.Proof{Strategy: tt.strategy, Rlimit: smt.Quick.Rlimit()}}
			r := must(smt.Replay(t.Context(), env, solver, propRef(env, "f", "0"), c))
			if r.Certificate != nil || r.Verdict() == smt.Aborted || r.Verdict() == smt.Unsupported {
				t.Errorf("got %s (%s) with certificate %+v, want a valid attempt that proves nothing", r.Verdict(), r.Detail, r.Certificate)
			}
		})
	}
}

func TestNoInductionAlongAnEndlessRecursion(t *testing.T) {
	solver := z3test.Solver(t)
	env := load(t, solver, `(defn f [] [(n Int)] Int (f n) (prop p [(n Int)] (< n 900)))`)
	c := &smt.Certificate{Proof: smt.Proof{Strategy: smt.Strategy{Kind: smt.Recursion}, Rlimit: smt.Quick.Rlimit()}}
	if r, err := smt.Replay(t.Context(), env, solver, propRef(env, "f", "0"), c); !errors.Is(err, smt.ErrBadCertificate) {
		t.Errorf("got %s, error %v", r.Verdict(), err)
	}
}

// Termination analysis never calls such a constant total, but metadata can.
func TestOnlyAFunctionWithParametersIsTotal(t *testing.T) {
	solver := z3test.Solver(t)
	env := load(t, solver, `(defn f [] [] Int (+ 1 (f)) (prop p [] (== (f) 7)))`)
	goal := propRef(env, "f", "0")
	changeMeta(env, goal.Def, func(m *o1.Meta) { m.Termination = o1.Measure })
	c := &smt.Certificate{Proof: smt.Proof{Strategy: smt.Strategy{Kind: smt.Direct}, Rlimit: smt.Quick.Rlimit()}}
	if r := must(smt.Replay(t.Context(), env, solver, goal, c)); r.Certificate != nil {
		t.Errorf("got %s with certificate %+v", r.Verdict(), r.Certificate)
	}
}

// In each body one call of f counts down, and another does not.
func TestRanksSeesEveryCall(t *testing.T) {
	const helpers = `(data H [] (H (-> Int Int)))
		(defn same [a] [(x a)] Bool (== x x))
		(defn at-one [] [(g (-> Int Int))] Int (g 1))`
	solver := z3test.Solver(t)
	for name, body := range map[string]string{
		"at the same point":         `(f n h)`,
		"in an argument":            `(f (- n 1) (H (let (k Int (f n h)) (match h ((H g) g)))))`,
		"under an opaque condition": `(if (== (at-one (fn [(x Int)] x)) 1) (f n h) (f (- n 1) h))`,
		"in a lambda":               `(at-one (fn [(x Int)] (f n h)))`,
		"after == on functions":     `(if (same h) 0 (f n h))`,
	} {
		env := load(t, solver, helpers+`(defn f [] [(n Int) (h H)] Int (if (<= n 0) 0 (+ (f (- n 1) h) `+body+`)))`)
		if got := must(env.Meta(must(env.Resolve("f")))).Termination; got != o1.Unknown {
			t.Errorf("a call %s: f is %s, want unknown", name, got)
		}
	}
}

// The solver's Real has points that no Rat has, and one of those refutes nothing.
func TestAnIrrationalIsNoCounterexample(t *testing.T) {
	solver := z3test.Pinned(t)
	env := load(t, solver, `(defn f [] [(x Rat)] Rat (* x x) (prop p [(x Rat)] (not (== (f x) 3/1))))`)
	if r := prove(t, env, solver, "f", quick).Results[0]; r.Verdict() != smt.RealWitness || r.Witness != nil {
		t.Errorf("got %s with witness %v, want real-witness with none", r.Verdict(), r.Witness)
	}
}
