package std_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

var everything = kernel.Selection{All: true}

func initialised(t *testing.T, opts kernel.Options) *kernel.Kernel {
	t.Helper()
	k, err := kernel.Open(t.TempDir(), opts)
	if err != nil {
		t.Fatal(err)
	}
	result, err := k.Init(t.Context(), kernel.Submitter{})
	if err != nil {
		t.Fatal(err)
	}
	hashes := map[o1.ID]string{}
	for _, r := range result.Put {
		if twin, ok := hashes[r.Hash]; ok {
			t.Errorf("%s has the hash of %s", r.Name, twin)
		}
		hashes[r.Hash] = r.Name
		tested := r.Guarantee == "tested (200 cases per property)" || strings.HasPrefix(r.Name, "std-")
		if r.Kind == "func" && !tested {
			t.Errorf("%s is %s", r.Name, r.Guarantee)
		}
	}
	return k
}

// Another kernel gives them the same level. Package stdproof replays the proofs of the rest.
func TestTheReleasedFunctionsAreProvenAsTheSpecificationAsks(t *testing.T) {
	k := initialised(t, kernel.Options{Solver: z3test.Pinned(t)})
	var functions kernel.Selection
	for name, id := range released(t) {
		if _, err := o1.LookupFunc(stddef.Env(), id); err == nil {
			functions.Names = append(functions.Names, name)
		}
	}
	results, err := k.Prove(t.Context(), functions, kernel.ProveOptions{Effort: smt.Quick, SpecOnly: true})
	if err != nil || len(results) == 0 {
		t.Fatalf("%d results: %v", len(results), err)
	}
	for _, r := range results {
		if r.Level != o1.Proven {
			t.Errorf("%s is %s", r.Name, r.Level)
		}
		for _, p := range r.Props {
			if p.Verdict != smt.Proven {
				t.Errorf("%s.%s is %v: %s", r.Name, p.Name, p.Verdict, p.Detail)
			}
		}
	}
}

func TestEveryMutantIsKilledOrWaived(t *testing.T) {
	results, err := initialised(t, kernel.Options{}).Mutate(t.Context(), everything, kernel.MutateOptions{})
	if err != nil || len(results) == 0 {
		t.Fatalf("%d results: %v", len(results), err)
	}
	for _, r := range results {
		waived := 0
		for _, m := range r.Mutants {
			if m.Waiver != nil && m.Waiver.Desc == m.Description {
				waived++
			} else if m.KilledBy == "" {
				t.Errorf("%s: mutant %s (%s) survives", r.Name, m.Hash, m.Description)
			}
		}
		if want := len(std.Waivers(r.Name)); waived != want {
			t.Errorf("%s: %d of its %d waivers name a survivor", r.Name, waived, want)
		}
	}
}

func TestBasicTypesHashAsInThePublicCorpus(t *testing.T) {
	ours, public := o1.NewMemory(nil), testenv.Published(t)
	if _, err := syntax.Load(ours, std.Source()); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"List", "Option", "Result", "Pair", "Str"} {
		got, _ := ours.Resolve(name)
		if want, err := public.Resolve(name); err != nil || got != want {
			t.Errorf("%s is #%s, want #%s (%v)", name, got.Short(), want.Short(), err)
		}
	}
}

func Example() {
	mem := o1.NewMemory(nil)
	if _, err := syntax.Load(mem, std.Source()); err != nil {
		log.Fatal(err)
	}
	expr, err := syntax.ElaborateExpr(mem, `(zip (list "a") (range 0 3))`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(syntax.Printer{Env: mem}.Type(expr.Type))
	// Output: (List (Pair Str Int))
}
