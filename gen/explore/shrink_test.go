package explore_test

import (
	"fmt"
	"testing"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
)

const plenty = 50_000_000

func TestShrinkAndDescribe(t *testing.T) {
	tests := []struct{ binders, body, from, want, sides string }{
		{"(n Int)", "(not (== (% n 3) 0))", "-18", "n = 0", "not 0 == 0"},
		{"(n Int)", "(< n 1000)", "123456789012345678901234567890", "n = 1000", "1000 < 1000"},
		{"(n Int)", "(if (< 0 n) (not (== (% n 400) 0)) true)", "987654000", "n = 400", "not 0 == 0"},
		{"(n Int)", "(if (== n 3) (== (/ 1 0) 0) (< n 7))", "50", "n = 7", "7 < 7"},
		{"(n Int)", "(if (< n 7) false (== (/ 1 0) 0))", "50", "n = 7", "division by zero"},
		{"(n Int)", "(if (< n 7) (== (% 1 0) 0) (== (/ 1 0) 0))", "50", "n = 7", "division by zero"},
		{"(a Int) (b Int)", "(not (and (== a b) (< 9 a)))", "5000 5000", "a = 10, b = 10", "not 9 < 10"},
		{"(a Int) (b Int)", "(not (and (== (+ a 1) b) (< 9 a)))", "5000000 5000001", "a = 10, b = 11", "not 9 < 10"},
		{"(a Int) (b Int)", "(not (== (+ a b) 77))", "1000 -923", "a = 0, b = 77", "not 77 == 77"},
		{"(xs (List Int))", "(== (flip xs) xs)", "(list 9 -4 17 3 3)", "xs = (list 0 1)", "(list 1 0) == (list 0 1)"},
		{"(xs (List Int)) (ys (List Bool))", "(if (== (count xs) (count ys)) (< (count xs) 2) true)", "(list 1 2 3 4) (list true true true true)",
			"xs = (list 0 0), ys = (list false false)", "2 < 2"},
		{"(rows (List (List Str)))", `(match rows ((Nil) true) ((Cons row _) (let (one (List Str) (first-n 1 row)) (and true (== one row)))))`,
			`(list (list "xy" (SCons -3 (SNil)) "z") (list))`, `rows = (list (list "" ""))`, `(list "") == (list "" "")`},
		{"(s Str)", `(implies (< 1 (chars s)) (== s ""))`, "(SCons -18 (SCons 4 (SCons 0 (SNil))))", `s = "aa"`, `"aa" == ""`},
		{"(s Str)", `(not (mentions s "\n\\"))`, `"ab\n\\cd"`, `s = "\n\\"`, ""},
		{"(s Str)", `(match s ((SNil) true) ((SCons c _) (<= 0 c)))`, "(SCons -18 (SCons 4 (SNil)))", `s = (SCons -1 "")`, "0 <= -1"},
		{"(o (Option Tree))", "(match o ((None) true) ((Some t) (< (height t) 1)))", "(Some (Node (Node Leaf 4 Leaf) 5 Leaf))", "o = (Some (Node (Leaf) 0 (Leaf)))", "1 < 1"},
		{"(q Rat)", "(not (and (< 0.3 q) (< q 0.4)))", "0.38271", "q = 1/3", "not 1/3 < 0.4"},
		{"(q Rat)", "(< -5.5 q)", "-1234567/89", "q = -6.0", "-5.5 < -6.0"},
		{"(x Float)", "(< x 1234.5f)", "9.87654321e200f", "x = 2000f", "2000f < 1234.5f"},
		{"(x Float)", "(fp-eq x x)", "nanf", "x = nanf", "nanf fp-eq nanf"},
		{"(r {a Int b Bool})", "(if (. r b) (< (. r a) 2) true)", "{a 19 b true}", "r = {a 2 b true}", "2 < 2"},
		{"(f (-> Int Int))", "(== (f 1) 0)", "(fn [(x Int)] (* x x))", "f = (fn [(n Int)] (* n n))", "1 == 0"},
	}
	for _, tt := range tests {
		env, def, ref := loadLast(t, fmt.Sprintf("(defn f [] [] Int 0 (prop p [%s] %s))", tt.binders, tt.body))
		inputs, err := source.ReadValues(env, nil, tt.from, def.Def.(*o1.Func).Props[0].Binders)
		if err != nil {
			t.Fatal(err)
		}
		failure, err := explore.Shrink(t.Context(), env, ref, inputs, plenty)
		if err != nil {
			t.Fatal(err)
		}
		d := describe(t, env, def, 0, failure)
		sides := d.Fault
		if c := d.Failed; c != nil {
			sides = fmt.Sprintf("%s%s %s %s", map[bool]string{true: "not "}[c.Negated], c.Left, c.Op, c.Right)
		}
		if d.String() != tt.want || sides != tt.sides {
			t.Errorf("%s from %s:\n got %v; %s\nwant %s; %s", tt.body, tt.from, d, sides, tt.want, tt.sides)
		}
		replay(t, env, def.ID, failure, d)
	}
}

func TestShrinkCase(t *testing.T) {
	env, def, ref := loadLast(t, `(defn f [] [] Int 0
		(prop p [(g (-> Int Int)) (h (-> Bool (-> Str Int)))] (or (== (g 1) (g 2)) (== (h true "") 0))))`)
	compiler := eval.NewCompiler(env)
	results, err := gen.Verify(t.Context(), compiler, def.ID, 1)
	if err != nil {
		t.Fatal(err)
	}
	failure, err := explore.ShrinkCase(t.Context(), compiler, ref, results[0].Inputs, plenty)
	if err != nil {
		t.Fatal(err)
	}
	d := describe(t, env, def, 0, failure)
	if want := "g = (fn [(n Int)] n), h = (fn [(_ Bool) (_ Str)] 1)"; d.String() != want || !failure.Minimal {
		t.Errorf("got %v, want %s", d, want)
	}
	replay(t, env, def.ID, failure, d)

	failure, err = explore.ShrinkCase(t.Context(), compiler, ref, results[0].Inputs, 1)
	if err != nil || failure.Minimal || d.CutShort || !describe(t, env, def, 0, failure).CutShort {
		t.Errorf("with no work to spend: %+v, %v", failure, err)
	}
}

func TestShrinkNeedsAFailure(t *testing.T) {
	env, _, ref := loadLast(t, "(defn f [] [] Int 0 (prop p [(b Bool)] b))")
	if failure, err := explore.Shrink(t.Context(), env, ref, []o1.Term{&o1.Bool{Value: true}}, plenty); failure != nil || err != nil {
		t.Errorf("got %+v, %v", failure, err)
	}
}

func TestReplayReachesHiddenNames(t *testing.T) {
	env, defs := load(t, `
		(data Door [] (Open) (Shut Int))
		(defn rate [] [] Int 5)
		(defn not [] [(d Door)] Int (match d ((Open) 0) ((Shut n) n))
			(prop p [(let Door) (rate2 Int) (rate2 Int)] (< ((fn [] not) let) rate)))
		(defn rate [] [] Int 7)
		(data Door [] (Ajar))
		(data Access [] (Shut) (Open) (Deny))`)
	def := defs[2]
	failure := search(t, env, o1.PropRef{Def: def.ID}, explore.Options{}).Failure
	d := describe(t, env, def, 0, failure)
	if want := "let = (Shut@" + defs[0].ID.Short() + " 5), rate2 = 0, rate2 = 0"; d.String() != want {
		t.Errorf("got %v, want %s", d, want)
	}
	replay(t, env, def.ID, failure, d)
}
