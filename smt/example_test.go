package smt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

func ExampleScript() {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, `
		(defn double [] [(n Int)] Int (+ n n)
		  (prop grows [(n Int)] (if (< 0 n) (< n (double n)) true)))`)
	if err != nil {
		log.Fatal(err)
	}
	script, err := smt.Script(env, o1.PropRef{Def: defs[0].ID, Prop: 0})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(script)
	// Output:
	// (declare-const b0 Int)
	// (assert (not (ite (< 0 b0) (< b0 (+ b0 b0)) true)))
	// (check-sat)
	// (get-model)
}

// oneModel stands in for z3.NewPool, so that the example needs no Z3.
type oneModel struct{}

func (oneModel) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "sat\n((define-fun b0 () Int 500))"}, nil
}

// A model counts only where the evaluator bears it out.
func ExampleProve() {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, `
		(defn double [] [(n Int)] Int (+ n n)
		  (prop small [(n Int)] (< (double n) 1000))
		  (prop even [(n Int)] (== (% (double n) 2) 0)))`)
	if err != nil {
		log.Fatal(err)
	}
	report, err := smt.Prove(context.Background(), env, oneModel{}, defs[0].ID, smt.Options{})
	if err != nil {
		log.Fatal(err)
	}
	small, even := report.Results[0], report.Results[1]
	fmt.Println(small.Verdict(), "at", syntax.Printer{Env: env}.Term(small.Witness.Inputs[0]))
	fmt.Println(even.Verdict())
	// Output:
	// refuted at 500
	// open
}
