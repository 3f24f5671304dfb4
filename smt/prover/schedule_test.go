package prover_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

func TestResultsDependNeitherOnWorkersNorOnTheOrderOfGoals(t *testing.T) {
	// The last two state one claim, and only the second has the lemma for it.
	p := load(t, lists+falseFarAway+`
		(defn abs [] [(n Int)] Int (if (< n 0) (neg n) n) (prop small [(n Int)] (< (abs n) 900)) (prop wrong [(n Int)] (== (abs n) n)))
		(defn one [] [] Int 1 `+needsLaw+`) (defn two [] [] Int 2 `+needsLaw+law+`)`)
	goals := []string{"abs.small", "abs.wrong", "cat.adds", "short.always", "one.twice", "two.twice"}
	var first map[string]string
	for _, workers := range []int{1, 8} {
		req := quickSpec
		req.Workers = workers
		found := p.prove(req, goals...).expect(t, "abs.small refuted", "abs.wrong falsified", "short.always open", "one.twice proven", "two.twice proven")
		got := map[string]string{}
		for name, result := range found {
			got[name] = fmt.Sprint(result.Verdict, result.Detail, result.Final)
			if result.Theorem != nil {
				raw, _ := json.Marshal(result.Theorem.Certificate())
				got[name] += string(raw)
			}
		}
		if diff := cmp.Diff(first, got); first != nil && diff != "" {
			t.Error(diff)
		}
		first = got
		slices.Reverse(goals)
	}
}

func TestEveryGoalGetsACheapAttemptBeforeAnyGetsADearOne(t *testing.T) {
	p := load(t, lists+falseFarAway+`(defn user [] [(xs (List Int))] Int (short xs) (prop natural [(xs (List Int))] (<= 0 (user xs))))`)
	ctx, cancel := context.WithCancel(t.Context())
	stopsAtADearOne := solverFunc(func(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
		if a.Rlimit > smt.Quick.Rlimit() {
			cancel()
		}
		return p.Solve(ctx, a)
	})
	var heard []o1.PropRef
	short, user := p.props["short.always"], p.props["user.natural"]
	found, err := prover.Prove(ctx, p.env, theorem.NewLedger(), stopsAtADearOne, prover.Request{
		Goals: []o1.PropRef{short, user}, SpecOnly: true,
		OnResult: func(r prover.Result) {
			if r.Final && ctx.Err() == nil {
				heard = append(heard, r.Prop)
			}
		},
	})
	if !errors.Is(err, context.Canceled) || !found[user].Proven() || found[short].Verdict != smt.Open || !found[short].Final {
		t.Errorf("%+v, error %v", found, err)
	}
	if !slices.Contains(heard, user) || slices.Contains(heard, short) {
		t.Errorf("before the interruption, these had settled: %v", heard)
	}
}

func TestAFailedSearchIsTriedAgainWithANewLemma(t *testing.T) {
	p := load(t, lists+`(defn goal [] [] Int 0 `+needsLaw+`) (defn law [] [] Int (goal) `+law+`)`)
	p.prove(quickSpec, "goal.twice").expect(t, "goal.twice open")
	// The lemma comes after its user, and has a hint back at it.
	p.hint("goal.twice", "law.snoc")
	p.hint("law.snoc", "goal.twice")
	p.prove(quickSpec, "goal.twice").expect(t, "goal.twice proven")
}

func TestALongSearchIsRepeatedOnlyWithOtherLemmas(t *testing.T) {
	// It is true, and beyond any prover here. The quotient keeps it from being read over the reals.
	p := load(t, `(defn cube [] [(x Int)] Int (* x (* x x))
		  (prop fermat [(x Int) (y Int) (z Int)] (if (and (< 0 (/ x 2)) (< 0 y)) (not (== (+ (cube x) (cube y)) (cube z))) true)))
		(defn law [] [] Int 0 (prop one [] (== (cube 1) 1)))`)
	z3 := p.z3
	p.z3 = solverFunc(func(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
		if strings.Contains(a.Script, "declare-") {
			return exhausted(a), nil
		}
		return z3.Solve(ctx, a)
	})
	first := p.prove(quick, "cube.fermat").expect(t, "cube.fermat open")
	searched := len(p.attempts)

	req := quick
	req.Known = p.knowing(first)
	again := p.prove(req, "cube.fermat")
	if len(p.attempts) >= searched || again["cube.fermat"].Searched != first["cube.fermat"].Searched {
		t.Errorf("%d attempts, after %d at first", len(p.attempts), searched)
	}
	p.hint("cube.fermat", "law.one")
	if now := p.prove(req, "cube.fermat")["cube.fermat"].Searched; now == "" || now == first["cube.fermat"].Searched {
		t.Errorf("with a new lemma, the search is still %q", now)
	}
}

func TestHintsServeTheExtendedTierWhateverTheyMention(t *testing.T) {
	p := load(t, `(data Ints [] (End) (More Int Ints))
		(defn insert [] [(y Int) (xs Ints)] Ints
		  (match xs ((End) (More y xs)) ((More x r) (if (<= y x) (More y xs) (More x (insert y r))))))
		(defn sort [] [(xs Ints)] Ints (match xs ((End) xs) ((More x r) (insert x (sort r)))))
		(defn has [] [(y Int) (xs Ints)] Bool (match xs ((End) false) ((More x r) (or (== x y) (has y r)))))
		(defn distinct [] [(xs Ints)] Bool (match xs ((End) true) ((More x r) (and (not (has x r)) (distinct r)))))
		(defn uniq [] [(xs Ints)] Ints
		  (match xs ((End) xs) ((More x r) (match r ((End) xs) ((More y s) (if (== x y) (uniq r) (More x (uniq r))))))))
		(defn rising [] [(xs Ints)] Bool
		  (match xs ((End) true) ((More x r) (match r ((End) true) ((More y s) (and (<= x y) (rising r))))))
		  (prop sorts [(xs Ints)] (rising (sort xs)))
		  (prop dedupes [(xs Ints)] (if (rising xs) (distinct (uniq xs)) true)))
		(defn after [] [(f (-> Ints Ints)) (xs Ints)] Ints (f xs)
		  (prop holds [(xs Ints)] (distinct (after (fn [(ys Ints)] (uniq ys)) (sort xs)))))`)
	// The laws are taken on an agreeable solver's word, which spares their search.
	ledger, laws, goal := theorem.NewLedger(), []string{"rising.sorts", "rising.dedupes"}, p.props["after.holds"]
	prover.Prove(t.Context(), p.env, ledger, agreeable{}, prover.Request{Goals: p.refs(laws), SpecOnly: true})
	p.hint("after.holds", laws...)
	found, err := prover.Prove(t.Context(), p.env, ledger, p, prover.Request{Goals: []o1.PropRef{goal}, Effort: smt.Quick})
	if result := found[goal]; err != nil || !result.Proven() || len(result.Theorem.Lemmas()) != 2 {
		t.Errorf("%+v, error %v", result, err)
	}
}

func TestASkippedPropertyIsNotSearched(t *testing.T) {
	p := load(t, lists+`(defn both [] [] Int 0 `+needsLaw+law+`)`)
	req := quickSpec
	req.Known = func(ref o1.PropRef, _ theorem.Key) (prover.Known, error) {
		return prover.Known{Skip: ref == p.props["both.snoc"]}, nil
	}
	p.prove(req, "both.twice").expect(t, "both.twice open", "both.snoc open", "cat.adds proven")
	p.prove(quickSpec, "both.twice").expect(t, "both.twice proven", "both.snoc proven")
}

func TestPreferSpecReplacesAnExtendedProof(t *testing.T) {
	p := load(t, lists)
	// This solver has too little budget for §7 until the effort is normal.
	z3 := p.z3
	late := solverFunc(func(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
		if !strings.Contains(a.Script, "forall") {
			return z3.Solve(ctx, a)
		}
		brief := smt.Attempt{Script: a.Script, Rlimit: 20_000}
		answer, err := z3.Solve(ctx, brief)
		if a.Rlimit <= smt.Quick.Rlimit() || smt.Judge(brief, answer).Finding != smt.Unsat {
			return exhausted(a), err
		}
		return answer, err
	})
	for prefer, want := range map[bool]theorem.Tier{false: theorem.Extended, true: theorem.Spec} {
		goal := p.props["len.natural"]
		found, err := prover.Prove(t.Context(), p.env, theorem.NewLedger(), late, prover.Request{Goals: []o1.PropRef{goal}, PreferSpec: prefer})
		if result := found[goal]; err != nil || !result.Proven() || result.Theorem.Tier() != want {
			t.Errorf("PreferSpec %v: %+v, error %v", prefer, result, err)
		}
	}
}

func TestAGoalThatWasNotTriedIsOpen(t *testing.T) {
	p := load(t, `(defn call [] [(f (-> Int Int)) (x Int)] Int (f x) (prop same [(x Int)] (== (call (fn [(y Int)] y) x) x)))
		(defn later [] [(x Int)] Int (call (fn [(y Int)] y) x) (prop reflexive [(x Int)] (== x x)))`)
	p.prove(quickSpec, "call.same").expect(t, "call.same unsupported")

	// The first attempt is on later, after §7 has refused call and before the extended tier has it.
	ctx, cancel := context.WithCancel(t.Context())
	cancels := solverFunc(func(context.Context, smt.Attempt) (smt.Answer, error) { cancel(); return smt.Answer{}, ctx.Err() })
	found, _ := prover.Prove(ctx, p.env, theorem.NewLedger(), cancels, prover.Request{Goals: p.refs([]string{"call.same", "later.reflexive"})})
	if result := found[p.props["call.same"]]; result.Verdict != smt.Open || !strings.Contains(result.Detail, "lambda") {
		t.Errorf("%+v", result)
	}
}

func TestNothingIsLookedUpOnceTheContextHasEnded(t *testing.T) {
	p := chain(t, 40)
	ctx, cancel := context.WithCancel(t.Context())
	env := &countingEnv{Env: p.env}
	var before int64
	cancels := solverFunc(func(context.Context, smt.Attempt) (smt.Answer, error) {
		cancel()
		before = env.lookups.Load()
		return smt.Answer{}, ctx.Err()
	})
	found, err := prover.Prove(ctx, env, theorem.NewLedger(), cancels, prover.Request{Goals: p.refs([]string{"f39.same"}), Workers: 1})
	if after := env.lookups.Load() - before; !errors.Is(err, context.Canceled) || len(found) != 39 || after > 10 {
		t.Errorf("%d results and %d more lookups, error %v", len(found), after, err)
	}
}

func TestWithNoSolver(t *testing.T) {
	p := load(t, `(defn f [] [(n Int)] Int n (prop same [(n Int)] (== (f n) n)) (prop zero [(n Int)] (== (f n) 0)))`)
	missing := o1.PropRef{Def: o1.ID{1}}
	found, err := prover.Prove(t.Context(), p.env, theorem.NewLedger(), nil, prover.Request{Goals: append(p.refs([]string{"f.same", "f.zero"}), missing)})
	if !errors.Is(err, smt.ErrNoSolver) || found[p.props["f.same"]].Verdict != smt.Aborted || found[p.props["f.zero"]].Verdict != smt.Falsified {
		t.Errorf("%+v, error %v", found, err)
	}
	if !errors.Is(found[missing].Err, o1.ErrNotFound) {
		t.Errorf("a goal that does not exist: %+v", found[missing])
	}
}
