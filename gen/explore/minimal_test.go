package explore_test

import (
	"fmt"
	"math/big"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A minimum is the most that a shrunk input may have.
type minimum struct{ parts, largest int64 }

// measure counts the constructors and literals of inputs, and finds their largest integer.
func measure(inputs []o1.Term) (parts int64, largest *big.Int) {
	largest = new(big.Int)
	for _, input := range inputs {
		o1.Inspect(input, func(t o1.Term) bool {
			parts++
			if n, ok := t.(*o1.Int); ok && n.Value.CmpAbs(largest) > 0 {
				largest.Abs(n.Value)
			}
			return true
		})
	}
	return parts, largest
}

func checkMinimum(t *testing.T, env o1.Env, def *syntax.Definition, want minimum) {
	for seed := range *seeds {
		failure := search(t, env, o1.PropRef{Def: def.ID}, explore.Options{Seed: seed}).Failure
		if failure == nil {
			t.Errorf("seed %d: nothing found", seed)
			continue
		}
		parts, largest := measure(failure.Inputs)
		if parts > want.parts || largest.Cmp(big.NewInt(want.largest)) > 0 || !failure.Minimal {
			t.Errorf("seed %d: %d parts up to %v (minimal: %t), want %d up to %d: %.300s",
				seed, parts, largest, failure.Minimal, want.parts, want.largest, describe(t, env, def, 0, failure))
		}
	}
}

func TestMinimal(t *testing.T) {
	src := testdata(t, "shrinking.oath")
	env, defs := load(t, src)
	for _, def := range defs {
		if len(def.Naming.Props) == 0 {
			continue
		}
		t.Run(def.Name, func(t *testing.T) {
			var want minimum
			comment := regexp.MustCompile(`;; (.*)\n\(defn ` + def.Name + ` `).FindStringSubmatch(src)
			if _, err := fmt.Sscan(comment[1], &want.parts, &want.largest); err != nil {
				t.Fatal(err)
			}
			checkMinimum(t, env, def, want)
		})
	}
}

func TestMinimalOnSharedCases(t *testing.T) {
	folder := testenv.Shared(t, "cases", "shrinking")
	for row := range strings.Lines(string(testenv.ReadFile(t, filepath.Join(folder, "expected.tsv")))) {
		var file, name string
		var want minimum
		if _, err := fmt.Sscan(row, &file, &name, &want.parts, &want.largest); err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			env := o1.NewMemory(nil)
			defs, err := syntax.Load(env, string(testenv.ReadFile(t, filepath.Join(folder, file))))
			if err != nil {
				t.Fatal(err)
			}
			checkMinimum(t, env, defs[len(defs)-1], want)
		})
	}
}
