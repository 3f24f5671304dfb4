package explore_test

import (
	"flag"
	"testing"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
)

var guardCases = flag.Int("guard-cases", 6000, "how many cases to run on each guard")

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
