package explore_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
)

var seeds = flag.Uint64("seeds", 1, "how many seeds to try on each problem")

// replay checks that the expression of d fails as f does.
func replay(t rapid.TB, env o1.Env, id o1.ID, f *explore.Failure, d *explore.Description) {
	t.Helper()
	expr, err := source.ReadExpr(env, func() ([]o1.ID, error) { return o1.Cone(env, id) }, d.Replay)
	if err != nil {
		t.Fatalf("%q: %v", d.Replay, err)
	}
	m := eval.NewMachine()
	m.DetectLoops = true
	program, err := eval.NewCompiler(env).Compile(expr.Term, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	if v, err := m.Run(context.Background(), program); err != f.Fault || v.Bool() {
		t.Fatalf("%s gives %v, %v; want false or %v", d.Replay, v, err, f.Fault)
	}
}

func TestBugs(t *testing.T) {
	src := testdata(t, "bugs.oath")
	env, defs := load(t, src)
	wants := regexp.MustCompile(`(?m)^;; (.*)$`).FindAllStringSubmatch(src, -1)
	if len(wants) != len(defs) {
		t.Fatalf("%d expectations for %d bugs", len(wants), len(defs))
	}
	for i, def := range defs {
		t.Run(def.Name, func(t *testing.T) {
			var cases []int
			defer func() { t.Log("cases:", cases) }()
			for seed := range *seeds {
				result := search(t, env, o1.PropRef{Def: def.ID}, explore.Options{Seed: seed})
				if cases = append(cases, result.Cases); result.Failure == nil {
					t.Errorf("seed %d: nothing found", seed)
					continue
				}
				d := describe(t, env, def, 0, result.Failure)
				got := d.String()
				if d.Fault != "" {
					got += ": " + d.Fault
				}
				// Another seed may end in another local minimum.
				if seed == 0 && !regexp.MustCompile(wants[i][1]).MatchString(got) || !result.Failure.Minimal {
					t.Errorf("seed %d: got %.300s (minimal: %t), want %s", seed, got, result.Failure.Minimal, wants[i][1])
				}
				replay(t, env, def.ID, result.Failure, d)
			}
		})
	}
}

func TestTruths(t *testing.T) {
	env, defs := load(t, testdata(t, "true.oath"))
	for _, def := range defs {
		for i, name := range def.Naming.Props {
			t.Run(name, func(t *testing.T) {
				const cases = 4000
				r := search(t, env, o1.PropRef{Def: def.ID, Prop: i}, explore.Options{Cases: cases})
				if r.Failure != nil {
					t.Fatalf("it fails on %v", describe(t, env, def, i, r.Failure))
				}
				if r.Cases != cases || r.Reached < cases/10 || r.Reached+r.Skipped > cases {
					t.Errorf("%d cases, %d reached, %d skipped", r.Cases, r.Reached, r.Skipped)
				}
			})
		}
	}
}

// BenchmarkTruths times a whole default search, which is what a true property costs.
func BenchmarkTruths(b *testing.B) {
	env, defs := load(b, testdata(b, "true.oath"))
	for _, def := range defs {
		for i, name := range def.Naming.Props {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					r := search(b, env, o1.PropRef{Def: def.ID, Prop: i}, explore.Options{})
					b.ReportMetric(float64(r.Cases), "cases")
					b.ReportMetric(float64(r.Reached), "reached")
					b.ReportMetric(float64(r.Skipped), "skipped")
				}
			})
		}
	}
}

func TestSeedDecidesTheResult(t *testing.T) {
	env, _, ref := loadLast(t, `(defn f [] [] Int 0
		(prop p [(xs (List Int)) (g (-> Int Bool))] (if (and (g 3) (rising xs)) (<= 0 (count xs)) true)))`)
	run := func(seed uint64) string {
		r := search(t, env, ref, explore.Options{Cases: 3000, Seed: seed})
		return fmt.Sprint(r.Reached, r.Skipped)
	}
	if first, again, other := run(1), run(1), run(2); first != again || first == other {
		t.Errorf("seed 1 gave %s and then %s; seed 2 gave %s", first, again, other)
	}
}

func TestFewCases(t *testing.T) {
	tests := []struct {
		name, src string
		cases     int
	}{
		{"no binders", `(defn f [] [] Int 0 (prop p [] (== f 0)))`, 1},
		{"no finite value", `(data Stream [] (More Int Stream)) (defn f [] [] Int 0 (prop p [(s Stream)] false))`, 0},
	}
	for _, tt := range tests {
		env, _, ref := loadLast(t, tt.src)
		if r := search(t, env, ref, explore.Options{}); r.Cases != tt.cases || r.Failure != nil {
			t.Errorf("%s: got %+v, want %d cases", tt.name, r, tt.cases)
		}
	}
}

func TestCostlyPropertyEndsEarly(t *testing.T) {
	env, _, ref := loadLast(t, `(defn spin [] [(n Int)] Int (if (== n 0) 0 (spin (- n 1)))
		(prop p [(b Bool)] (== (spin 30000) 0)))`)
	if r := search(t, env, ref, explore.Options{Cases: 1000}); r.Cases >= 1000 || r.Reached < r.Cases/2 {
		t.Errorf("%d cases, %d reached", r.Cases, r.Reached)
	}
}

func TestFirstInputs(t *testing.T) {
	// No search inverts this hash.
	env, def, ref := loadLast(t, `(defn f [] [(n Int)] Int (% (* (* n n) n) 1000000007)
		(prop p [(n Int) (g (-> Int Int))] (if (== (f n) 350575129) (== (g 0) 1) true)))`)
	inputs := func(text string) [][]o1.Term {
		terms, err := source.ReadValues(env, nil, text, def.Def.(*o1.Func).Props[0].Binders)
		if err != nil {
			t.Fatal(err)
		}
		return [][]o1.Term{terms}
	}
	if r := search(t, env, ref, explore.Options{Cases: 500}); r.Reached != 0 || !r.Guarded {
		t.Errorf("unaided: %+v", r)
	}
	if r := search(t, env, ref, explore.Options{Cases: 500, First: inputs("123456789 (fn [(x Int)] 1)")}); r.Reached == 0 {
		t.Errorf("with a witness: %+v", r)
	}
	if r := search(t, env, ref, explore.Options{First: inputs("123456789 (fn [(x Int)] x)")}); r.Cases != 1 || r.Failure == nil {
		t.Errorf("with a counterexample: %+v", r)
	}
	for _, first := range [][][]o1.Term{nil, inputs("123456789 (fn [(x Int)] x)")} {
		if ok, err := explore.Satisfiable(t.Context(), env, ref, explore.Options{Cases: 500, First: first}); ok != (first != nil) || err != nil {
			t.Errorf("Satisfiable with %d witnesses: %t, %v", len(first), ok, err)
		}
	}
	if _, err := explore.Reaches(t.Context(), env, ref, []o1.Term{&o1.Bool{}, &o1.Bool{}}); !errors.Is(err, explore.ErrInputs) {
		t.Errorf("with ill-typed inputs: %v", err)
	}
}

func TestCancel(t *testing.T) {
	env, _, ref := loadLast(t, `(defn f [] [] Int 0 (prop p [(n Int)] (== n n)))`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := explore.Search(ctx, env, ref, explore.Options{}); !errors.Is(err, context.Canceled) || r.Cases != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestUnreached(t *testing.T) {
	env, def, ref := loadLast(t, `(defn f [] [(n Int) (o (Option Int))] Int
		(match o
			((None) (if (== n 5) 1 2))
			((Some m) (if (== m 987654) 3 (if (< (* m m) 0) (if (< n 0) 4 5) 6))))
		(prop p [(n Int)] (< 0 (f n (Some n)))))`)
	got, err := explore.Unreached(env, def.ID, search(t, env, ref, explore.Options{Cases: 2000}))
	want := []explore.Branch{{Arm: "None", Of: "(match o …)"}, {Arm: "then", Of: "(if (< (* x0 x0) 0) …)"}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

// Whatever the program, a find replays, and shrinking keeps its kind.
func TestRandomPrograms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		env, defs, err := programs.WellTyped(programs.Options{HostileNames: true}).Draw(t, "p").Load()
		if err != nil {
			t.Fatal(err)
		}
		for _, def := range defs {
			for i := range def.Naming.Props {
				ref := o1.PropRef{Def: def.ID, Prop: i}
				r, err := explore.Search(t.Context(), env, ref, explore.Options{Cases: 200})
				if err == nil {
					_, err = explore.Unreached(env, def.ID, r)
				}
				if err != nil {
					t.Fatal(err)
				}
				if r.Failure == nil {
					continue
				}
				_, binders := def.Source.Prop(i)
				d, err := explore.Describe(t.Context(), env, ref, r.Failure, binders)
				if err != nil {
					t.Fatal(err)
				}
				replay(t, env, def.ID, r.Failure, d)
				if again, err := explore.Shrink(t.Context(), env, ref, r.Failure.Inputs, eval.DefaultFuel); err != nil || again == nil || again.Fault != r.Failure.Fault {
					t.Fatalf("shrinking %v again gave %+v, %v", d, again, err)
				}
			}
		}
	})
}
