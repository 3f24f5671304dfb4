package proving

import (
	"context"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// Propose follows proof files for sources that are yet to be put, and returns what
// to offer with them. It stores nothing. Sources with a mistake get none,
// and their put reports it.
func Propose(ctx context.Context, snap *store.Snapshot, config examine.Config, sources, proofs []examine.Source) (Offer, Guidance, error) {
	env := o1.NewMemory(snap)
	forms, _ := examine.Parse(sources...)
	var defined []o1.ID
	for _, f := range forms {
		def, err := f.Elaborate(env)
		if err == nil {
			_, err = env.Define(def.Name, def.Def, def.Naming)
		}
		if err != nil {
			return Offer{}, Guidance{}, nil
		}
		defined = append(defined, def.ID)
	}
	folder := Folder{Defs: env, Ledger: theorem.NewLedger(), ByClaim: map[theorem.Key][]*theorem.Certificate{}}
	g := readGuide(env, sources, proofs)
	archive := newArchive(snap, env, folder.Ledger)
	report, err := g.Prove(ctx, folder.Ledger, config.Solver, guide.Request{Request: prover.Request{
		Goals: g.Subjects(), Known: archive.known, Lemmas: archive.terminations(nil, defined...),
		Library: stdproof.Library{}, Workers: config.Workers,
	}})
	guidance := Guidance{Errors: g.Errors, Outcomes: report.Outcomes}
	if err != nil {
		return Offer{}, Guidance{Errors: g.Errors}, err
	}
	for _, t := range folder.Ledger.Theorems() {
		folder.ByClaim[t.Key()] = []*theorem.Certificate{t.Certificate()}
	}
	cone, err := o1.Cone(env, defined...)
	var offer Offer
	for _, id := range cone {
		def, _ := env.Def(id) // Cone has found it
		offer.Certificates = append(offer.Certificates, folder.Standalone(id)...)
		offer.AddWitnesses(id, Witnesses(g, id, def))
	}
	return offer, guidance, err
}
