package kernel

import (
	"context"
	"errors"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// shortSearch is the number of cases that Prove explores before it spends solver
// time. Most bugs that a search finds at all fall well within it.
const shortSearch = 500

// unexplored reports whether property i has neither a proof nor a counterexample.
func (r *proofRun) unexplored(j *proofJob, i int) bool {
	return r.unproved(j, i) && j.props[i].Counterexample == nil
}

// byExploring runs a short search for counterexamples. A search that meets a
// limit or the end of ctx has found nothing, and later stages say why.
func (r *proofRun) byExploring(ctx context.Context, j *proofJob, goals []int) error {
	ev, err := ReadEvidence(r.snap, j.id)
	if err != nil {
		return err
	}
	for _, i := range goals {
		result, err := explore.Search(ctx, r.env, j.ref(i), explore.Options{Cases: shortSearch, First: ev.WitnessInputs(i)})
		if err != nil && ctx.Err() == nil && !errors.As(err, new(*o1.LimitError)) {
			return err
		}
		if result != nil && result.Failure != nil {
			j.props[i].Attempt = nil
			j.props[i].Counterexample, err = evidence.NewCounterexample(r.env, j.def.Props[i], witnessOf(result.Failure), ExtendedTier)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// simplest returns w shrunk, unless the run keeps to the specification. The work
// is short, and is done even after a timeout, so that evidence does not depend
// on when that came.
func (r *proofRun) simplest(ref o1.PropRef, w *smt.Witness) *smt.Witness {
	if r.opts.SpecOnly {
		return w
	}
	if f, _ := explore.Shrink(context.Background(), r.env, ref, w.Inputs, shrink.Work); f != nil && f.Fault == w.Fault {
		return witnessOf(f)
	}
	return w
}

// shrunk returns the counterexample behind a verdict on property i in its
// author's terms, or nil. Like simplest, it outlasts a timeout.
func (r *proofRun) shrunk(j *proofJob, i int, verdict smt.Verdict) *Shrunk {
	if r.opts.SpecOnly || !verdict.HasCounterexample() {
		return nil
	}
	ctx, ref := context.Background(), j.ref(i)
	binders := func() []string { return r.binders.Of(ref) }
	if verdict != smt.Falsified {
		f, _ := explore.Shrink(ctx, r.env, ref, evidence.DecodeInputs(j.props[i].Counterexample.Inputs), 0)
		return r.shrinker.Show(ctx, ref, f, binders())
	}
	return r.shrinker.Test(ctx, ref, j.failedTests[i], binders)
}

func witnessOf(f *explore.Failure) *smt.Witness {
	return &smt.Witness{Inputs: f.Inputs, Fault: f.Fault}
}
