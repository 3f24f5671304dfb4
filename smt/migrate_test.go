package smt_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// Each old certificate gives the solver the very scripts that it records.
func TestFormat1CertificatesStillCheck(t *testing.T) {
	solver := z3test.Pinned(t)
	env := load(t, solver, string(testenv.ReadFile(t, "testdata/format1/program.oath")))
	l, tiers := theorem.NewLedger(), map[theorem.Tier]int{}
	for _, name := range []string{"len", "cat", "rev-onto", "upto", "share"} {
		var evidence struct {
			Props map[int]struct {
				Certificate *smt.Certificate
				Extended    *struct {
					smt.Certificate
					Tree json.RawMessage
				}
			}
		}
		id := must(env.Resolve(name))
		if err := json.Unmarshal(testenv.ReadFile(t, "testdata/format1/"+id.String()+".json"), &evidence); err != nil {
			t.Fatal(err)
		}
		for i := range len(evidence.Props) {
			old, tree := evidence.Props[i].Certificate, json.RawMessage(nil)
			if extended := evidence.Props[i].Extended; extended != nil {
				old, tree = &extended.Certificate, extended.Tree
			}
			c := must(smt.Migrate(env, l, o1.PropRef{Def: id, Prop: i}, old, tree))
			proven, err := theorem.Check(t.Context(), env, l, solver, c)
			if err != nil {
				t.Fatalf("%s: %v", c.Name, err)
			}
			l.Add(proven)
			tiers[proven.Tier()]++
			got := smt.Describe(l, proven)
			if diff := cmp.Diff(old.Scripts, got.Scripts); diff != "" || got.Method != old.Method || !got.Safety.NoFault {
				t.Errorf("%s: %s, %s (-old +new):\n%s", c.Name, got.Method, got.Safety, diff)
			}
		}
	}
	if tiers[theorem.Spec] == 0 || tiers[theorem.Extended] == 0 {
		t.Errorf("the tiers were %v", tiers)
	}
}
