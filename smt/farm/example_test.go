package farm_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/farm"
)

// says is a solver with one answer.
type says smt.Answer

func (s says) Solve(context.Context, smt.Attempt) (smt.Answer, error) { return smt.Answer(s), nil }

// In earnest the remote solver comes from farm.Dial, and the local one from
// z3.NewPool.
func ExampleRecheck() {
	remote := says{Output: "unsat\n", Version: "4.16.0", Via: "nats://farm.example"}
	local := says{Output: "sat\n", Version: "4.16.0"}

	_, err := farm.Recheck(remote, local).Solve(context.Background(), smt.Attempt{Script: "(check-sat)", Rlimit: 15_000})
	fmt.Println(errors.Is(err, farm.ErrNotConfirmed))
	fmt.Println(err)
	// Output:
	// true
	// the farm's unsat was not confirmed here: with Z3 4.16.0 the attempt ends "sat"
}

func TestRecheck(t *testing.T) {
	local := says{Output: "unsat\n"}
	for remote, want := range map[says]says{
		{Output: "unsat\n", Via: "farm"}: local,
		{Output: "sat\n", Via: "farm"}:   {Output: "sat\n", Via: "farm"},
	} {
		if got, err := farm.Recheck(remote, local).Solve(t.Context(), smt.Attempt{}); says(got) != want || err != nil {
			t.Errorf("the farm says %+v: got %+v, %v", remote, got, err)
		}
	}
}
