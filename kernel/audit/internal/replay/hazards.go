package replay

import (
	"context"

	"github.com/oath/oath/kernel/audit/internal/hazard"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
	"github.com/oath/oath/types"
)

// findHazards lists for each function the sites that cannot be shown safe.
func (r *run) findHazards(ctx context.Context) {
	finder, sites := hazard.NewFinder(r.spec), map[*Member][]hazard.Site{}
	functions := where(r.Members, func(m *Member) bool { return m.Func != nil })
	for _, m := range functions {
		var err error
		sites[m], err = finder.Sites(m.Hash, m.Func)
		if err != nil {
			m.Doubt = r.doubt(err)
		}
	}
	each(ctx, r, functions, func(m *Member) {
		for _, site := range sites[m] {
			if h, safe := r.judgeSite(ctx, m, site); !safe {
				m.Hazards = append(m.Hazards, h)
			}
		}
	})
}

// judgeSite makes up a property that says that a site is safe, and puts it to the
// prover as it would any other. It may use all that the replay has proven.
func (r *run) judgeSite(ctx context.Context, m *Member, site hazard.Site) (h Hazard, safe bool) {
	var params []string
	if site.Prop == hazard.InBody {
		params = m.Record.Naming(m.Name).Params
	} else if proof := m.Props[site.Prop].Proof; proof != nil && proof.NoFault() {
		return Hazard{}, true
	}
	h.Site = site
	env, question := o1.NewMemory(r.spec), site.Question(m.Hash, m.Func)
	var goal o1.PropRef
	err := types.Check(env, question)
	if err == nil {
		goal.Def, err = env.Define("the audit's question", question, o1.Naming{})
	}
	if err != nil {
		h.Doubt = r.doubt(err)
		return h, false
	}
	result := r.ask(ctx, env, r.ledger, prover.Request{
		Goals: []o1.PropRef{goal},
		Known: func(ref o1.PropRef, _ theorem.Key) (prover.Known, error) { return prover.Known{Skip: ref != goal}, nil },
	})[goal]

	// A comparison is safe if it cannot fault. Where any other question faults, that
	// is at some other site, which answers for itself.
	comparison := site.Kind == hazard.Comparison
	switch doubt := r.doubtOf(ctx, result); {
	case result.Theorem != nil && (!comparison || result.Theorem.NoFault()):
		return h, true
	case result.Verdict == smt.Refuted || comparison && result.Verdict == smt.Faults:
		h.Input = describe(ctx, env, goal, result.Witness, params)
	case doubt != nil && doubt.Reason != Open:
		h.Doubt = doubt
	}
	return h, false
}
