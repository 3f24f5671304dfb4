package prover_test

import (
	"testing"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

func TestTestsThatDecideNothingRefuteNothing(t *testing.T) {
	p := load(t, `
		(data List [a] (Nil) (Cons a (List a)))
		(data Rose [] (Rose Int (List Rose)))
		(defn root [] [(t Rose)] Int (match t ((Rose n kids) n))
		  (prop is-set [(t Rose) (n Int)] (== (root (Rose n (list t))) n))
		  (prop is-small [(t Rose)] (< (root t) 1)))
		(defn slow [] [(n Int)] Int (if (<= n 0) 0 (+ (slow (- n 1)) (slow (- n 1))))
		  (prop zero [] (== (slow 24) 0)))
		(defn spin [] [(n Int)] Int (spin n)
		  (prop itself [] (== (spin 0) (spin 0))))`)
	got := p.prove(prover.Request{Effort: smt.Quick})
	for name, want := range map[string]smt.Verdict{"root.is-set": smt.Proven, "root.is-small": smt.Refuted, "slow.zero": smt.Proven, "spin.itself": smt.Faults} {
		// The level is falsified, so no proof may count for it.
		if r := got[name]; r.Verdict != want || want == smt.Proven && r.Theorem.Tier() == theorem.Spec {
			t.Errorf("%s: got %+v, want %s", name, r, want)
		}
	}
	if r := p.prove(prover.Request{SpecOnly: true}, "root.is-set")["root.is-set"]; r.Verdict != smt.Falsified {
		t.Errorf("by the specification alone: got %s", r.Verdict)
	}
}

func TestWhatNeverReturnsIsNotProven(t *testing.T) {
	p := load(t, `(defn climb [] [(n Int)] Int (climb (+ n 1)) (prop itself [] (== (climb 0) (climb 0))))`)
	if r := p.prove(prover.Request{Effort: smt.Quick})["climb.itself"]; r.Verdict != smt.Open || r.Theorem != nil || r.Detail == "" {
		t.Errorf("got %+v", r)
	}
}
