package tactic

import (
	"context"
	"errors"

	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/finite"
)

// byCases evaluates every case, if the goal's types and conditions leave few.
func (r *run) byCases(ctx context.Context) (Result, error) {
	ranges, bounded := search.Ranges(r.w, r.meter, r.claim)
	stated, err := r.ledger.Claims().Claim(r.key)
	if err != nil || !bounded {
		return Result{}, err
	}
	domain := &finite.Domain{Ranges: ranges}
	err = domain.Run(ctx, r.ledger.Claims(), stated.Prop, min(4*r.budget.proof, finite.MaxFuel))
	if failed, ok := errors.AsType[*finite.FailedError](err); ok {
		return r.confirm(ctx, failed.Inputs)
	} else if err != nil {
		return Result{}, nil // the domain is too large
	}
	var steps []*check.Step
	if len(ranges) > 0 {
		outside, err := r.w.Property(domain.Outside(stated.Prop), nil)
		if err != nil {
			return Result{}, nil
		}
		steps = r.newProver(ctx, outside, nil).Prove(r.budget.proof / 10)
		if steps == nil {
			return Result{}, nil
		}
	}
	return r.certify(ctx, steps, domain)
}
