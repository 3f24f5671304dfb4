package audit

import (
	"fmt"
	"slices"

	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/kernel/audit/internal/rule"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// A Profile says which rules apply. Each includes those before it.
type Profile uint8

// The profiles. The zero Profile is Tested.
const (
	Tested = Profile(replay.Tested) // the store is whole and honest, and no property is known to fail
	Total  = Profile(replay.Total)  // every call ends, and no capability escapes
	Proven = Profile(replay.Proven) // every property is proven
	Strict = Profile(replay.Strict) // and nothing hides in what the proofs leave out
)

var profileNames = [...]string{"tested", "total", "proven", "strict"}

// String returns "tested", "total", "proven" or "strict".
func (p Profile) String() string {
	if int(p) >= len(profileNames) {
		return fmt.Sprintf("Profile(%d)", p)
	}
	return profileNames[p]
}

// MarshalText returns the profile's name.
func (p Profile) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText accepts the four names and no other.
func (p *Profile) UnmarshalText(text []byte) error {
	i := slices.Index(profileNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("%q is no profile: use tested, total, proven or strict", text)
	}
	*p = Profile(i)
	return nil
}

// Options say what to audit, and how. The zero value audits the whole store under
// [Tested], with no solver.
type Options struct {
	// Names are names or prefixes of hashes. None stands for every bound name.
	Names   []string
	Profile Profile
	// MinScore is the share of its mutants, from 0 to 1, that each function's
	// properties must kill.
	MinScore float64
	// Signed demands a signed publication of everything in the cone.
	Signed bool
	// Allow lists the trusted primitives that [Strict] is to accept. It then
	// proves what it can with no knowledge of how they work.
	Allow []o1.Op

	// Effort bounds the search for a proof that has no certificate.
	Effort smt.Effort
	// Solver searches for proofs, and Checker replays them and the stored ones. The
	// audit believes Checker, so it must be the pinned Z3 on this machine and keep no
	// answers from earlier runs. Either does for both if the other is nil.
	Solver, Checker smt.Solver
	// SecondSolver has cvc5 check every obligation too. See package smt/cvc5.
	SecondSolver bool
	// Workers bounds the work done at once, and never changes a result. The
	// default is one per CPU.
	Workers int
	// OnProgress hears how many steps have ended, of those known so far. It is
	// never called twice at once.
	OnProgress func(done, total int)
}

func (o Options) validate() error {
	if !(0 <= o.MinScore && o.MinScore <= 1) {
		return fmt.Errorf("a minimum score of %v makes no sense: it is a share from 0 to 1, such as 0.8", o.MinScore)
	}
	for _, op := range o.Allow {
		if !slices.Contains(rule.TrustedPrimitives(), op) {
			return fmt.Errorf("%q is no trusted primitive: those are %q", op, rule.TrustedPrimitives())
		}
	}
	return new(Profile).UnmarshalText([]byte(o.Profile.String()))
}
