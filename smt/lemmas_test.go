package smt_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

func hint(env *o1.Memory, goal o1.PropRef, lemmas ...o1.PropRef) {
	changeMeta(env, goal.Def, func(m *o1.Meta) { m.Hints = map[int][]o1.PropRef{goal.Prop: lemmas} })
}

// The goal of user needs a law of a function it does not mention.
const needsAHint = lists + `
(defn twice [] [(xs (List Int))] (List Int) (cat xs xs))
(defn laws [] [] Int 0
  (prop adds [(x (List Int)) (y (List Int))] (== (len (cat x y)) (+ (len x) (len y)))))
(defn user [] [(xs (List Int))] Int (len (twice xs))
  (prop doubles [(xs (List Int))] (== (user xs) (* 2 (len xs)))))`

func TestHints(t *testing.T) {
	solver := z3test.Pinned(t)
	env := load(t, solver, needsAHint)
	goal, law := propRef(env, "user", "0"), propRef(env, "laws", "0")
	prove(t, env, solver, "len", quick)
	plain := must(smt.Script(env, goal))

	for name, lemma := range map[string]o1.PropRef{
		"unproven": law, "the goal": goal, "missing": {Def: o1.ID{1}}, "out of range": {Def: law.Def, Prop: 9},
		"admitted already": propRef(env, "len", "0"),
	} {
		hint(env, goal, lemma)
		if must(smt.Script(env, goal)) != plain {
			t.Errorf("a hint that is %s changed the script", name)
		}
	}

	prove(t, env, solver, "laws", quick)
	hint(env, goal, law, law)
	if n := strings.Count(must(smt.Script(env, goal)), "(assert ") - strings.Count(plain, "(assert "); n != 1 {
		t.Errorf("the hint added %d assertions", n)
	}
	if c := prove(t, env, solver, "user", quick).Results[0].Certificate; c == nil || c.Method != "direct (hinted)" {
		t.Errorf("certificate %+v", c)
	}
}

// Each of these false properties implies the others. They fail only on lists
// longer than any test or model.
const falseTwins = lists + `
(defn f [] [] Int 0
  (prop a [(xs (List Int))] (< (len xs) 900))
  (prop b [(ys (List Int))] (<= (len ys) 899)))
(defn g [] [] Int 1
  (prop c [(xs (List Int))] (< (len xs) 900)))`

func TestNoCycleProvesAnything(t *testing.T) {
	solver := z3test.Solver(t)
	env := load(t, solver, falseTwins)
	a, b, c := propRef(env, "f", "0"), propRef(env, "f", "1"), propRef(env, "g", "0")
	hint(env, a, a, b, c)
	hint(env, c, a, c)
	changeMeta(env, a.Def, func(m *o1.Meta) { m.ProvenProps = []int{0, 1} })
	for _, name := range []string{"f", "g"} {
		opts := smt.Options{Effort: smt.Quick, Standing: []int{0, 1}}
		if report := must(smt.Prove(t.Context(), env, solver, must(env.Resolve(name)), opts)); len(report.Proven) > 0 {
			t.Errorf("%s: %s", name, verdicts(report))
		}
	}
}

func TestReplayRefusesForgeries(t *testing.T) {
	solver := z3test.Solver(t)
	env := load(t, solver, falseTwins)
	a, b := propRef(env, "f", "0"), propRef(env, "f", "1")
	changeMeta(env, a.Def, func(m *o1.Meta) { m.ProvenProps = []int{0} })
	direct := smt.Strategy{Kind: smt.Direct}
	for name, proof := range map[string]smt.Proof{
		"its own lemma":       {Strategy: direct, Rlimit: 9000, Lemmas: []o1.PropRef{a}, Library: []o1.PropRef{a}},
		"an unproven lemma":   {Strategy: direct, Rlimit: 9000, Lemmas: []o1.PropRef{b}, Library: []o1.PropRef{b}},
		"no such binder":      {Strategy: smt.Strategy{Kind: smt.Structural, Binders: []int{5}}, Rlimit: 9000},
		"no measure":          {Strategy: smt.Strategy{Kind: smt.Recursion}, Rlimit: 9000},
		"an unbounded budget": {Strategy: direct},
	} {
		if _, err := smt.Replay(t.Context(), env, solver, a, &smt.Certificate{Proof: proof}); !errors.Is(err, smt.ErrBadCertificate) {
			t.Errorf("%s: error %v", name, err)
		}
	}
	unasserted := smt.Proof{Strategy: direct, Rlimit: 9000, Library: []o1.PropRef{a, b}}
	if r := must(smt.Replay(t.Context(), env, solver, a, &smt.Certificate{Proof: unasserted})); r.Verdict() != smt.Open {
		t.Errorf("a false property replays as %s", r.Verdict())
	}
}

func TestReplayDoesNotBelieveSafety(t *testing.T) {
	solver := z3test.Solver(t)
	env := load(t, solver, `(defn f [] [(n Int)] Int (* 0 (% 5 (- n 77))) (prop p [(n Int)] (== (f n) 0)))`)
	c := *prove(t, env, solver, "f", quick).Results[0].Certificate
	c.Safety = smt.Safety{NoFault: true, Proof: &c.Proof}
	if r := must(smt.Replay(t.Context(), env, solver, propRef(env, "f", "0"), &c)); r.Verdict() != smt.Faults {
		t.Errorf("got %s", r.Verdict())
	}
}

func TestWithNoLedgerRecordedLemmasAreProvenAgain(t *testing.T) {
	solver := z3test.Pinned(t)
	env := load(t, solver, needsAHint)
	goal, law := propRef(env, "user", "0"), propRef(env, "laws", "0")
	changeMeta(env, law.Def, func(m *o1.Meta) { m.ProvenProps = []int{0} })
	hint(env, goal, law)
	c := must(smt.Prove(t.Context(), env, solver, goal.Def, quick)).Results[0].Certificate
	if c == nil || !slices.Contains(c.Lemmas, law) {
		t.Errorf("certificate %+v", c)
	}
}
