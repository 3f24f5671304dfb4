package guide

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// untested runs the steps of every item with no test of any claim, and briefly.
func untested(t testing.TB, g *Guide, solver smt.Solver, memo *Memo) *run {
	r := g.newRun(theorem.NewLedger(), solver, Request{Request: prover.Request{Goals: g.Subjects()}, Memo: memo})
	r.budget = budget{step: 200_000, bare: 200_000, rlimit: 200_000, questions: 2}
	var pending []*attempt
	for _, it := range r.active {
		if it.kind != Tested {
			pending = append(pending, &attempt{item: it, lemmas: -1})
		}
	}
	r.work(t.Context(), pending, nil)
	return r
}

// Each claim named bad, and the property sum.short, is false.
func TestWrongProofs(t *testing.T) {
	const short = "[] [(xs (List Int))] (< (len xs) 900)"
	tests := []struct{ name, proof, want string }{
		{"a circle of lemmas", `(lemma bad ` + short + ` (use (bad-too xs))) (lemma bad-too [] [(xs (List Int))] (<= (len xs) 899) (use (bad xs)))`, "in a circle"},
		{"a circle through a property", `(lemma bad ` + short + ` (use sum.short)) (proof sum.short [xs] (use (bad xs)))`, "in a circle"},
		{"itself, by name", `(lemma bad ` + short + ` (use bad))`, "only at smaller arguments"},
		{"itself, at the same point", `(lemma bad ` + short + ` (use (bad xs)))`, "no measure"},
		{"a measure that rises", `(lemma bad ` + short + ` (do (decreases xs) (use (bad (Cons 0 xs)))))`, "not shown to fall"},
		{"a measure with no floor", `(lemma bad [] [(n Int)] (< n 900) (do (decreases (neg n)) (use (bad (+ n 1)))))`, "not shown to fall"},
		{"a measure that falls in another branch", `(lemma bad [] [(n Int)] (< 900 n) (do (decreases n) (if (< 0 n) auto auto) (use (bad (- n 1)))))`, "not shown to fall"},
		{"parts of a measure that take turns", `(lemma bad [] [(m Int) (n Int)] (< (+ m n) 900) (do (decreases m n) (use (bad (+ m 1) (- n 1)))))`, "not shown to fall"},
		{"a have that is the claim", `(lemma bad ` + short + ` (have (< (len xs) 900)))`, "not proven"},
		{"a have that rests on the claim", `(lemma bad ` + short + ` (have (< (len xs) 900) (use (bad xs))))`, "no measure"},
		{"a condition out of its branch", `(lemma bad [] [(n Int)] (< n 900) (do (if (< n 900) (have (< n 900)) auto) auto))`, "not proven"},
		{"a condition out of its have", `(lemma bad [] [(n Int)] (< n 900) (have (implies (< n 900) (< n 901))))`, "not proven"},
		{"a case out of its arm", `(lemma bad ` + short + ` (do (match xs ((Nil) (have (== xs (Nil [Int])))) (_ auto)) auto))`, "not proven"},
		{"a binder captured by let", `(lemma bad [] [(n Int)] (< n 900) (let (n Int 0) (have (< n 900))))`, "not proven"},
		{"a binder captured by a pattern", `(lemma bad ` + short + ` (match (Cons 0 (Nil [Int])) ((Cons x xs) (have (< (len xs) 900))) (_ auto)))`, "not proven"},
		{"an argument captured by a lambda", `(lemma none [] [(n Int) (xs (List Int))] (== (keep (fn [(x Int)] (and (< x n) (< n x))) xs) (Nil [Int])))
			(lemma bad [] [(x Int) (xs (List Int))] (== (keep (fn [(n Int)] (< n x)) xs) (Nil [Int])) (use (none x xs)))`, "not proven"},
		{"a ghost that does not end", `(defn liar [] [(n Int)] Bool (not (liar n))) (lemma bad [] [] false (have (liar 0) (unfold (liar 0))))`, "not proven"},
		{"a ghost with a wrong measure", `(defn liar [] [(n Int)] Int (+ 1 (liar n))) (terminates liar (decreases n)) (lemma bad [] [] false (unfold (liar 0)))`, "lower the measure"},
		{"a ghost that measures itself", `(defn liar [] [(n Int)] Int (+ 1 (liar n))) (terminates liar (decreases (liar n)))`, "cannot call it"},
		{"a ghost that ends if its callee does", `(defn liar [] [(n Int)] Int (+ 1 (liar n))) (defn bad [] [(n Int)] Int (if (< 0 n) (bad (- n 1)) (liar n)))
			(terminates bad (decreases n))`, "needs liar to terminate"},
		{"a ghost that shadows a function", `(defn len [] [(xs (List Int))] Int 0) (lemma bad ` + short + `)`, "defined already"},
		{"a ghost that shadows a constructor", `(data Other [] (Nil)) (lemma bad ` + short + `)`, "defined already"},
		{"a generic lemma at a function type", `(lemma same [a] [(xs (List a))] (<= 0 (len xs)))
			(lemma at-functions [] [(fs (List (-> Int Int)))] (<= 0 (len fs)) (use (same fs)))`, "holds a function"},
		{"a generic lemma at its own other types", `(lemma bad [a] [(x a) (y a)] (== x y) (use (bad true true)))`, "own types"},
		{"a generic lemma about a call that may not end", `(defn spin [a] [(x a)] Int (spin x)) (lemma unended [a] [(x a)] (== (spin x) (spin x)))`, "needs spin to terminate"},
		{"a tested property as a lemma", `(tested sum.short "surely") (lemma bad [] [(xs (List Int))] (!= (len xs) 988027) (use sum.short))`, "only tested"},
		{"an unproven property as a lemma", `(lemma bad [] [(xs (List Int))] (!= (len xs) 988027) (use (sum.short xs)))`, "needs sum.short"},
	}
	solver, p := z3test.Solver(t), program(t, "")
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			g := read(p, tt.proof)
			r, report := untested(t, g, solver, nil), Report{}
			for _, it := range r.active {
				out := r.outcomes[it]
				report.Outcomes = append(report.Outcomes, out)
				if (strings.HasPrefix(it.name, "bad") || it.name == "sum.short") && r.ledger.Lookup(out.Key) != nil {
					t.Errorf("%s is proven", it.name)
				}
			}
			if got := transcript(g, report); !strings.Contains(got, tt.want) {
				t.Errorf("want %q in\n%s", tt.want, got)
			}
		})
	}
}

// Were the search to pass a step that it should not, the checker would stop it.
func TestTheCheckerTakesNoStepOnTrust(t *testing.T) {
	solver := z3test.Solver(t)
	g := read(program(t, ""), `(lemma bad [] [(n Int)] (< n 900) (do (decreases (neg n)) (use (bad (+ n 1)))))`)
	r := g.newRun(theorem.NewLedger(), solver, Request{})
	first := r.newProof(t.Context(), r.active[0], 0)
	first.start()
	for _, o := range first.obligations {
		first.remember(first.question(o.formula(first.w), nil), []*check.Step{{Formula: o.formula(first.w)}})
	}
	a := &attempt{item: r.active[0], lemmas: -1}
	r.try(t.Context(), a)
	if a.certificate == nil || len(r.ledger.Theorems()) > 0 {
		t.Errorf("with the certificate %v there are %d theorems", a.certificate, len(r.ledger.Theorems()))
	}
}

const rightProofs = `
(defn tri [] [(n Int)] Int (if (<= n 0) 0 (+ n (tri (- n 1)))))
(terminates tri (decreases n))
(lemma gauss [] [(n Int)] (implies (<= 0 n) (== (* 2 (tri n)) (* n (+ n 1)))) (if (< 0 n) (use (gauss (- n 1))) auto))
(lemma shifts [] [(n Int) (xs (List Int))] (== (add-up n xs) (+ n (sum xs)))
  (match xs ((Nil) auto) ((Cons x ys) (use (shifts (+ n x) ys)))))
(lemma fewer [a] [(p (-> a Bool)) (xs (List a))] (<= (len (keep p xs)) (len xs))
  (match xs ((Nil) auto) ((Cons x ys) (do (decreases xs) (use (fewer p ys))))))
(lemma both [] [(n Int) (xs (List Int)) (ys (List Int))] (<= (len (keep (fn [(x Int)] (< x n)) (cat xs ys))) (len (cat xs ys)))
  (let (zs (List Int) (cat xs ys)) (have (<= (len (keep (fn [(x Int)] (< x n)) zs)) (len zs)) (use fewer))))
(proof add-up.is-sum [xs] (use (shifts 0 xs)))`

// Words are swapped for others of their kind, in claims and in steps alike.
func TestDamagedProofsProveNothingFalse(t *testing.T) {
	kinds := [][]string{{"0", "1", "2", "-1"}, {"<", "<=", "==", "!="}, {"+", "-", "*"}, {"n", "x", "0"}, {"xs", "ys", "zs"}, {"sum", "len"}}
	words := regexp.MustCompile(`[^()\[\]\s]+|.|\n`).FindAllString(rightProofs, -1)
	p := program(t, "")
	// What is remembered of the right proofs is offered to the damaged ones too.
	memo, z3 := new(Memo), solver.NewMemo(z3test.Solver(t))
	var proven, open int
	rapid.Check(t, func(rt *rapid.T) {
		damaged := slices.Clone(words)
		for range rapid.IntRange(1, 4).Draw(rt, "changes") {
			kind := rapid.SampledFrom(kinds).Draw(rt, "kind")
			var places []int
			for i, word := range words {
				if slices.Contains(kind, word) {
					places = append(places, i)
				}
			}
			damaged[rapid.SampledFrom(places).Draw(rt, "place")] = rapid.SampledFrom(kind).Draw(rt, "word")
		}
		r := untested(t, read(p, strings.Join(damaged, "")), z3, memo)
		for _, it := range r.active {
			if r.outcomes[it].Theorem == nil || it.kind == Termination {
				open += len(r.outcomes[it].Failures)
				continue
			}
			proven++
			if failure, verdict, err := r.test(t.Context(), it, it.claim.Body, 200); err != nil || verdict == smt.Refuted {
				rt.Fatalf("%s is proven, and fails on %+v (%v) in\n%s", it.name, failure, err, strings.Join(damaged, ""))
			}
		}
	})
	if proven == 0 || open == 0 {
		t.Errorf("%d were proven and %d steps failed, so too little was tested", proven, open)
	}
}

// Whatever is read, nothing panics, and what reads can be translated or says why not.
func FuzzRead(f *testing.F) {
	f.Add(rightProofs)
	f.Add(`(tested sum.short "why") (data T [] (A)) (type N Int) (lemma l [] [] true (do (hide sum) (unfold (sum (Nil [Int]))) (use) (do)))`)
	p := program(f, "")
	f.Fuzz(func(t *testing.T, text string) {
		g := read(p, text)
		r := g.newRun(theorem.NewLedger(), nil, Request{Request: prover.Request{Goals: g.Subjects()}})
		r.budget = budget{step: 1000}
		for _, it := range r.active {
			if it.kind != Tested {
				r.newProof(t.Context(), it, 0).start()
			}
		}
		for _, e := range g.Errors {
			if e.Message == "" || e.File != "a.proof" {
				t.Errorf("an error with no place or no message: %+v", e)
			}
		}
	})
}
