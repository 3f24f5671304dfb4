package submit

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// Source puts each top-level form of req, through an admitter that is offered its
// certificates and those of its proof files. The result is never nil.
func Source(ctx context.Context, admitter func(proving.Offer) admit.Admitter, req PutRequest) (*Result, error) {
	forms, warnings := examine.Parse(req.Sources...)
	result := &Result{Warnings: warnings}
	offer, err := followProofs(ctx, admitter(proving.Offer{}), req, result)
	if err != nil {
		return result, err
	}
	offer.Certificates = slices.Concat(req.Certificates, offer.Certificates)
	to := admitter(offer)
	result.Reports, err = Put(ctx, to, req.Submitter, forms)
	if err != nil || offer.Empty() {
		return result, err
	}
	// A proof may rest on a law of a stored function, which then needs its own.
	snap, err := to.Store.Snapshot()
	if err != nil {
		return result, err
	}
	cone, err := o1.Cone(snap, notRefused(result.Reports)...)
	if err != nil {
		return result, err
	}
	adoption, err := proving.Adopt(ctx, to.Store, to.Config, offer, cone)
	assure(to, result.Reports)
	result.Warnings = append(result.Warnings, adoption.Warnings...)
	return result, err
}

// followProofs notes in result what came of the proof files. Only they need a solver.
func followProofs(ctx context.Context, to admit.Admitter, req PutRequest, result *Result) (proposed proving.Offer, _ error) {
	if len(req.Proofs) == 0 {
		return proposed, nil
	}
	snap, err := to.Store.Snapshot()
	if err != nil {
		return proposed, err
	}
	proposed, result.Guidance, err = proving.Propose(ctx, snap, to.Config, req.Sources, req.Proofs)
	if errors.Is(err, smt.ErrNoSolver) && ctx.Err() == nil {
		result.Warnings = append(result.Warnings, &syntax.Error{Pos: syntax.Pos{File: req.Proofs[0].File}, Message: "not followed: " + err.Error()})
		return proposed, nil
	}
	return proposed, err
}
