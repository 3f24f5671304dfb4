package theorem

import (
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/solver"
)

// A Key identifies a claim. Its text form is 64 hex digits.
type Key = claim.Key

// A Solver is an smt.Solver, such as that of package smt/z3.
type Solver = solver.Solver

// A Tier says what a theorem needs besides the strategies of SPEC §7.
type Tier uint8

// The tiers. A theorem's is the last among its own and those of its lemmas.
const (
	Spec     Tier = iota // nothing, so another kernel can repeat it
	Extended             // the rules of the extended tier
	Guided               // those rules, and a proof file
)

var tierNames = [...]string{"spec", "extended", "guided"}

// String returns "spec", "extended" or "guided".
func (t Tier) String() string { return tierNames[min(t, Guided)] }

// MarshalText returns the tier's name.
func (t Tier) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText accepts the three names and no other.
func (t *Tier) UnmarshalText(text []byte) error {
	i := slices.Index(tierNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("%q is no tier", text)
	}
	*t = Tier(i)
	return nil
}

// A Theorem says that a claim is true wherever evaluating it returns, or that a
// function ends on every input. It never changes.
type Theorem struct {
	key         Key
	tier        Tier
	certificate *Certificate // nil only in a Theorem that Check did not make
	claims      *claim.Index
	lemmas      []*Theorem
	total       map[o1.ID]o1.Termination

	noFault       bool
	hazards       []string
	proof, faults Account
}

// An Account says how one proof was checked.
type Account struct {
	// Method is how reports name the proof, such as "induction on binder 0".
	Method string
	// Solver is the version of the solver.
	Solver  string
	Scripts []Discharge
	// Lemmas are those that it assumed.
	Lemmas []*Theorem
	// Trusts names what must be right for the proof to be, besides the lemmas.
	Trusts []string
}

// A Discharge is one script that the solver found unsat.
type Discharge struct {
	SHA256   string `json:"sha256"`
	Consumed uint64 `json:"consumed"` // of the rlimit
}

// Key returns what t is about.
func (t *Theorem) Key() Key { return t.key }

// Name returns what its certificate calls the claim. Nothing has checked that.
func (t *Theorem) Name() string { return t.certificate.Name }

// Tier returns the tier.
func (t *Theorem) Tier() Tier { return t.tier }

// Method returns how reports name the proof.
func (t *Theorem) Method() string { return t.proof.Method }

// Solver returns the version of the solver that accepted the proof.
func (t *Theorem) Solver() string { return t.proof.Solver }

// Trusts names what must be right for t to be, besides its lemmas.
func (t *Theorem) Trusts() []string { return slices.Clone(t.proof.Trusts) }

// Lemmas returns the theorems on which t rests directly.
func (t *Theorem) Lemmas() []*Theorem { return slices.Clone(t.lemmas) }

// NoFault reports whether evaluating the claim returns on every input, given that
// the functions among the inputs do. That may rest on any theorem of termination that
// the ledger had, which is no lemma: the claim is proven without it.
func (t *Theorem) NoFault() bool { return t.noFault }

// Hazards names what could fail, such as "a zero divisor". If there are some and
// t has NoFault, a second proof has ruled them out.
func (t *Theorem) Hazards() []string { return slices.Clone(t.hazards) }

// Accounts returns that of the proof and that of any second proof. The caller
// must not change their slices.
func (t *Theorem) Accounts() (proof, faults Account) { return t.proof, t.faults }

// Certificate returns one that makes t again. The caller must not change its parts.
func (t *Theorem) Certificate() *Certificate {
	c := *t.certificate
	return &c
}

// restsOn reports whether the claim k is among t's lemmas, however deep.
func (t *Theorem) restsOn(k Key, seen map[*Theorem]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	return slices.ContainsFunc(t.lemmas, func(l *Theorem) bool { return l.key == k || l.restsOn(k, seen) })
}
