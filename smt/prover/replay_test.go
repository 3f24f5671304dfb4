package prover_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

const twoLaws = lists + `(defn both [] [] Int 0 ` + needsLaw + law + `)`

func TestCertificatesOutliveAnAddedProperty(t *testing.T) {
	first := load(t, twoLaws).prove(quickSpec)
	p := load(t, strings.Replace(twoLaws, "(prop natural", "(prop empty [] (== (len (Nil [Int])) 0)) (prop natural", 1))
	p.prove(prover.Request{ReplayOnly: true, Known: p.knowing(first)}).
		expect(t, "both.twice proven", "both.snoc proven", "cat.adds proven", "len.natural proven", "len.empty open")
	if p.failed > 0 {
		t.Errorf("a replay made %d attempts that failed", p.failed)
	}
}

func TestAStaleCertificateIsTriedBeforeAnySearch(t *testing.T) {
	first := load(t, twoLaws).prove(quickSpec)
	p := load(t, strings.Replace(twoLaws, "((Nil) ys)", "((Nil) (if true ys xs))", 1))
	p.prove(prover.Request{ReplayOnly: true, Known: p.knowing(first)}).expect(t, "both.twice open", "len.natural proven")
	p.prove(prover.Request{Known: p.knowing(first)}).expect(t, "both.twice proven", "cat.adds proven")
	if p.failed > 0 {
		t.Errorf("%d attempts failed", p.failed)
	}
}

func TestOnlyTheCertificatesThatAGoalNeedsAreReplayed(t *testing.T) {
	p := load(t, lists)
	found := p.prove(prover.Request{ReplayOnly: true, Known: p.knowing(p.prove(quickSpec))}, "cat.adds")
	found.expect(t, "cat.adds proven", "len.natural open")
}

func TestLemmasOfTheRequestAreReplayedInTheirTurn(t *testing.T) {
	p := load(t, lists+`(defn goal [] [] Int 0 `+needsLaw+`) (defn law [] [] Int 1 `+law+`)`)
	p.hint("goal.twice", "law.snoc")
	first := p.prove(quickSpec, "goal.twice")
	lemma := first["law.snoc"].Theorem.Certificate()
	delete(first, "law.snoc")
	p.prove(prover.Request{ReplayOnly: true, Known: p.knowing(first)}, "goal.twice").expect(t, "goal.twice open")
	p.prove(prover.Request{ReplayOnly: true, Known: p.knowing(first), Lemmas: []*theorem.Certificate{lemma}}, "goal.twice").expect(t, "goal.twice proven")
}

// twins are false, and each follows from the other.
const twins = lists + `(defn short [] [(xs (List Int))] Int (len xs)
	(prop always [(xs (List Int))] (< (short xs) 900)) (prop again [(xs (List Int))] (<= (short xs) 899)))`

func TestForgedCertificatesProveNothing(t *testing.T) {
	p := load(t, twins)
	keys := p.prove(prover.Request{ReplayOnly: true})
	always, again := keys["short.always"].Key, keys["short.again"].Key
	for name, lemmas := range map[string]map[theorem.Key]theorem.Key{
		"no lemma":   {},
		"a circle":   {always: again, again: always},
		"itself":     {always: always, again: again},
		"a lost one": {always: {1}, again: {1}},
	} {
		found := p.prove(prover.Request{ReplayOnly: true, Known: func(_ o1.PropRef, key theorem.Key) (prover.Known, error) {
			c := &theorem.Certificate{Format: theorem.Format, Claim: key, Proof: theorem.Proof{Strategy: smt.Strategy{Kind: smt.Direct}, Rlimit: 30_000}}
			if lemma, ok := lemmas[key]; ok {
				c.Lemmas = []theorem.Citation{{Claim: lemma}}
			}
			return prover.Known{Certificates: []*theorem.Certificate{c}}, nil
		}}, "short.always", "short.again").expect(t, "short.always open", "short.again open")
		if rejected := found["short.always"].Rejected; len(rejected) != 1 || !errors.Is(rejected[0], theorem.ErrBadCertificate) {
			t.Errorf("%s: rejected for %v", name, rejected)
		}
	}
}

func TestOnlyTheCheckerIsBelieved(t *testing.T) {
	// Were stuck taken to be total, its equation would prove anything.
	p := load(t, twins+`(defn stuck [] [(n Int)] Int (+ 1 (stuck (- n 1))))
		(defn f [] [(xs (List Int))] Int (if (< (len xs) 900) 0 (stuck 0)) (prop zero [(xs (List Int))] (== (f xs) 0)))`)
	checker := p.z3
	p.z3 = solverFunc(func(context.Context, smt.Attempt) (smt.Answer, error) {
		return smt.Answer{Output: "unsat\n", Version: smt.PinnedVersion}, nil
	})
	req := quickSpec
	p.prove(req).expect(t, "short.always proven")

	ledger := theorem.NewLedger()
	req.Checker, req.Goals = checker, p.refs([]string{"short.always", "cat.adds", "f.zero"})
	found, err := prover.Prove(t.Context(), p.env, ledger, p, req)
	for i, want := range []smt.Verdict{smt.Open, smt.Proven, smt.Open} {
		if got := found[req.Goals[i]]; got.Verdict != want || err != nil {
			t.Errorf("goal %d: %+v, error %v", i, got, err)
		}
	}
	if stuck, _ := p.env.Resolve("stuck"); ledger.Total(p.env, stuck) {
		t.Error("the ledger has the other solver's word on termination")
	}
}

func TestAReplayedProofIsAskedWhetherItFaults(t *testing.T) {
	p := load(t, `(defn f [] [(n Int)] Int (* 0 (/ 1 (- (* 7919 n) 7821232026))) (prop zero [(n Int)] (== (f n) 0)))`)
	first := p.prove(quickSpec).expect(t, "f.zero faults")
	p.prove(prover.Request{ReplayOnly: true, Known: p.knowing(first)}).expect(t, "f.zero faults")
}

func TestVacuity(t *testing.T) {
	p := load(t, lists+`(defn f [] [(n Int)] Int (+ n 1)
		(prop never [(n Int)] (if (and (< 0 n) (< n 0)) (== (f n) 7) true))
		(prop by-induction [(xs (List Int))] (if (< (len xs) 0) (== (f 1) 7) true))
		(prop seldom [(n Int)] (if (== (* n 7919) 7821232026) (== (f n) 987655) true))
		(prop far-away [(xs (List Int))] (if (== (len xs) 100000) (< 0 (len xs)) true))
		(prop unguarded [(n Int)] (< n (f n))))`)
	found := p.prove(quickSpec)
	for _, run := range []results{found, p.prove(prover.Request{ReplayOnly: true, Known: p.knowing(found)}, "f.never", "f.by-induction", "f.seldom", "f.unguarded")} {
		for name, vacuous := range map[string]bool{"f.never": true, "f.by-induction": true, "f.seldom": false, "f.unguarded": false} {
			if got := run[name]; got.Verdict != smt.Proven || got.Vacuous != vacuous || got.Unwitnessed != vacuous || got.Proven() == vacuous {
				t.Errorf("%s: %+v", name, got)
			}
		}
	}
	if got := found["f.far-away"]; !got.Proven() || !got.Unwitnessed {
		t.Errorf("a guard that only a huge input meets: %+v", got)
	}
}
