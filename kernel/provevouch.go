package kernel

import (
	"cmp"
	"context"
	"fmt"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// vouch works out again the termination of every function that a proof about j
// can meet. A total verdict becomes an axiom, and a stale or forged one could
// prove anything.
//
// A verdict that cannot be checked is taken as unknown, which is sound. The
// result is then the cause, for a failure to prove would mean nothing.
func (r *proofRun) vouch(ctx context.Context, j *proofJob) (doubt error) {
	doubt = r.vouchCone(ctx, j)
	for _, target := range j.hinted {
		doubt = cmp.Or(r.vouchCone(ctx, target), doubt)
	}
	return doubt
}

func (r *proofRun) vouchCone(ctx context.Context, j *proofJob) error {
	j.vouched.Do(func() {
		for _, dep := range j.deps {
			j.doubt = cmp.Or(r.vouchCone(ctx, dep), j.doubt)
		}
		if err := r.checkTermination(ctx, j); err != nil {
			j.doubt = fmt.Errorf("checking the termination of %s: %w", j.name, err)
		}
	})
	return j.doubt
}

// checkTermination puts j's verdict in the draft, and corrects the stored one.
func (r *proofRun) checkTermination(ctx context.Context, j *proofJob) error {
	totality, err := analysis.Termination(r.env, j.def, func(f *o1.Func) (bool, error) {
		return smt.Ranks(ctx, r.env, r.solver, f)
	})
	if err != nil {
		totality.Verdict = o1.Unknown
	}
	var stored o1.Termination
	r.changeDraft(j, func(spec, extended *o1.Meta) {
		stored, spec.Termination, extended.Termination = spec.Termination, totality.Verdict, totality.Verdict
	})
	if err != nil || j.doubt != nil || stored == totality.Verdict || r.opts.ReadOnly {
		return err
	}
	return r.k.store.Update(ctx, func(tx *store.Tx) error {
		return tx.ChangeMeta(j.id, func(m *o1.Meta) { m.Termination = totality.Verdict })
	})
}
