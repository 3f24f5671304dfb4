package kernel

import (
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/licensing"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1"
)

type (
	// An Info sums up what a store knows of one definition.
	Info = describe.Info
	// A Projection is an [Info] with the Signature, Body, Props and Deps, for reading.
	Projection = describe.Projection
	// A Listing has Source that puts to the same hashes in an empty store.
	Listing = describe.Listing
	// A Difference compares two definitions, and has the Patch between their source.
	Difference = describe.Difference
	// A Slice is the specifications, with no bodies, that an author needs in order to
	// build on some definitions. Its Hash is for a [Submitter]'s Context.
	Slice = describe.Slice
	// Dependents lists what refers directly to one definition.
	Dependents = describe.Dependents
	// An Outdated is a bound definition that Uses a superseded one directly.
	Outdated = history.Outdated
	// A Licensing is what a model derives from the terms asserted for a definition and
	// for all that it depends on.
	Licensing = licensing.Licensing
	// A LicensedMember is one of those assertions, and where it came from.
	LicensedMember = licensing.Member
)

// TotalitySuffix returns what follows a guarantee in a one-line report. argued says that
// a proof of termination is on record.
func TotalitySuffix(t o1.Termination, argued bool) string { return describe.TotalitySuffix(t, argued) }

// List sums up the selected definitions.
func (k *Kernel) List(sel Selection) ([]Info, error) { return each(k, sel, describe.Summary) }

// Get shows the selected definitions.
func (k *Kernel) Get(sel Selection) ([]Projection, error) {
	return each(k, sel, func(snap *store.Snapshot, t Target) (Projection, error) { return describe.Project(snap, t, true) })
}

// GetSource returns source text for what sel selects, and all that it depends on.
func (k *Kernel) GetSource(sel Selection) (*Listing, error) {
	return view(k, func(snap *store.Snapshot) (*Listing, error) { return describe.Source(snap, sel) })
}

// Diff compares two definitions, each given by name or hash prefix. If from is
// empty, it stands for the version that to had before its last move.
func (k *Kernel) Diff(from, to string) (*Difference, error) {
	return view(k, func(snap *store.Snapshot) (*Difference, error) { return describe.Diff(snap, from, to) })
}

// Context returns the selected definitions and, breadth first, all that they
// depend on (SPEC §8.3). A section that would pass a positive budget of tokens is
// left out, and later ones may still fit.
func (k *Kernel) Context(sel Selection, budget int) (*Slice, error) {
	return view(k, func(snap *store.Snapshot) (*Slice, error) { return describe.Context(snap, sel, budget) })
}

// ContextJSON is [Kernel.Context] for a reader of the slice's JSON, which the budget
// then holds for as a whole.
func (k *Kernel) ContextJSON(sel Selection, budget int) (*Slice, error) {
	return view(k, func(snap *store.Snapshot) (*Slice, error) { return describe.ContextJSON(snap, sel, budget) })
}

// Dependents finds what refers directly to each selected definition.
func (k *Kernel) Dependents(sel Selection) ([]Dependents, error) {
	return each(k, sel, describe.DependentsOf)
}

// Outdated finds the selected definitions' uses of superseded versions.
func (k *Kernel) Outdated(sel Selection) ([]Outdated, error) {
	found, err := each(k, sel, history.OutdatedUses)
	return append([]Outdated{}, slices.Concat(found...)...), err
}

// License evaluates each selected definition under a model (SPEC §12).
func (k *Kernel) License(sel Selection, model *license.Model) ([]Licensing, error) {
	return view(k, func(snap *store.Snapshot) ([]Licensing, error) { return licensing.Evaluate(snap, sel, model) })
}
