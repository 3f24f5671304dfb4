package kernel

import (
	"context"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/internal/exploring"
)

type (
	// ExploreOptions configure [Kernel.Explore]: the Cases and Seed of each search,
	// one Prop to keep to, Witnesses for its guard, ReadOnly and Progress.
	ExploreOptions = exploring.Options
	// An Exploration is the outcome of searching one function: its Props, and the
	// branches that were Unreached.
	Exploration = exploring.Exploration
	// A PropExploration is the outcome of one search: its Verdict, how many Cases
	// it ran and how many Reached the conclusion, and any Shrunk counterexample.
	PropExploration = exploring.PropExploration
)

// ErrNoWitness refuses an input that does not get past a property's guards.
var ErrNoWitness = explore.ErrNoWitness

// Explore searches the properties of the selected functions for counterexamples
// with package explore, and keeps finds and witnesses in evidence/. It changes no
// level and adds nothing to the journal. The results do not depend on the number
// of workers.
//
// When ctx ends, what has been found is kept, and the full results come with the
// error of ctx.
func (k *Kernel) Explore(ctx context.Context, sel Selection, opts ExploreOptions) ([]Exploration, error) {
	return exploring.Explore(ctx, k.store, k.config, sel, opts)
}
