package smt_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/soundness"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

func TestGeneratedProofsSurviveEvaluation(t *testing.T) {
	solver := z3test.Solver(t)
	soundness.Check(t, solver, func(ctx context.Context, env *o1.Memory, id o1.ID) (map[int]smt.Result, error) {
		report, err := smt.Prove(ctx, env, solver, id, smt.Options{Effort: smt.Quick, Ledger: ledgerOf(env)})
		return report.Results, err
	})
}

// The search that judges proofs must itself see past the tests.
func TestWideSearchFindsFarFailures(t *testing.T) {
	env := load(t, nil, `(defn f [] [] Int 0
		(prop far [(n Int) (r Rat)] (not (and (== n 4242) (< 9999/1 r))))
		(prop divides [(n Int)] (== 0 (* 0 (/ 1 (- n 777))))))`)
	if soundness.Search(t.Context(), env, propRef(env, "f", "0"), false) == nil {
		t.Error("no counterexample")
	}
	divides := propRef(env, "f", "1")
	if soundness.Search(t.Context(), env, divides, true) == nil || soundness.Search(t.Context(), env, divides, false) != nil {
		t.Error("a fault must count just when none is said to be possible")
	}
}

// outcome is a verdict, with a mark on a proof that may not cover every input.
func outcome(r smt.Result) string {
	if r.Verdict() == smt.Proven && !r.Certificate.Safety.NoFault {
		return "proven where it returns"
	}
	return r.Verdict().String()
}

const twice = `(defn twice [a] [(g (-> a a)) (x a)] a (g (g x)))`

// The extended tier proves such properties, and leaves the second question to
// CheckFaults.
func TestFaultsInsideFunctionValues(t *testing.T) {
	const program = lists + twice + `
(defn sum-at [] [(gs (List (-> Int Int))) (x Int)] Int (match gs ((Nil) 0) ((Cons g rest) (+ (g x) (sum-at rest x)))))
(defn part [] [(k Int) (x Int)] Int (if (< 5000 k) (/ 1 (- (* 3 x) k)) 0))
(defn make [] [(k Int)] (-> Int Int) (let (j Int (+ k 1)) (part j)))
(defn f [] [] Int 0 (prop p [(k Int) (n Int)] (let (unused Int %s) true)))`
	tests := []struct {
		term   string
		faults bool
	}{
		{`(twice (part k) n)`, true},
		{`(twice (fn [(x Int)] (part k x)) n)`, true},
		{`(make k n)`, true},
		{`(let (g (-> Int Int Int) part) (g k n))`, true},
		{`((if (< n 0) (part 0) (part k)) n)`, true},
		{`((. {g (part k)} g) n)`, true},
		{`(sum-at (Cons (part 0) (Cons (part k) (Nil))) n)`, true},
		{`(sum-at (if (< n 0) (Nil [(-> Int Int)]) (Cons (make k) (Nil))) n)`, true},
		{`((if (== (* 3 n) k) (part 0) (part k)) n)`, false},
		{`((. {g (part k) h (part 0)} h) n)`, false},
		{`(twice (fn [(x Int)] (if (== (* 3 x) k) 0 (part k x))) n)`, false},
		{`(let (g (-> Int Int) (fn [(x Int)] (/ x 0))) n)`, false},
	}
	solver := z3test.Pinned(t)
	for _, tt := range tests {
		env := load(t, solver, fmt.Sprintf(program, tt.term))
		safety, w, err := smt.CheckFaults(t.Context(), env, solver, propRef(env, "f", "0"))
		if err != nil || safety.NoFault || (w != nil && w.Fault != nil) != tt.faults {
			t.Errorf("%s: %v, witness %+v, %v", tt.term, safety, w, err)
		}
	}
}

// Each program is about the last property of f.
func TestOutcomes(t *testing.T) {
	const far = `(if (== k 5000) %s true)`
	onlyFar := func(binders, claim string) string {
		return fmt.Sprintf(`(defn f [] [] Int 0 (prop p [(k Int) %s] `+far+`))`, binders, claim)
	}
	tests := []struct{ name, src, want string }{
		// Names.
		{"a constructor that spells a built-in", `(data real [] (to Int) (is))` + onlyFar("", `(== (to-rat k) (match (to 1) ((to n) 1/1) ((is) 0/1)))`), "refuted"},
		{"a constructor that spells a helper", `(data tquo [] (oath Int Int))` + onlyFar("(t tquo)", `(== (/ k 2) 2500)`), "proven"},
		{"a constructor that spells a function", `(data len_Int [] (fn (List Int)))` + onlyFar("(x len_Int)", `(== (len (Nil [Int])) 0)`), "proven"},
		{"an instance that spells a type", `(data List_Int [] (One))` + onlyFar("(u List_Int) (x (List Int)) (y (List Int))", `(== x y)`), "refuted"},
		{"a type that spells a binder", `(data b0 [] (A) (B)) (data _ [] (C Int))` + onlyFar("(x b0) (y _)", `(== x (A))`), "refuted"},
		{"a name that is SMT-LIB", `(data |x|#! [] (\assert) (:false))` + onlyFar("(x |x|#!)", `(== x (\assert))`), "refuted"},

		// Sorts.
		{"a cycle through a record", `(data Dir [] (File) (Dir {kids (List Dir) size Int}))` + onlyFar("(ds (List Dir))", `(== ds (Nil))`), "refuted"},
		{"a cycle through a function", `(data Tree [] (Leaf) (Fork (-> Int Tree)))` + onlyFar("(t Tree)", `(match t ((Leaf) true) ((Fork g) false))`), "refuted"},
		{"functions of itself", `(data D [] (E) (F (-> (-> D Bool) Bool)))` + onlyFar("", `(match (E) ((E) true) ((F g) false))`), "unsupported"},
		{"an empty type in a field", `(data Never [] (Never Never))` + onlyFar("", `(== (len (Nil [Never])) 1)`), "unsupported"},
		{"recursion at ever larger types", `(defn deep [a] [(x a) (xs (List Int))] Int (match xs ((Nil) 0) ((Cons h t) (deep [{l a r a}] {l x r x} t))))` +
			onlyFar("", `(== (deep 1 (Nil [Int])) 0)`), "unsupported"},

		// Numbers.
		{"whole rationals divide exactly", onlyFar("", `(== (/ 1/1 2/1) 0/1)`), "refuted"},
		{"division truncates", onlyFar("(n Int)", `(== (/ (neg n) 7) (neg (/ n 7)))`), "proven"},
		{"a constant that overflows", onlyFar("", `(== (to-float (* 1e200 1e200)) inff)`), "proven"},
		{"a variable that overflows", onlyFar("(r Rat)", `(< (to-float r) inff)`), "refuted"},
		{"a float model", onlyFar("(x Float)", `(not (== (neg x) 1.5e300f))`), "refuted"},
		{"narrowing", onlyFar("", `(== (floor 1.5f) 1)`), "unsupported"},
		{"narrowing an infinity", onlyFar("(x Float)", `(== (floor x) (floor x))`), "faults"},
		{"narrowing what has overflowed", onlyFar("(n Int)", `(== (* 0 (floor (to-float n))) 0)`), "faults"},

		// Models.
		{"a function model", onlyFar("(g (-> Int Bool Int))", `(not (and (== (g 3 true) 8) (== (g 4 true) 9)))`), "refuted"},
		{"a model that needs unrolling", onlyFar("(xs (List Int))", `(not (== (len (cat xs xs)) 4))`), "refuted"},
		{"an irrational with an unknown callee", `(defn id [] [(x Rat) (b Bool)] Rat (if b (id x false) x))` +
			onlyFar("(x Rat)", `(not (and (== (* x x) 2/1) (== (id x true) 0/1)))`), "open"},

		// The second question.
		{"a guarded divisor", onlyFar("(d Int)", `(if (== d 0) true (== (* 0 (/ k d)) 0))`), "proven"},
		{"or guards nothing", onlyFar("(d Int)", `(or (== d 0) (== (* 0 (/ k d)) 0))`), "faults"},
		{"an unused let", onlyFar("", `(let (x Int (% 1 0)) true)`), "faults"},
		{"a divisor that needs a lemma", onlyFar("(xs (List Int))", `(== (* 0 (/ 1 (+ 1 (len xs)))) 0)`), "proven"},
		{"a fault deep in a callee", `(defn inv [] [(xs (List Int))] Int (match xs ((Nil) 0) ((Cons h t) (+ (/ 1 h) (inv t)))))` +
			onlyFar("(xs (List Int))", `(let (x Int (inv (Cons 1 xs))) true)`), "faults"},
		{"a safe recursive callee", `(defn inv [] [(xs (List Int))] Int (match xs ((Nil) 0) ((Cons h t) (+ (if (< 0 h) (/ 1 h) 0) (inv t)))))` +
			onlyFar("(xs (List Int))", `(let (x Int (inv xs)) true)`), "proven"},
		{"a safe callee on a computed argument", `(defn inv [] [(xs (List Int))] Int (match xs ((Nil) 0) ((Cons h t) (+ (if (< 0 h) (/ 1 h) 0) (inv t)))))
			(defn upto [] [(n Int)] (List Int) (if (<= n 0) (Nil [Int]) (Cons n (upto (- n 1)))))
			(defn via [] [(xs (List Int)) (n Int)] Int (match xs ((Nil) (inv (upto n))) ((Cons h t) (via t h))))` +
			onlyFar("(xs (List Int))", `(let (x Int (via (cat xs xs) k)) true)`), "proven"},
		{"a callee that is safe only near its base", `(defn down [] [(n Int)] Int (if (<= n 0) 0 (+ (down (- n 1)) (/ 1 (- n 900000)))))` +
			onlyFar("", `(let (x Int (down 1000000)) true)`), "proven where it returns"},
		{"a loop after some steps", `(defn go [] [(n Int)] Int (if (<= n 0) 0 (if (== n 4999) (go n) (go (- n 1)))))` + onlyFar("", `(== (go k) (go k))`), "faults"},
		{"divergence that never repeats", `(defn up [] [(n Int)] Int (up (+ n 1)))` + onlyFar("", `(== (up k) (up k))`), "proven where it returns"},
		{"an equation with no solution", `(defn bad [] [(n Int)] Int (+ 1 (bad n)))` + onlyFar("", `(< (bad k) (bad k))`), "faults"},
		{"== that stops before a function", `(data H [] (No) (H (-> Int Int)))` + onlyFar("(h H)", `(or (== h (No)) true)`), "proven"},
		{"== on a function in a list", `(data H [] (H (-> Int Int)))` + onlyFar("(h (List H))", `(== h h)`), "faults"},
		{"a lemma that holds only where it returns", `(defn f [] [(n Int)] Int (* 0 (/ 1 (- n 5000)))
			(prop lemma [(n Int)] (== (f n) 0)) (prop p [(n Int)] (not (== n 5000))))`, "refuted"},

		// The fragment.
		{"a lambda argument", `(defn ap [] [(g (-> Int Int))] Int (g 1))` + onlyFar("", `(== (ap (fn [(x Int)] x)) 1)`), "unsupported"},
		{"a model through a lambda", twice + onlyFar("(n Int)", `(not (== (twice (fn [(x Int)] (+ x k)) n) 7))`), "refuted"},
		{"a model through a partial call", twice + onlyFar("(n Int)", `(not (== (len (twice (cat [Int] (Cons n (Nil))) (Nil))) n))`), "refuted"},
		{"a script past the limit", onlyFar("", strings.Repeat("(let (k Int (+ k k)) ", 40)+"(< 0 k)"+strings.Repeat(")", 40)), "unsupported"},
	}
	solver := z3test.Pinned(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			env := load(t, solver, lists+tt.src)
			prove(t, env, solver, "len", quick)
			report := prove(t, env, solver, "f", quick)
			if r := report.Results[len(report.Results)-1]; outcome(r) != tt.want {
				t.Errorf("got %s (%s), want %s", outcome(r), r.Detail, tt.want)
			}
		})
	}
}

func TestExponentiallyManyInstances(t *testing.T) {
	src := lists + `(data Box [a] (Box a)) (data D0 [a] (K0 a)) (defn s0 [a] [(x a) (xs (List Int))] Int 0)`
	for i := range 40 {
		src += fmt.Sprintf(`(data D%[2]d [a] (E%[2]d) (K%[2]d (D%[1]d (List a)) (D%[1]d (Box a))))
			(defn s%[2]d [a] [(x a) (xs (List Int))] Int (match xs ((Nil) (s%[1]d (Box x) xs))
				((Cons h t) (if (< h 0) (s%[1]d (list x) t) (s%[2]d [a] x t)))))`, i, i+1)
	}
	env := load(t, nil, src+`(defn f [] [] Int 0 (prop types [(x (D40 Int))] true) (prop functions [] (== (s40 1 (Nil [Int])) 0)))`)
	for _, prop := range []string{"0", "1"} {
		_, err := smt.Script(env, propRef(env, "f", prop))
		if err == nil || !strings.Contains(err.Error(), "over 8192 instances") {
			t.Errorf("property %s: %v", prop, err)
		}
	}
}

func TestRanks(t *testing.T) {
	tests := []struct {
		name, src string
		want      o1.Termination
		attempts  int
	}{
		{"no candidate", `[(b Bool)] Int (if b (f false) 0)`, o1.Unknown, 0},
		{"a call that cannot be read", `[(n Int) (g (-> Int Int))] Int (if (<= n 0) 0 (f (- n 1) (fn [(x Int)] x)))`, o1.Unknown, 0},
		{"the counter is tried first", `[(a Int) (b Int) (n Int)] Int (if (<= n 0) a (f a b (- n 1)))`, o1.Measure, 1},
		{"all sites in one script", `[(n Int)] Int (if (< n 2) n (+ (f (- n 1)) (f (- n 2))))`, o1.Measure, 1},
		{"a record's field", `[(r {n Int})] Int (if (<= (. r n) 0) 0 (f {n (- (. r n) 1)}))`, o1.Measure, 1},
		{"Euclid", `[(b Int) (a Int)] Int (if (and (< 0 b) (<= 0 a)) (f (% a b) b) a)`, o1.Measure, 1},
		{"no lower bound", `[(n Int)] Int (if (== n 0) 0 (f (- n 1)))`, o1.Unknown, 1},
		{"and guards nothing", `[(n Int)] Bool (and (< 0 n) (f (- n 1)))`, o1.Unknown, 1},
		{"a zero divisor has no known value", `[(n Int)] Int (if (== (/ n 0) 0) 0 (f n))`, o1.Unknown, 1},
		{"a float can be infinite", `[(n Int)] Int (if (< (to-float n) inff) 0 (f n))`, o1.Unknown, 1},
		{"a lambda's parameter is any value", `[(n Int)] Int (if (<= n 0) 0 ((fn [(m Int)] (f m)) n))`, o1.Unknown, 1},
		{"doubling lets are shared", `[(n Int)] Int (if (<= n 0) 0 (let (k Int n) ` +
			strings.Repeat("(let (k Int (+ k k)) ", 60) + "(f (- n k))" + strings.Repeat(")", 62), o1.Measure, 1},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			watch := &spy{Solver: solver}
			env := load(t, watch, "(defn f [] "+tt.src+")")
			if got := must(env.Meta(must(env.Resolve("f")))).Termination; got != tt.want || len(watch.attempts) != tt.attempts {
				t.Errorf("%s after %d attempts, want %s after %d", got, len(watch.attempts), tt.want, tt.attempts)
			}
		})
	}
}

func TestCorpusDivisionIsSafe(t *testing.T) {
	env, solver := corpus(t), z3test.Pinned(t)
	for name, goals := range map[string]string{"rat-recover": "0", "e-mod": "0 1 2 4 5"} {
		for _, goal := range strings.Fields(goals) {
			safety, w, err := smt.CheckFaults(t.Context(), env, solver, propRef(env, name, goal))
			if err != nil || w != nil || !safety.NoFault {
				t.Errorf("%s.%s: %+v, witness %v, error %v", name, goal, safety, w, err)
			}
		}
	}
}
