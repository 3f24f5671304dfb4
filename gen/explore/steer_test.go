package explore_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
)

var guardCases = flag.Int("guard-cases", 5000, "how many cases to run on each guard")

func TestGuardsAreMet(t *testing.T) {
	const realSize = 17 // constructors and literals, as in a list of eight
	env, defs := load(t, testdata(t, "guards.oath"))
	for _, def := range defs {
		for i, name := range def.Naming.Props {
			t.Run(name, func(t *testing.T) {
				for seed := range *seeds {
					r := search(t, env, o1.PropRef{Def: def.ID, Prop: i}, explore.Options{Cases: *guardCases, Seed: seed})
					if r.Failure != nil {
						t.Fatalf("it fails on %v", describe(t, env, def, i, r.Failure))
					}
					t.Logf("seed %d: %d of %d cases, of median size %d", seed, r.Reached, r.Cases, r.Size)
					if 3*r.Reached < r.Cases || r.Size < realSize {
						t.Fail()
					}
				}
			})
		}
	}
}

func TestPremises(t *testing.T) {
	env, _, ref := loadLast(t, `(defn f [] [] Int 0 (prop p [(n Int) (b Bool)]
		(if (and (== n n) (not (or b (< n n)))) (if (< (* n n) 0) true (implies (== n (+ n 1)) b)) true)))`)
	r := search(t, env, ref, explore.Options{Cases: 200})
	got, err := explore.Premises(env, ref, r, []string{"n", "b"})
	if err != nil || len(got) != 5 || got[1].Met == 0 || got[1].Met == r.Cases {
		t.Fatalf("got %v, %v", got, err)
	}
	want := []explore.Premise{
		{Text: "(== n n)", Met: r.Cases}, {Text: "(not b)", Met: got[1].Met}, {Text: "(not (< n n))", Met: r.Cases},
		{Text: "(not (< (* n n) 0))", Met: got[1].Met}, {Text: "(== n (+ n 1))"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
