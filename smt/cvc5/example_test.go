package cvc5_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cvc5"
	"github.com/oath/oath/smt/z3"
)

func Example() {
	ctx := context.Background()
	pool := z3.NewPool(z3.Options{})
	defer pool.Close()
	solver, err := cvc5.New(ctx, pool)
	if err != nil {
		log.Fatal(err)
	}
	_, err = solver.Solve(ctx, smt.Attempt{Script: "(declare-const x Int) (assert (< x x)) (check-sat)", Rlimit: 1000})
	fmt.Println(err, solver.Tally())
}

func ExampleTally() {
	fmt.Println(cvc5.Tally{Version: "1.0.3", Confirmed: 117, Unknown: 2})
	// Output: cvc5 1.0.3 confirmed 117 of 119 obligations; 2 unknown
}
