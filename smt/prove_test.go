package smt_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/internal/sexpr"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

const reverse = lists + `
(defn rev [a] [(xs (List a))] (List a)
  (match xs ((Nil) (Nil [a])) ((Cons h t) (cat [a] (rev [a] t) (Cons [a] h (Nil [a])))))
  (prop twice [(xs (List Int))] (== (rev (rev xs)) xs))
  (prop flips [(x (List Int)) (y (List Int))] (== (rev (cat x y)) (cat (rev y) (rev x)))))`

func TestStrategies(t *testing.T) {
	tests := []struct{ method, src string }{
		{"direct (lemma-free)", `(defn f [] [(n Int)] Int (+ n n) (prop p [(n Int)] (== (% (f n) 2) 0)))`},
		{"direct", `(defn f [] [(xs (List Int))] Int (+ 1 (len xs)) (prop p [(xs (List Int))] (< 0 (f xs))))`},
		{"induction on binder 1", `(defn f [] [(k Int) (xs (List Int))] Int (match xs ((Nil) k) ((Cons h t) (f (+ k 1) t)))
			(prop p [(k Int) (xs (List Int))] (<= k (f k xs))))`},
		{"lexicographic induction on binders 0,1", `(defn f [] [(xs (List Int)) (ys (List Int))] Int
			(match xs ((Nil) 0) ((Cons x s) (match ys ((Nil) 0) ((Cons y t) (+ 1 (if (< x y) (f s ys) (f xs t)))))))
			(prop p [(xs (List Int)) (ys (List Int))] (<= 0 (f xs ys))))`},
		{"recursion induction on f", `(defn f [a] [(lo Int) (hi Int) (x a)] (List a) (if (< lo hi) (Cons [a] x (f [a] (+ lo 1) hi x)) (Nil [a]))
			(prop p [(lo Int) (hi Int) (x Bool)] (if (<= lo hi) (== (len (f lo hi x)) (- hi lo)) true)))`},
		{"recursion induction on f", `(data Job [] (Job Int Bool))
			(defn f [] [(j Job)] Int (match j ((Job n b) (if (<= n 0) 0 (+ 2 (f (Job (- n 1) b))))))
			(prop p [(n Int) (b Bool)] (<= 0 (f (Job n b)))))`},
	}
	solver := z3test.Pinned(t)
	for _, tt := range tests {
		t.Run(tt.method, func(t *testing.T) {
			env := load(t, solver, lists+tt.src)
			prove(t, env, solver, "len", quick)
			c := prove(t, env, solver, "f", quick).Results[0].Certificate
			if c == nil || c.Method != tt.method || !c.Safety.NoFault {
				t.Fatalf("certificate %+v", c)
			}
			watch := &spy{Solver: solver}
			again := must(smt.Replay(t.Context(), env, watch, propRef(env, "f", "0"), c))
			// The bounded attempts are those for a measure and for the lemma.
			watch.attempts = slices.DeleteFunc(watch.attempts, func(a smt.Attempt) bool { return a.Allowance > 0 })
			if diff := cmp.Diff(c, again.Certificate); diff != "" || len(watch.attempts) != len(c.Scripts) {
				t.Errorf("%d attempts replayed %d scripts (-proved +replayed):\n%s", len(watch.attempts), len(c.Scripts), diff)
			}
		})
	}
}

// A proof late in the order helps one before it, and no budget is raised while a
// cheaper proof is still to be had.
func TestSiblings(t *testing.T) {
	solver := z3test.Pinned(t)
	env := load(t, solver, reverse)
	prove(t, env, solver, "cat", quick)
	watch := &spy{Solver: solver}
	report := prove(t, env, watch, "rev", smt.Options{})
	if got := verdicts(report); got != "proven proven" {
		t.Fatal(got)
	}
	if slices.ContainsFunc(watch.attempts, func(a smt.Attempt) bool { return a.Rlimit > smt.Quick.Rlimit() }) {
		t.Error("a large budget was spent on cheap proofs")
	}
	twice, flips := report.Results[0].Certificate, report.Results[1].Certificate
	if !slices.Contains(twice.Lemmas, propRef(env, "rev", "1")) || slices.Contains(flips.Lemmas, propRef(env, "rev", "0")) {
		t.Errorf("lemmas %v and %v", twice.Lemmas, flips.Lemmas)
	}
	asked := map[smt.Attempt]bool{}
	for _, a := range watch.attempts {
		a.Allowance = 0
		if asked[a] {
			t.Fatalf("a script was solved twice at the budget %d", a.Rlimit)
		}
		asked[a] = true
	}
}

func TestFalsifiedCostsNoSolverTime(t *testing.T) {
	watch := &spy{Solver: z3test.Solver(t)}
	env := load(t, watch, `(defn f [] [(n Int)] Int n (prop p [(n Int)] (< (f n) 0)))`)
	r := prove(t, env, watch, "f", quick).Results[0]
	if r.Verdict() != smt.Falsified || r.Detail == "" || len(watch.attempts) > 0 {
		t.Errorf("%s (%q) after %d attempts", r.Verdict(), r.Detail, len(watch.attempts))
	}
}

func TestSolverGetsTheCanonicalScript(t *testing.T) {
	watch := &spy{Solver: solveFunc(exhausted)}
	env := load(t, watch, reverse)
	prove(t, env, prints("unsat\n"), "cat", quick)
	want := must(smt.Script(env, propRef(env, "rev", "0")))
	prove(t, env, watch, "rev", quick)
	if got := watch.attempts[1].Script; got != want {
		t.Errorf("the direct attempt was\n%s\nwant\n%s", got, want)
	}
}

func exhausted(a smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: fmt.Sprintf("unknown\n(:rlimit %d)\n(:reason-unknown \"canceled\")\n", a.Rlimit+1)}, nil
}

func prints(output string) solveFunc {
	return func(smt.Attempt) (smt.Answer, error) { return smt.Answer{Output: output}, nil }
}

const identity = `(defn f [] [(n Int)] Int n (prop p [(n Int)] (== (f n) n)))`

func TestAttemptValidity(t *testing.T) {
	tests := []struct {
		name         string
		solver       solveFunc
		normal, full smt.Verdict
	}{
		{"crashes", func(smt.Attempt) (smt.Answer, error) { return smt.Answer{}, errors.New("signal: killed") }, smt.Aborted, smt.Aborted},
		{"prints nothing", prints(""), smt.Aborted, smt.Aborted},
		{"runs out of memory", prints("unknown\n(:rlimit 9)\n(:reason-unknown \"memout\")"), smt.Aborted, smt.Aborted},
		{"is cancelled under budget", prints("unknown\n(:rlimit 9)\n(:reason-unknown \"canceled\")"), smt.Aborted, smt.Aborted},
		{"prints an error, then unsat", prints("(error \"line 1\")\nunsat\n(:rlimit 9)"), smt.Aborted, smt.Aborted},
		{"exhausts its budget", exhausted, smt.Open, smt.Unproven},
		{"gives up", prints("unknown\n(:rlimit 9)\n(:reason-unknown \"incomplete\")"), smt.Open, smt.Unproven},
		{"invents a model", prints("sat\n((define-fun b0 () Int 7))\n(:rlimit 9)"), smt.Open, smt.Unproven},
		{"fails but once", func(a smt.Attempt) (smt.Answer, error) {
			if a.Rlimit < 4_000_000 {
				return smt.Answer{}, errors.New("signal: killed")
			}
			return smt.Answer{Output: "unsat\n"}, nil
		}, smt.Proven, smt.Proven},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			env := load(t, tt.solver, identity)
			if got := prove(t, env, tt.solver, "f", smt.Options{}).Results[0].Verdict(); got != tt.normal {
				t.Errorf("at normal effort: %s, want %s", got, tt.normal)
			}
			// A standing proof outlives an abort, and not a valid failure.
			prove(t, env, prints("unsat\n"), "f", quick)
			report := prove(t, env, tt.solver, "f", smt.Options{Effort: smt.Full})
			if got := report.Results[0].Verdict(); got != tt.full || (len(report.Proven) == 0) != (got == smt.Unproven) {
				t.Errorf("at full effort: %s with %v proven, want %s", got, report.Proven, tt.full)
			}
		})
	}
}

func TestFullEffortWalksTheNormativePath(t *testing.T) {
	watch := &spy{Solver: solveFunc(exhausted)}
	env := load(t, watch, lists+`(defn f [] [(x (List Int)) (y (List Int))] Bool true
		(prop p [(x (List Int)) (k Int) (y (List Int))] (== (len (cat x y)) (len (cat y x)))))`)
	prove(t, env, prints("unsat\n"), "len", quick)
	prove(t, env, watch, "f", smt.Options{Effort: smt.Full})
	var got []uint64
	for _, a := range watch.attempts[:7] {
		got = append(got, a.Rlimit/1e6)
	}
	// Lemma-free, direct, two structural, two lexicographic and the fallback. The
	// base case of a lexicographic induction is the script of a structural one.
	if want := []uint64{4, 4, 400, 400, 400}; !slices.Equal(got[:5], want) || watch.attempts[4].Script != watch.attempts[1].Script {
		t.Errorf("budgets %v million, want %v ending in the direct script", got, want)
	}
}

// Property 0 proves only while property 1 is no lemma, so a first round records
// what the recorded state cannot reproduce.
func TestFullEffortSettlesOnAFixpoint(t *testing.T) {
	solver := solveFunc(func(a smt.Attempt) (smt.Answer, error) {
		if strings.Contains(a.Script, "(not (< 10 11))") && !strings.Contains(a.Script, "fn_len") || strings.Contains(a.Script, "(not (<= 0 (fn_len") {
			return smt.Answer{Output: "unsat\n"}, nil
		}
		return exhausted(a)
	})
	env := load(t, solver, lists+`(defn f [] [] Int 0 (prop p [] (< 10 11)) (prop q [] (<= 0 (len (Nil [Int])))))`)
	if report := prove(t, env, solver, "f", smt.Options{Effort: smt.Full}); verdicts(report) != "unproven proven" || !slices.Equal(report.Proven, []int{1}) {
		t.Errorf("%s, with %v proven", verdicts(report), report.Proven)
	}
}

func TestCancellationKeepsWhatSettled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	solver := solveFunc(func(a smt.Attempt) (smt.Answer, error) {
		if strings.Contains(a.Script, "(not (< 1 2))") {
			return smt.Answer{Output: "unsat\n"}, nil
		}
		cancel()
		return smt.Answer{}, ctx.Err()
	})
	env := load(t, solver, `(defn f [] [] Int 0 (prop p [] (< 1 2)) (prop q [] (< 2 3)))`)
	report, err := smt.Prove(ctx, env, solver, must(env.Resolve("f")), smt.Options{})
	if !errors.Is(err, context.Canceled) || verdicts(report) != "proven open" {
		t.Errorf("%s, error %v", verdicts(report), err)
	}
}

func TestVerdictNames(t *testing.T) {
	var names []string
	for v := smt.Open; v <= smt.Aborted; v++ {
		var back smt.Verdict
		if err := back.UnmarshalText(must(v.MarshalText())); err != nil || back != v {
			t.Errorf("%s came back as %s, error %v", v, back, err)
		}
		names = append(names, v.String())
	}
	if len(names) != 9 || new(smt.Verdict).UnmarshalText([]byte("true")) == nil {
		t.Errorf("the set %v is not closed", names)
	}
}

func TestLargestBudget(t *testing.T) {
	const powers = `
		(defn doubled [] [(xs (List Int)) (n Int)] Int (match xs ((Nil) n) ((Cons x t) (doubled t (* 2 n)))))
		(defn power [] [(xs (List Int)) (n Int)] Int (match xs ((Nil) 1) ((Cons x t) (* n (power t n)))))
		(defn tower [] [(xs (List Int)) (n Int)] Int (match xs ((Nil) n) ((Cons x t) (tower t (* n n)))))`
	for prop, want := range map[string]uint64{
		`[(xs (List Int))] (<= 0 (% (len xs) 7))`:       4_000_000,
		`[(n Int)] (<= 0 (% 7 (+ 1 (* n n))))`:          4_000_000,
		`[(xs (List Int))] (<= 0 (% 7 (+ 1 (len xs))))`: 1_000_000,
		`[(xs (List Int))] (<= 0 (doubled xs 1))`:       4_000_000,
		`[(xs (List Int))] (<= 0 (power xs 2))`:         1_000_000,
		`[(xs (List Int))] (<= 0 (tower xs 1))`:         250_000,
	} {
		watch := &spy{Solver: solveFunc(exhausted)}
		prove(t, load(t, watch, lists+powers+`(defn f [] [] Int 0 (prop p `+prop+`))`), watch, "f", smt.Options{})
		if got := watch.attempts[len(watch.attempts)-1].Rlimit; got != want {
			t.Errorf("%s: %d, want %d", prop, got, want)
		}
	}
}

func TestBudgetForNamingFields(t *testing.T) {
	for factor, want := range map[string]uint64{"(. r x)": 250_000, "0": 4_000_000} {
		watch := &spy{Solver: solveFunc(exhausted)}
		prove(t, load(t, watch, `(defn f [] [] Int 0 (prop p [(r {x Int})] (<= 0 (* (. r x) `+factor+`))))`), watch, "f", smt.Options{})
		var split, largest uint64
		for _, a := range watch.attempts {
			largest = max(largest, a.Rlimit)
			if strings.Contains(a.Script, "(declare-const f0 ") {
				split = max(split, a.Rlimit)
			}
		}
		if split != want || largest != 4_000_000 {
			t.Errorf("times %s: the split got %d, want %d; the largest budget was %d", factor, split, want, largest)
		}
	}
}

// A stopped attempt leaves a goal open, and can never make it unproven.
func TestOverrunning(t *testing.T) {
	endless := solveFunc(func(a smt.Attempt) (smt.Answer, error) {
		if a.Allowance > 0 {
			return smt.Answer{}, smt.ErrOverran
		}
		return smt.Answer{}, errors.New("the wall cap")
	})
	env := load(t, endless, `(defn f [] [(n Int)] Int (if (<= n 0) 0 (f (- n 1))) (prop p [(n Int)] (== (f n) 0)))`)
	if got := must(env.Meta(must(env.Resolve("f")))).Termination; got != o1.Unknown {
		t.Errorf("termination is %s", got)
	}
	if r := prove(t, env, endless, "f", smt.Options{}).Results[0]; r.Verdict() != smt.Open || r.Detail != smt.ErrOverran.Error() {
		t.Errorf("at normal effort: %s (%s)", r.Verdict(), r.Detail)
	}
	if r := prove(t, env, endless, "f", smt.Options{Effort: smt.Full}).Results[0]; r.Verdict() != smt.Aborted {
		t.Errorf("at full effort: %s (%s)", r.Verdict(), r.Detail)
	}
}

// A certificate made of such an answer would fail now and then.
func TestAnUnrepeatableAnswerIsNoProof(t *testing.T) {
	lucky := solveFunc(func(smt.Attempt) (smt.Answer, error) { return smt.Answer{Output: "unsat\n", Unrepeatable: true}, nil })
	env := load(t, lucky, identity)
	if r := prove(t, env, lucky, "f", quick).Results[0]; r.Verdict() != smt.Open || !r.Stopped {
		t.Errorf("%s, stopped: %v", r.Verdict(), r.Stopped)
	}
}

// The slowest attempt on the public corpus takes 50 s at this budget. Were it
// stopped, every run would repeat it.
func TestAllowanceOutlastsASlowSearch(t *testing.T) {
	if got := smt.Bounded("", 1_000_000).Allowance; got < 100*time.Second {
		t.Errorf("a large budget gets %v", got)
	}
	if got := smt.Bounded("", smt.Quick.Rlimit()).Allowance; got > 10*time.Second {
		t.Errorf("the quick budget gets %v", got)
	}
}

// Z3 does not count the work of a Float quotient against its budget.
func TestUnrollingKeepsFewFloatQuotients(t *testing.T) {
	watch := &spy{Solver: solveFunc(exhausted)}
	env := load(t, watch, lists+`(defn f [] [(xs (List Float)) (y Float)] Float (match xs ((Nil) y) ((Cons x t) (f t (/ (/ y x) (* x x)))))
		(prop p [(xs (List Float)) (y Float)] (not (== (f xs y) 1234.5f))))`)
	prove(t, env, watch, "f", quick)
	most := 0
	for _, a := range watch.attempts {
		circuits := map[string]bool{}
		for _, at := range regexp.MustCompile(`\(fp\.(div|mul) `).FindAllStringIndex(a.Script, -1) {
			circuits[must(sexpr.NewScanner(a.Script[at[0]:]).Expr()).String()] = true
		}
		most = max(most, len(circuits))
	}
	if most != 6 {
		t.Errorf("the largest unrolling has %d products and quotients, want 6", most)
	}
}
