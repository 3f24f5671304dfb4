package examine

import (
	"context"
	"errors"
	"maps"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// termination decides SPEC §6.1. A solver that is missing or fails counts as
// none, because only proofs may depend on having one.
func (x *Examiner) termination(ctx context.Context, f *o1.Func) (analysis.Totality, error) {
	if x.config.Solver == nil {
		return analysis.Termination(x.env, f, nil)
	}
	var solverErr error
	totality, err := analysis.Termination(x.env, f, func(f *o1.Func) (ranked bool, _ error) {
		ranked, solverErr = smt.Ranks(ctx, x.env, x.config.Solver, f)
		return ranked, solverErr
	})
	if solverErr != nil && ctx.Err() == nil && !errors.As(solverErr, new(*store.DamageError)) {
		return analysis.Termination(x.env, f, nil)
	}
	return totality, err
}

// rerankCallees is rerank on the functions that f's body calls.
func (x *Examiner) rerankCallees(ctx context.Context, f *o1.Func) (map[o1.ID]o1.Termination, error) {
	callees := o1.RefSet{}
	callees.AddTerm(f.Body)
	return x.rerank(ctx, callees.Sorted())
}

// rerank works out again each unknown termination verdict among ids and their
// callees, since it may have been reached for want of a solver. It puts those
// that are now total in the examiner's store, and returns them.
func (x *Examiner) rerank(ctx context.Context, ids []o1.ID) (map[o1.ID]o1.Termination, error) {
	total := map[o1.ID]o1.Termination{}
	for _, id := range ids {
		meta, err := x.env.Meta(id)
		if err != nil {
			return nil, err
		}
		if meta.Termination != o1.Unknown || x.reranked[id] || x.config.Solver == nil {
			continue
		}
		x.reranked[id] = true
		f, err := o1.LookupFunc(x.env, id)
		if err != nil {
			return nil, err
		}
		below, err := x.rerankCallees(ctx, f)
		if err != nil {
			return nil, err
		}
		maps.Copy(total, below)
		totality, err := x.termination(ctx, f)
		if err != nil {
			return nil, err
		}
		if totality.Verdict.Total() {
			total[id] = totality.Verdict
			meta = meta.Clone()
			meta.Termination = totality.Verdict
			x.env.SetMeta(id, meta)
		}
	}
	return total, nil
}
