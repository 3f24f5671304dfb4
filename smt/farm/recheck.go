package farm

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/smt"
)

// ErrNotConfirmed matches the error of an attempt to which a farm said "unsat"
// and the local solver did not.
var ErrNotConfirmed = errors.New("the farm's unsat was not confirmed here")

// Recheck returns a solver that leaves the search to remote, and runs each
// script that it finds unsatisfiable again on local. Only local's "unsat" is
// passed on, so no proof rests on remote. That costs little: nearly all of a
// search is spent on attempts that fail.
func Recheck(remote, local smt.Solver) smt.Solver { return rechecker{remote, local} }

type rechecker struct{ remote, local smt.Solver }

func (r rechecker) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	answer, err := r.remote.Solve(ctx, a)
	if err != nil || smt.Judge(a, answer).Finding != smt.Unsat {
		return answer, err
	}
	answer, err = r.local.Solve(ctx, a)
	if err != nil {
		return smt.Answer{}, fmt.Errorf("rechecking the farm's unsat: %w", err)
	}
	if j := smt.Judge(a, answer); j.Finding != smt.Unsat {
		return smt.Answer{}, fmt.Errorf("%w: with Z3 %s the attempt ends %q", ErrNotConfirmed, answer.Version, j.Finding)
	}
	return answer, nil
}
