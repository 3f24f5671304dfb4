package tactic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// agreeable stands in for z3.NewPool, so that the example needs no Z3. Only a
// real solver's answers make a proof worth anything.
type agreeable struct{}

func (agreeable) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat"}, nil
}

// The goal needs a lemma about the accumulator, which the search finds.
func Example() {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, `
		(data Ints [] (End) (More Int Ints))
		(defn sum [] [(xs Ints)] Int
		  (match xs ((End) 0) ((More x rest) (+ x (sum rest)))))
		(defn sum-onto [] [(acc Int) (xs Ints)] Int
		  (match xs ((End) acc) ((More x rest) (sum-onto (+ acc x) rest)))
		  (prop agrees [(xs Ints)] (== (sum-onto 0 xs) (sum xs))))`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := tactic.Prove(context.Background(), env, agreeable{}, o1.PropRef{Def: defs[2].ID}, smt.Normal)
	if err != nil {
		log.Fatal(err)
	}
	found, err := tactic.Lemmas(env, result.Tree)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict())
	fmt.Println(found.Props[0])
	// Output:
	// proven
	// (prop lemma-1 [(x0 Int) (x1 Ints)] (== (+ x0 (sum x1)) (sum-onto x0 x1)))
}
