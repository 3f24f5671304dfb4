package z3_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

// A pool can be made on any machine. Whether there is a Z3 comes out at the
// first attempt.
func Example() {
	pool := z3.NewPool(z3.Options{Path: "/no/such/z3"}) // leave Path out to find Z3
	defer pool.Close()

	a := smt.Attempt{Script: "(declare-const x Int) (assert (< x x)) (check-sat)", Rlimit: 15_000}
	answer, err := pool.Solve(context.Background(), a)
	switch {
	case errors.Is(err, smt.ErrNoSolver):
		fmt.Println("no solver")
	case err != nil:
		fmt.Println("aborted:", err)
	default:
		fmt.Println(smt.Judge(a, answer).Finding)
	}
	// Output: no solver
}
