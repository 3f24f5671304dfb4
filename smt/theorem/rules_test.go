package theorem_test

import (
	"errors"
	"math"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/finite"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// accepts reports whether err lets a certificate stand.
func accepts(t *testing.T, err error) bool {
	t.Helper()
	if err != nil && !errors.Is(err, theorem.ErrBadCertificate) {
		t.Fatal(err)
	}
	return err == nil
}

func TestForgedCases(t *testing.T) {
	p := load(t, `
		(data Size [] (Small) (Medium Bool) (Large))
		(defn forever [] [(n Int)] Bool (forever n))
		(defn laws [] [] Bool true
		  (prop sizes [(s Size) (b Bool)] (or (== s s) b))
		  (prop squares [(b Bool) (n Int)] (if (and (<= 0 n) (<= n 9)) (< (* n n) 82) true))
		  (prop false-in-a-field [(s Size)] (not (== s (Medium true))))
		  (prop false-at-the-last [(b Bool) (s Size)] (not (and b (== s (Large)))))
		  (prop false-at-nine [(n Int)] (not (== n 9)))
		  (prop false-list [(xs (List Bool))] (== xs (Nil)))
		  (prop false-of-the-second [(m Int) (n Int)] (if (== m 0) (not (== n 5)) true))
		  (prop faults [] (== (/ 1 0) (/ 1 0)))
		  (prop diverges [] (forever 0)))`)
	tests := []struct {
		name, prop string
		ranges     [][2]int64
		tree, want bool
	}{
		{"every value", "sizes", nil, false, true},
		{"a range that the guard keeps to", "squares", [][2]int64{{0, 9}}, true, true},
		{"the same with no tree", "squares", [][2]int64{{0, 9}}, false, false},
		{"the same with too short a range", "squares", [][2]int64{{0, 8}}, true, false},
		{"the same with a range to spare", "squares", [][2]int64{{0, 9}, {0, 9}}, true, false},
		{"a false field", "false-in-a-field", nil, false, false},
		{"a false last case", "false-at-the-last", nil, false, false},
		{"no range", "false-at-nine", nil, false, false},
		{"a range that ends at the false case", "false-at-nine", [][2]int64{{0, 9}}, true, false},
		{"a range below it", "false-at-nine", [][2]int64{{0, 8}}, true, false},
		{"a range above it", "false-at-nine", [][2]int64{{10, 12}}, true, false},
		{"an empty range", "false-at-nine", [][2]int64{{10, 8}}, true, false},
		{"a range whose width overflows", "false-at-nine", [][2]int64{{math.MinInt64, math.MaxInt64}}, true, false},
		{"ranges that miss a case together", "false-of-the-second", [][2]int64{{5, 5}, {0, 0}}, true, false},
		{"a recursive type", "false-list", nil, false, false},
		{"a fault", "faults", nil, false, false},
		{"a run that does not end", "diverges", nil, false, false},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			domain := &finite.Domain{Ranges: tt.ranges}
			c := &theorem.Certificate{Format: theorem.Format, Claim: p.key(tt.prop), Proof: theorem.Proof{Rlimit: propose.TreeRlimit, Cases: domain}}
			if tt.tree {
				outside := domain.Outside(must(p.ledger.Claims().Claim(c.Claim)).Prop)
				c.Tree = check.Encode(steps(&check.Step{Formula: must(logic.New(p.ledger.Claims()).Property(outside, nil)).Body}))
			}
			proven, err := p.check(t, solver, c)
			if accepts(t, err) != tt.want || tt.want && (proven.Tier() != theorem.Extended || !proven.NoFault()) {
				t.Errorf("got %+v, error %v", proven, err)
			}
		})
	}
}

func TestOnlySumsAndProductsOfFloatsCommute(t *testing.T) {
	solver := z3test.Solver(t)
	for op, want := range map[string]bool{"+": true, "*": true, "-": false, "/": false, "<": false} {
		p := load(t, `(defn laws [] [] Bool true (prop swaps [(a Float) (b Float)] (== (`+op+` a b) (`+op+` b a))))`)
		_, err := p.forge(t, solver, p.key("swaps"), func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: check.Commute, Term: f.goal.Args[0]}))
		})
		if accepts(t, err) != want {
			t.Errorf("%s: error %v", op, err)
		}
	}
}

// Each walker is given a lambda that recurs on its argument. With any but the first
// few, that recursion need not end.
func TestRecursionUnderALambda(t *testing.T) {
	const walk = `(walk (fn [(kid Rose)] (depth kid)) kids)`
	tests := []struct {
		name, walker, call string
		want               bool
	}{
		{"each element", `(+ (f x) (walk f rest))`, walk, true},
		{"a partial application", `(+ (f x) (walk f rest))`, `(walk depth kids)`, true},
		{"a value that the walker builds", `(f (Rose xs))`, walk, false},
		{"the same, unused", `(let (unused Int (f (Rose xs))) (f x))`, walk, false},
		{"the same, by another name", `(let (g (-> Rose Int) f) (+ (f x) (g (Rose xs))))`, walk, false},
		{"the same, through another function", `(+ (f x) (total (each f (list (Rose xs)))))`, walk, false},
		{"a walker that recurs on more", `(+ (f x) (if (== rest (Nil)) (walk f (list x (Rose xs))) 0))`, walk, false},
		{"a list that holds the tree", `(+ (f x) (walk f rest))`, `(walk depth (list t))`, false},
		{"a lambda that ignores its argument", `(+ (f x) (walk f rest))`, `(walk (fn [(kid Rose)] (depth t)) kids)`, false},
		{"a call beside the lambda", `(+ (f x) (walk f rest))`, `(+ ` + walk + ` (if (== kids (Nil)) (depth t) 0))`, false},
		{"another lambda's argument", `(+ (f x) (walk f rest))`, `(+ ` + walk + ` ((. {g depth} g) t))`, false},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p := load(t, `
				(data Rose [] (Leaf) (Rose (List Rose)))
				(defn walk [] [(f (-> Rose Int)) (xs (List Rose))] Int (match xs ((Nil) 0) ((Cons x rest) `+tt.walker+`)))
				(defn depth [] [(t Rose)] Int (match t ((Leaf) 0) ((Rose kids) `+tt.call+`))
				  (prop anything [] true))`)
			_, err := p.forge(t, solver, p.key("anything"), func(f forger) []*check.Step {
				depth := f.fn("depth")
				size := f.SizeOf(depth.Params[0])
				facts := []*check.Fact{{Rule: check.Elements}, unfold(size)}
				return steps(&check.Step{Formula: f.True, Terminates: depth, Measure: terms(size), Facts: facts}, f.last(nil))
			})
			if accepts(t, err) != tt.want {
				t.Errorf("error %v", err)
			}
		})
	}
}

// A function inside a tree has the size of its results, and no other function is smaller.
func TestRecursionThroughAFunction(t *testing.T) {
	tests := []struct {
		name, child string
		want        bool
	}{
		{"one result", `(way true)`, true},
		{"the other", `(way false)`, true},
		{"the same node again", `(Fork way)`, false},
		{"one result twice", `(Fork (fn [(b Bool)] (way true)))`, false},
		{"a result of another function", `(other true)`, false},
	}
	solver := z3test.Solver(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p := load(t, `
				(data Maze [] (Exit) (Fork (-> Bool Maze)))
				(defn depth [] [(m Maze) (other (-> Bool Maze))] Int (match m ((Exit) 0) ((Fork way) (+ 1 (depth `+tt.child+` other))))
				  (prop anything [] true))`)
			_, err := p.forge(t, solver, p.key("anything"), func(f forger) []*check.Step {
				depth := f.fn("depth")
				size := f.SizeOf(depth.Params[0])
				facts := []*check.Fact{unfold(size), unfold(f.SizeOf(depth.Sites[0].Args[0]))}
				return steps(&check.Step{Formula: f.True, Terminates: depth, Measure: terms(size), Facts: facts}, f.last(nil))
			})
			if accepts(t, err) != tt.want {
				t.Errorf("error %v", err)
			}
		})
	}
}

func TestOnlyAProvenHazardIsRuledOut(t *testing.T) {
	p := load(t, `
		(defn share [] [(n Int) (d Int)] Int (if (< 0 d) (/ n d) 0))
		(defn early [] [(n Int) (d Int)] Int (let (q Int (/ n d)) (if (< 0 d) q 0)))
		(defn laws [] [] Bool true
		  (prop guarded [(xs (List Int))] (== (each (share 1) xs) (each (share 1) xs)))
		  (prop unguarded [(xs (List Int))] (== (each (early 1) xs) (each (early 1) xs)))
		  (prop own [(xs (List Int))] (let (ys (List Int) (each (fn [(d Int)] (/ 1 d)) xs)) true))
		  (prop narrows [(xs (List Float))] (let (ys (List Int) (each (fn [(x Float)] (floor x)) xs)) true)))`)
	solver := z3test.Solver(t)
	for prop, want := range map[string]bool{"guarded": true, "unguarded": false, "own": false, "narrows": false} {
		proven := must(p.forge(t, solver, p.key(prop), func(f forger) []*check.Step {
			return steps(&check.Step{Formula: f.fn("share").Hazards[0]}, f.last(nil))
		}))
		if proven.NoFault() != want {
			t.Errorf("%s: no fault is %v", prop, proven.NoFault())
		}
	}
}
