package prover_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// agreeable stands in for z3.NewPool, so that the example needs no Z3.
type agreeable struct{}

func (agreeable) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat\n", Version: smt.PinnedVersion}, nil
}

// A first run searches. A second is given its certificates, and only replays.
func ExampleProve() {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, `
		(defn double [] [(n Int)] Int (+ n n)
		  (prop even [(n Int)] (== (% (double n) 2) 0))
		  (prop grows [(n Int)] (< n (double n))))`)
	if err != nil {
		log.Fatal(err)
	}
	ctx, even, grows := context.Background(), o1.PropRef{Def: defs[0].ID, Prop: 0}, o1.PropRef{Def: defs[0].ID, Prop: 1}
	results, err := prover.Prove(ctx, env, theorem.NewLedger(), agreeable{}, prover.Request{Goals: []o1.PropRef{even, grows}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results[even].Verdict, results[grows].Verdict)

	kept := results[even].Theorem.Certificate()
	results, err = prover.Prove(ctx, env, theorem.NewLedger(), agreeable{}, prover.Request{
		Goals: []o1.PropRef{even}, ReplayOnly: true,
		Known: func(o1.PropRef, theorem.Key) (prover.Known, error) {
			return prover.Known{Certificates: []*theorem.Certificate{kept}}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results[even].Proven(), results[even].Theorem.Method())
	// Output:
	// proven falsified
	// true direct (lemma-free)
}
