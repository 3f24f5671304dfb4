package cache_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/z3"
)

// counter stands in for a z3.Pool, and counts its runs.
type counter struct{ runs int }

func (c *counter) Version(context.Context) (string, error) { return "4.16.0", nil }

func (c *counter) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	c.runs++
	return smt.Answer{Output: "unsat\n(:rlimit 412)\n(:reason-unknown \"\")\n", Version: "4.16.0"}, nil
}

func Example() {
	dir, _ := os.MkdirTemp("", "answers")
	defer os.RemoveAll(dir)
	solver := new(counter)
	cached := cache.New(solver, cache.Dir(dir))

	for _, budget := range []uint64{15_000, 4_000_000} {
		a := smt.Attempt{Script: "(assert false)(check-sat)", Rlimit: budget}
		answer, _ := cached.Solve(context.Background(), a)
		fmt.Println(smt.Judge(a, answer).Finding, "after", solver.runs, "run")
	}
	// Output:
	// unsat after 1 run
	// unsat after 1 run
}

func ExampleNew() {
	pool := z3.NewPool(z3.Options{})
	defer pool.Close()
	solver := cache.New(pool, cache.Dir("answers"))
	k, err := kernel.Open("codebase", kernel.Options{Solver: solver})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(k.Prove(context.Background(), kernel.Selection{All: true}, kernel.ProveOptions{}))
}
