package replay

import (
	"github.com/oath/oath/analysis"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit/internal/hazard"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cvc5"
	"github.com/oath/oath/smt/theorem"
)

// Facts are what a replay found. Whatever it did not find out is left zero, and
// a [Doubt] says why.
type Facts struct {
	Request
	Targets []kernel.Target
	// Members are the cone, each after its dependencies.
	Members []*Member

	// Journal and Bindings are nil unless the journal was read to its end.
	Journal  *journal.Report
	Bindings []*Binding

	// SolverVersions are those that were believed, and Intermediaries whoever ran them.
	SolverVersions, Intermediaries []string
	// Second is what cvc5 said, if it was asked, and SecondMissing why it could not be.
	Second        *cvc5.Tally
	SecondMissing error
	// Doubt is set if the replay as a whole was cut short.
	Doubt *Doubt
}

// A Reason is why something could not be found out.
type Reason string

// The reasons.
const (
	NoSolver Reason = "no-solver"
	Aborted  Reason = "aborted"
	Timeout  Reason = "timeout"
	Limit    Reason = "limit"
	Open     Reason = "open"
)

// A Doubt stands in for a fact.
type Doubt struct {
	Reason Reason
	Detail string
}

// A Member is one definition of the cone.
type Member struct {
	kernel.Target
	// Named is set if the request names it.
	Named bool
	// Via leads to it on a shortest path from a target, by a dependency unless
	// AsLemma is set. A target has none.
	Via     *Member
	AsLemma bool

	// Damage lists its files that do not hold what they must.
	Damage []Damage
	// Def is nil unless it and all that it depends on are whole, and Func is
	// Def if that is a function.
	Def  o1.Def
	Func *o1.Func
	// Doubt is set if it could not be read, tested or analysed.
	Doubt *Doubt

	// Record and Evidence are what the store claims. They are never nil.
	Record   *o1.Meta
	Evidence *kernel.Evidence

	Props       []*Prop
	Termination Termination
	// Capabilities are by SPEC §6.2, as in the record. Confinement has no gap.
	Capabilities, Confinement []analysis.Capability
	// Scored is set if Mutants were made: the request or the record has a score.
	Scored  bool
	Mutants []analysis.Mutant
	// Hazards are the sites that were not shown to be safe.
	Hazards []Hazard
	// Signed is set if a key has published it, under any name.
	Signed bool

	deps  []*Member
	layer int // above all of deps
}

// Damage is a file of the store, relative to its folder, and what is wrong with it.
type Damage struct {
	File string
	Err  error
}

// Termination is the verdict of SPEC §6.1, and what may better it.
type Termination struct {
	analysis.Totality
	// Argued is set if the verdict is unknown, but the termination arguments of
	// extended proofs show the function total.
	Argued bool
	// Doubt is set if the verdict is unknown, but might not have been.
	Doubt *Doubt
}

// A Prop is one property of a member.
type Prop struct {
	Owner *Member
	Index int
	Name  string

	// Verdict is Open until something decides it.
	Verdict smt.Verdict
	// Detail is the counterexample, or else the cause of the verdict.
	Detail string
	// Doubt is set if its proof was looked for, and it is open or aborted.
	Doubt *Doubt
	// Proof is set if it was proven, be it only where evaluation returns.
	Proof *theorem.Theorem
	// BadEvidence says what of the stored evidence on it does not hold up.
	BadEvidence []string

	// Vacuous is set if it is proven because its guard can never hold, and
	// Unwitnessed if nothing is known to satisfy that.
	Vacuous, Unwitnessed bool
	// Tautology is set if it holds whatever the functions in it do, and
	// TautologyDoubt if that could not be asked.
	Tautology      bool
	TautologyDoubt *Doubt

	rejected []error // why its certificates could not be given to the prover
}

func (p *Prop) ref() o1.PropRef { return o1.PropRef{Def: p.Owner.Hash, Prop: p.Index} }

// Stored returns the evidence that the store has on p.
func (p *Prop) Stored() kernel.PropEvidence {
	if stored := p.Owner.Evidence.Props[p.Index]; stored != nil {
		return *stored
	}
	return kernel.PropEvidence{}
}

// False reports whether p is known to be false in the model of SPEC §7. One that
// faults need not be.
func (p *Prop) False() bool {
	return p.Verdict == smt.Falsified || p.Verdict == smt.Refuted || p.Verdict == smt.RealWitness
}

// A Hazard is a site that was not shown to be safe.
type Hazard struct {
	hazard.Site
	// Input reaches the site and makes it fail, if one is known.
	Input string
	Doubt *Doubt
}

// A Binding is a name that concerns the audit, and what the journal says of it.
type Binding struct {
	Name string
	// Hash is what names.json has, and zero if it lacks the name.
	Hash o1.ID
	// Member is the definition of the cone that the name is bound to or, failing
	// that, was left at by the journal. It may be nil.
	Member *Member

	// Journaled has the hashes that the journal may have left the name at. There
	// is more than one only where another kernel did not record a transition.
	// The zero hash stands for none.
	Journaled []o1.ID
	// Signed is set if a key has published Hash under this name since it last moved.
	Signed bool
	// Breach is the entry that last moved it, if that had no right to and no entry
	// that had has bound it since.
	Breach *Breach

	founding []journal.Entry // those of its entries that settle who owns it
}

// A Breach is a line of the journal, and why it had no right to bind a name.
type Breach struct {
	Line int64
	Why  string
}

// Last returns the latest of the hashes that the journal may have left b at.
func (b *Binding) Last() o1.ID { return b.Journaled[len(b.Journaled)-1] }
