package proving

import (
	"cmp"
	"slices"
	"sync"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// An archive tells the prover what a store has on each property.
type archive struct {
	snap   *store.Snapshot
	env    o1.Env // snap, and perhaps definitions that it lacks
	ledger *theorem.Ledger

	mu       sync.Mutex
	evidence map[o1.ID]*evidence.Evidence // as it was read
	asked    map[o1.PropRef]bool
}

func newArchive(snap *store.Snapshot, env o1.Env, ledger *theorem.Ledger) *archive {
	return &archive{snap: snap, env: env, ledger: ledger, evidence: map[o1.ID]*evidence.Evidence{}, asked: map[o1.PropRef]bool{}}
}

// read returns the evidence on ref, and the inputs that its author gave for it.
func (a *archive) read(ref o1.PropRef) (p evidence.PropEvidence, witnesses [][]o1.Term, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	ev := a.evidence[ref.Def]
	if ev == nil {
		ev, err = evidence.Read(a.snap, ref.Def)
	}
	if err != nil {
		return p, nil, err
	}
	a.evidence[ref.Def] = ev
	return *ev.Prop(ref.Prop), ev.WitnessInputs(ref.Prop), nil
}

// known is a [prover.Request]'s Known.
func (a *archive) known(ref o1.PropRef, key theorem.Key) (prover.Known, error) {
	p, inputs, err := a.read(ref)
	if err != nil {
		return prover.Known{}, err
	}
	a.mu.Lock()
	a.asked[ref] = true
	a.mu.Unlock()

	known := prover.Known{Inputs: inputs, Searched: p.Searched, False: p.Attempt != nil && p.Attempt.Verdict == smt.RealWitness}
	if p.Counterexample != nil {
		known.Inputs = append([][]o1.Term{evidence.DecodeInputs(p.Counterexample.Inputs)}, inputs...)
	}
	known.Certificates, _ = p.Certificates(a.env, a.ledger, ref) // one that is lost is searched for again
	if len(known.Certificates) == 0 || p.Rejected {
		known.Certificates = append(known.Certificates, a.inherited(ref, key)...)
	}
	return known, nil
}

// inherited returns the certificates of another property with the same claim or,
// failing that, of the property that had ref's name in an earlier version.
func (a *archive) inherited(ref o1.PropRef, key theorem.Key) []*theorem.Certificate {
	if other, found := evidence.FindClaim(a.snap, key); found && other != ref {
		if certificates := a.certificatesOf(other); certificates != nil {
			return certificates
		}
	}
	for _, earlier := range a.earlierVersions(ref) {
		if certificates := a.certificatesOf(earlier); certificates != nil {
			return certificates
		}
	}
	return nil
}

// certificatesOf is advice, so what cannot be read is as good as none.
func (a *archive) certificatesOf(ref o1.PropRef) []*theorem.Certificate {
	p, _, _ := a.read(ref)
	certificates, _ := p.Certificates(a.env, a.ledger, ref)
	return certificates
}

// maxVersions is how many earlier versions of a name are looked at for a proof.
const maxVersions = 8

// earlierVersions returns the properties that had the name of ref, latest first.
func (a *archive) earlierVersions(ref o1.PropRef) (refs []o1.PropRef) {
	meta, err := a.env.Meta(ref.Def)
	if err != nil {
		return nil
	}
	history, _ := a.snap.History(meta.Name)
	seen := o1.RefSet{ref.Def: true}
	for _, e := range slices.Backward(history) {
		id, err := o1.ParseID(e.Hash)
		if err != nil || seen[id] || len(seen) > maxVersions {
			continue
		}
		seen[id] = true
		if old, err := a.snap.Meta(id); err == nil {
			if i := slices.Index(old.Naming(meta.Name).Props, meta.PropName(ref.Prop)); i >= 0 {
				refs = append(refs, o1.PropRef{Def: id, Prop: i})
			}
		}
	}
	return refs
}

// describe returns the report of a theorem about ref. Of the properties that have a
// lemma's claim, it names a sibling if it can, and else one that the run has met.
func (a *archive) describe(ref o1.PropRef, t *theorem.Theorem) *smt.Certificate {
	a.mu.Lock()
	defer a.mu.Unlock()
	report := smt.Describe(a.ledger, t)
	for _, proof := range []*smt.Proof{&report.Proof, cmp.Or(report.Safety.Proof, new(smt.Proof))} {
		proof.Library = nil // only a certificate of format 1 needs it
		for i, lemma := range proof.Lemmas {
			key, _ := a.ledger.Key(a.env, lemma) // the ledger has it
			for _, other := range a.ledger.Props(key) {
				if a.asked[other] && (other.Def == ref.Def || !a.asked[proof.Lemmas[i]]) {
					proof.Lemmas[i] = other
				}
			}
		}
	}
	return report
}
