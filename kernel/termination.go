package kernel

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
func (d *draft) termination(ctx context.Context, f *o1.Func) (analysis.Totality, error) {
	if d.k.solver == nil {
		return analysis.Termination(d.env, f, nil)
	}
	var solverErr error
	totality, err := analysis.Termination(d.env, f, func(f *o1.Func) (ranked bool, _ error) {
		ranked, solverErr = smt.Ranks(ctx, d.env, d.k.solver, f)
		return ranked, solverErr
	})
	if solverErr != nil && ctx.Err() == nil && !errors.As(solverErr, new(*store.DamageError)) {
		return analysis.Termination(d.env, f, nil)
	}
	return totality, err
}

// rerankCallees is rerank on the functions that f's body calls.
func (d *draft) rerankCallees(ctx context.Context, f *o1.Func) (map[o1.ID]o1.Termination, error) {
	callees := o1.RefSet{}
	callees.AddTerm(f.Body)
	return d.rerank(ctx, callees.Sorted())
}

// rerank works out again each unknown termination verdict among ids and their
// callees, since it may have been reached for want of a solver. It puts those
// that are now total in the draft, and returns them.
func (d *draft) rerank(ctx context.Context, ids []o1.ID) (map[o1.ID]o1.Termination, error) {
	total := map[o1.ID]o1.Termination{}
	for _, id := range ids {
		meta, err := d.env.Meta(id)
		if err != nil {
			return nil, err
		}
		if meta.Termination != o1.Unknown || d.reranked[id] || d.k.solver == nil {
			continue
		}
		d.reranked[id] = true
		f, err := o1.LookupFunc(d.env, id)
		if err != nil {
			return nil, err
		}
		below, err := d.rerankCallees(ctx, f)
		if err != nil {
			return nil, err
		}
		maps.Copy(total, below)
		totality, err := d.termination(ctx, f)
		if err != nil {
			return nil, err
		}
		if totality.Verdict.Total() {
			total[id] = totality.Verdict
			meta = meta.Clone()
			meta.Termination = totality.Verdict
			d.env.SetMeta(id, meta)
		}
	}
	return total, nil
}

// recordTerminations writes what rerank found.
func recordTerminations(tx *store.Tx, verdicts map[o1.ID]o1.Termination) error {
	for id, verdict := range verdicts {
		if err := changeMeta(tx, id, func(m *o1.Meta) { m.Termination = verdict }); err != nil {
			return err
		}
	}
	return nil
}
