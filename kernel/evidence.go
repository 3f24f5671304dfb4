package kernel

import (
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
)

type (
	// Evidence is what this kernel has learnt about a function beyond what the
	// specification records.
	Evidence = evidence.Evidence
	// PropEvidence is the evidence on one property.
	PropEvidence = evidence.PropEvidence
	// An ExtendedProof is a proof of the extended tier.
	ExtendedProof = evidence.ExtendedProof
	// A Counterexample is an input on which the evaluator has seen a property fail.
	Counterexample = evidence.Counterexample
	// A Witness is an input, given by an author, that gets past a property's guards.
	Witness = evidence.Witness
	// A PropVerdict is what is known of one property.
	PropVerdict = evidence.PropVerdict
	// A Tier says whose methods reached a verdict.
	Tier = evidence.Tier
	// An Assurance is one word for how sure we are of a definition. Unlike its level,
	// it counts proofs and counterexamples of every tier.
	Assurance = evidence.Assurance
)

// The tiers.
const (
	SpecTier     = evidence.SpecTier
	ExtendedTier = evidence.ExtendedTier
	GuidedTier   = evidence.GuidedTier
)

// The assurances.
const (
	Falsified = evidence.Falsified // a property has a confirmed counterexample or faulting input
	Proven    = evidence.Proven    // every property has a proof, and none is vacuous
	Tested    = evidence.Tested    // neither
	Asserted  = evidence.Asserted  // it has no properties
)

// ReadEvidence returns the evidence on id, which is empty if there is none.
func ReadEvidence(from store.Reader, id o1.ID) (*Evidence, error) { return evidence.Read(from, id) }

// Verdicts returns what a store records of each property of a function.
func Verdicts(from store.Reader, t Target) ([]PropVerdict, error) { return evidence.Verdicts(from, t) }
