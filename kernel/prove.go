package kernel

import (
	"context"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/explain"
	"github.com/oath/oath/kernel/internal/gate"
	"github.com/oath/oath/kernel/internal/hint"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/smt"
)

type (
	// ProveOptions give the Effort of [Kernel.Prove], and may keep it to one Prop.
	ProveOptions = proving.Options
	// A Proving is the Assurance of one function, and the verdicts on its Props.
	Proving = proving.Proving

	// Guidance has the Errors, Outcomes and Suggestions of the Proofs in [ProveOptions].
	Guidance = proving.Guidance

	// A HintRequest lists the hints of a Name, or adds or removes Lemmas for a Prop.
	HintRequest = hint.Request
	// Hints are those of one function.
	Hints = hint.Hints
	// A Hint offers the proof of one Prop a Lemma from another function.
	Hint = hint.Hint

	// An Explanation is an [Info] with the grounds of each verdict.
	Explanation = explain.Explanation
	// A PropExplanation is a [PropVerdict] with its Certificate, or where it is Stuck.
	PropExplanation = explain.PropExplanation

	// WorkerOptions configure [Kernel.WorkQueue].
	WorkerOptions = gate.WorkerOptions
	// A JobResult is what came of one job of the proof queue.
	JobResult = gate.JobResult
)

// ErrOwnHint refuses a hint at the function that it is for (SPEC §7.2).
var ErrOwnHint = hint.ErrOwnHint

// DefaultLease is how long a worker that has stopped responding keeps its job.
const DefaultLease = gate.DefaultLease

// Prove tests and proves the properties of the selected functions, and records
// what it finds (SPEC §7.3). What they depend on, and what their hints name, is
// proved too for its lemmas. The results are those of the selection alone, by
// dependency and then by name, and do not depend on the number of workers.
//
// A lemma is a theorem that this call has checked, and never a record. Certificates
// are found by their claim, so a proof survives a change to other properties.
//
// When ctx ends, what has settled is kept, the rest is open, and the full
// results come with the error of ctx. With no solver, whatever needed one is
// aborted and the error matches [smt.ErrNoSolver].
func (k *Kernel) Prove(ctx context.Context, sel Selection, opts ProveOptions) ([]Proving, error) {
	return view(k, func(snap *store.Snapshot) ([]Proving, error) {
		targets, err := sel.Funcs(snap)
		if err != nil {
			return nil, err
		}
		return proving.Prove(ctx, k.store, snap, k.config, nil, targets, opts)
	})
}

// FindImplies tries to prove the properties of the functions in a source file for
// every named function that can be given their type. Nothing is stored.
func (k *Kernel) FindImplies(ctx context.Context, src Source, effort smt.Effort) ([]Search, error) {
	return view(k, func(snap *store.Snapshot) ([]Search, error) {
		return proving.FindImplies(ctx, snap, k.config, src, effort)
	})
}

// Hint changes a function's hints as req asks, and returns them all. Hints are
// metadata: they change no hash, and add nothing to the journal.
func (k *Kernel) Hint(ctx context.Context, req HintRequest) (*Hints, error) {
	return hint.Change(ctx, k.store, req)
}

// Explain shows the evidence on the selected definitions. It proves nothing.
func (k *Kernel) Explain(sel Selection) ([]Explanation, error) {
	return view(k, func(snap *store.Snapshot) ([]Explanation, error) {
		x := explain.New(snap)
		return target.Each(snap, sel, func(_ *store.Snapshot, t Target) (Explanation, error) { return x.Explain(t) })
	})
}

// WorkQueue is one pass of the verification worker (SPEC §8.5). It proves each
// queued definition that no other worker has, and binds or blocks the name that
// waits for it. There may be results as well as an error.
func (k *Kernel) WorkQueue(ctx context.Context, opts WorkerOptions) ([]JobResult, error) {
	return gate.Worker{Admitter: k.admitter(proving.Offer{})}.WorkQueue(ctx, opts)
}

// EnqueueUnproven queues a proof of each bound function that is only tested, and
// returns how many it added. No name waits for these.
func (k *Kernel) EnqueueUnproven(ctx context.Context) (added int, err error) {
	return gate.EnqueueUnproven(ctx, k.store)
}
