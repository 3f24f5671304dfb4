package kernel

import (
	"context"

	"github.com/oath/oath/kernel/internal/mutation"
)

type (
	// MutateOptions can make [Kernel.Mutate] ReadOnly, and hear its Progress.
	MutateOptions = mutation.Options
	// A Mutation is the Score of one function, with its Mutants.
	Mutation = mutation.Mutation
	// A MutantReport describes one mutant.
	MutantReport = mutation.MutantReport
	// A Fate is what became of a mutant.
	Fate = mutation.Fate
	// A WaiveRequest judges one surviving Mutant equivalent to its function, for a Reason.
	WaiveRequest = mutation.WaiveRequest
	// A WaiveResult is the Waiver that stands for a mutant.
	WaiveResult = mutation.WaiveResult
)

// The fates. A waived mutant is a survivor that was judged equivalent.
const (
	Killed   = mutation.Killed
	Survived = mutation.Survived
	Waived   = mutation.Waived
)

// Mutate scores the selected functions (SPEC §6.3), and records each score with
// its campaign (SPEC §11). It adds nothing to the journal. A datatype is
// [ErrNotFunction], unless only All selected it.
func (k *Kernel) Mutate(ctx context.Context, sel Selection, opts MutateOptions) ([]Mutation, error) {
	return mutation.Mutate(ctx, k.store, k.config.Workers, sel, opts)
}

// Waive records a waiver (SPEC §8.1). It is no kill, so the score keeps its counts,
// and is stale until it is measured again.
func (k *Kernel) Waive(ctx context.Context, req WaiveRequest) (*WaiveResult, error) {
	return mutation.Waive(ctx, k.store, k.config.Workers, req)
}
