package smt

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// A Certificate reports how a property was proven and what that rests on, in
// terms of stored properties. It is also what stores of format 1 keep: [Migrate]
// turns it into the [theorem.Certificate] that the checker reads.
type Certificate struct {
	Proof
	Safety Safety `json:"safety"`
}

// A Proof is one argument whose obligations were all unsat.
type Proof struct {
	// Strategy is empty beyond SPEC §7.
	Strategy Strategy `json:"strategy,omitzero"`
	// Method is how reports name the strategy, such as "induction on binder 0".
	Method string `json:"method"`
	// Solver is the version of Z3.
	Solver string `json:"solver"`
	// Rlimit is the budget that each obligation had.
	Rlimit  uint64      `json:"rlimit"`
	Scripts []Discharge `json:"scripts"`
	// Lemmas are the properties that were asserted. Each was proven before this one.
	Lemmas []o1.PropRef `json:"lemmas,omitempty"`
	// Library has the candidate lemmas that shaped the scripts, if only by the
	// declarations that they brought in.
	Library []o1.PropRef `json:"library,omitempty"`
	// Trusts names what must be right for the proof to be, besides the lemmas.
	Trusts []string `json:"trusts"`
}

// A Discharge is one script that the solver found unsat.
type Discharge = theorem.Discharge

// Safety answers the second question about a property: can evaluating it fault?
// SPEC §7 models no runtime errors, so its proofs say only that the property is
// true wherever evaluation returns.
type Safety struct {
	// NoFault says that evaluation returns on every input, given that the
	// functions among the inputs do.
	NoFault bool `json:"no_fault"`
	// Hazards names what could fail, such as "a zero divisor".
	Hazards []string `json:"hazards,omitempty"`
	// Proof rules the hazards out, if there are any and NoFault is set.
	Proof *Proof `json:"proof,omitempty"`
	// Unasked is set if the question was cut short, so that another try may find
	// a fault. Until then the property does not count as [Proven].
	Unasked bool `json:"unasked,omitempty"`
}

// String reads like "no fault is possible".
func (s Safety) String() string {
	if s.NoFault {
		return "no fault is possible"
	}
	return "holds only where evaluation returns"
}

// ErrBadCertificate matches the error of a certificate that no proof of its
// property could have, or that assumes a lemma not known to be proven.
var ErrBadCertificate = theorem.ErrBadCertificate

// Describe reports on a theorem. It leaves out the lemmas that are no property known to l.
func Describe(l *theorem.Ledger, t *theorem.Theorem) *Certificate {
	c := t.Certificate()
	proof, faults := t.Accounts()
	report := &Certificate{*describe(l, &c.Proof, proof), Safety{NoFault: t.NoFault(), Hazards: t.Hazards(), Unasked: c.Unasked}}
	if c.Faults != nil {
		report.Safety.Proof = describe(l, c.Faults, faults)
	}
	return report
}

func describe(l *theorem.Ledger, proof *theorem.Proof, a theorem.Account) *Proof {
	report := &Proof{
		Strategy: proof.Strategy, Rlimit: proof.Rlimit,
		Method: a.Method, Solver: a.Solver, Scripts: slices.Clone(a.Scripts), Trusts: slices.Clone(a.Trusts),
	}
	for _, cited := range proof.Lemmas {
		refs := l.Props(cited.Claim)
		if len(refs) > 0 && !cited.Unused {
			report.Lemmas = append(report.Lemmas, refs[0])
		}
		if len(refs) > 0 && proof.Tree == nil {
			report.Library = append(report.Library, refs[0])
		}
	}
	return report
}
