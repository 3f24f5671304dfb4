package theorem

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/finite"
	"github.com/oath/oath/smt/internal/trusted/strategy"
)

// Format is the version of the certificates that [Check] reads. smt.Migrate
// converts those of format 1.
const Format = 2

// A Certificate says how a claim might be proven. It means nothing until [Check]
// accepts it. Its stored form is that of encoding/json, which gives equal
// certificates equal bytes.
//
// It cites a function by the hash that it would have if nothing had properties.
type Certificate struct {
	Format int `json:"format"`
	// Name is what the author calls the claim, such as "reverse.twice".
	Name  string `json:"name,omitempty"`
	Claim Key    `json:"claim"`
	// Terminates, if set, is a function that the claim says ends on every input.
	Terminates o1.ID `json:"terminates,omitzero"`
	// Guided says that it was made from a proof file.
	Guided bool `json:"guided,omitempty"`

	Proof
	// Faults, if set, is a second proof: that evaluating the claim cannot fault.
	Faults *Proof `json:"faults,omitempty"`
	// Unasked says that the search for one was cut short.
	Unasked bool `json:"unasked,omitempty"`

	// Names has the name of each function and datatype, and then its constructors',
	// as they were. A solver's effort depends on the names in a script.
	Names map[o1.ID][]string `json:"names,omitempty"`
	// Defs are the encoded definitions that it needs and the claim does not reach,
	// each after those that it mentions.
	Defs [][]byte `json:"defs,omitempty"`
	// With are certificates for some of its lemmas, each after those that it needs.
	With []*Certificate `json:"with,omitempty"`
}

// A Proof is one strategy of SPEC §7.2, or else a tree of the extended tier's rules.
type Proof struct {
	Strategy strategy.Strategy `json:"strategy,omitzero"`
	// Along is the function that a recursion induction follows.
	Along o1.ID `json:"along,omitzero"`
	// Rlimit is the budget of each obligation.
	Rlimit uint64     `json:"rlimit,omitempty"`
	Lemmas []Citation `json:"lemmas,omitempty"`
	// Plain says that every script ends in (check-sat), as in format 1.
	Plain bool        `json:"plain,omitempty"`
	Tree  *check.Wire `json:"tree,omitempty"`
	// Cases, if set, are evaluated one by one. Any tree is about the other inputs.
	Cases *finite.Domain `json:"cases,omitempty"`
}

// A Citation names a lemma.
type Citation struct {
	Name  string `json:"name,omitempty"`
	Claim Key    `json:"claim"`
	// Hinted says that the author asked for it.
	Hinted bool `json:"hinted,omitempty"`
	// Unused says that it only brought declarations into the scripts of a strategy.
	Unused bool `json:"unused,omitempty"`
}

// Needs returns the lemmas that a ledger must have for c to be checked.
func (c *Certificate) Needs() []Key {
	var needs []Key
	seen := map[Key]bool{}
	for _, part := range append(slices.Clone(c.With), c) {
		if part == nil {
			continue
		}
		cited := part.Lemmas
		if part.Faults != nil {
			cited = slices.Concat(cited, part.Faults.Lemmas)
		}
		for _, l := range cited {
			if !l.Unused && !seen[l.Claim] {
				needs, seen[l.Claim] = append(needs, l.Claim), true
			}
		}
		seen[part.Claim] = true
	}
	return needs
}
