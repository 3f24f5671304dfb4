package theorem_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// agreeable stands in for z3.NewPool, so that the example needs no Z3. Only a
// real solver's answers make a theorem worth anything.
type agreeable struct{}

func (agreeable) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat"}, nil
}

// A certificate still checks after the function gains a new name and a property.
func Example() {
	ctx, env := context.Background(), o1.NewMemory(nil)
	defs, err := syntax.Load(env, `
		(defn double [] [(n Int)] Int (+ n n)
		  (prop even [(n Int)] (== (% (double n) 2) 0)))
		(defn twice [] [(k Int)] Int (+ k k)
		  (prop at-zero [] (== (twice 0) 0))
		  (prop never-odd [(k Int)] (== (% (twice k) 2) 0)))`)
	if err != nil {
		log.Fatal(err)
	}
	report, err := smt.Prove(ctx, env, agreeable{}, defs[0].ID, smt.Options{})
	if err != nil {
		log.Fatal(err)
	}
	stored, _ := json.Marshal(report.Results[0].Theorem.Certificate())

	ledger, certificate := theorem.NewLedger(), new(theorem.Certificate)
	key, _ := ledger.Key(env, o1.PropRef{Def: defs[1].ID, Prop: 1})
	if err := json.Unmarshal(stored, certificate); err != nil {
		log.Fatal(err)
	}
	checked, err := theorem.Check(ctx, env, ledger, agreeable{}, certificate)
	if err != nil {
		log.Fatal(err)
	}
	ledger.Add(checked)
	t := ledger.Lookup(key)
	fmt.Println(t.Tier(), t.Method(), t.NoFault())
	// Output: spec direct (lemma-free) true
}
