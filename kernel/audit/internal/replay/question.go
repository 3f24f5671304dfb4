package replay

import (
	"context"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/audit/internal/hazard"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/types"
)

// A question is a property that the audit makes up, and puts to the provers as it
// would any other. It may use all that the replay has proven.
type question struct {
	*run
	env *o1.Memory
	ref o1.PropRef
}

// An answer is yes, no with a witness, or neither.
type answer struct {
	holds   bool
	witness *smt.Witness
}

// pose stores f, whose one property is the question.
func (r *run) pose(f *o1.Func) (question, error) {
	q := question{run: r, env: o1.NewMemory(r.extended)}
	if err := types.Check(q.env, f); err != nil {
		return q, err
	}
	id, err := q.env.Define("the audit's question", f, o1.Naming{})
	q.ref = o1.PropRef{Def: id}
	return q, err
}

// holds asks whether the property is true wherever it returns. If it faults, that
// is at some other site, which answers for itself.
func (q question) holds(ctx context.Context) (answer, error) {
	bySpec := func(effort smt.Effort) (tactic.Result, error) {
		report, err := smt.Prove(ctx, q.env, q.solver, q.ref.Def, smt.Options{Effort: effort, Tested: true})
		return tactic.Result{Result: report.Results[0]}, err
	}
	tries := []func() (tactic.Result, error){
		func() (tactic.Result, error) { return bySpec(smt.Quick) },
		func() (tactic.Result, error) { return tactic.Prove(ctx, q.env, q.solver, q.ref, q.Effort) },
	}
	if q.Effort != smt.Quick {
		tries = append(tries, func() (tactic.Result, error) { return bySpec(q.Effort) })
	}
	var aborted error
	for _, try := range tries {
		switch result, err := try(); {
		case result.Certificate != nil:
			return answer{holds: true}, nil
		case result.Verdict() == smt.Refuted:
			return answer{witness: result.Witness}, nil
		case err != nil:
			return answer{}, err
		case result.Verdict() == smt.Aborted:
			aborted = q.abortion(ctx, result.Detail)
		}
	}
	return answer{}, aborted
}

// returns asks whether evaluating the property never faults.
func (q question) returns(ctx context.Context) (answer, error) {
	safety, w, err := smt.CheckFaults(ctx, q.env, q.solver, q.ref)
	if err == nil && safety.Unasked {
		err = q.abortion(ctx, "whether evaluation can fault is not known")
	}
	return answer{holds: safety.NoFault, witness: w}, err
}

// findHazards lists for each function the sites that cannot be shown safe.
func (r *run) findHazards(ctx context.Context) {
	finder, sites := hazard.NewFinder(r.spec), map[*Member][]hazard.Site{}
	functions := where(r.Members, func(m *Member) bool { return m.Func != nil })
	for _, m := range functions {
		var err error
		if sites[m], err = finder.Sites(m.Hash, m.Func); err != nil {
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

func (r *run) judgeSite(ctx context.Context, m *Member, site hazard.Site) (_ Hazard, safe bool) {
	var params []string
	if site.Prop == hazard.InBody {
		params = m.Record.Naming(m.Name).Params
	} else if proof := m.Props[site.Prop].Proof; proof != nil && proof.Safety.NoFault {
		return Hazard{}, true
	}
	var a answer
	q, err := r.pose(site.Question(m.Hash, m.Func))
	if err == nil && site.Kind == hazard.Comparison {
		a, err = q.returns(ctx)
	} else if err == nil {
		a, err = q.holds(ctx)
	}
	h := Hazard{Site: site}
	if a.witness != nil {
		h.Input = describe(ctx, q.env, q.ref, a.witness, params)
	} else if err != nil {
		h.Doubt = r.doubt(err)
	}
	return h, a.holds
}

// satisfyGuard looks for an input that gets past the guard of p: among the stored
// witnesses and the cases of SPEC §4, by a search, and last with the solver.
func (r *run) satisfyGuard(ctx context.Context, p *Prop) {
	prop := p.Owner.Func.Props[p.Index]
	guard := explore.Guard(r.spec, prop)
	if guard == nil || p.witnessed || p.Verdict.HasCounterexample() {
		return
	}
	if reached, err := explore.Satisfiable(ctx, r.spec, p.ref(), explore.Options{Cases: casesOnOpen}); reached && err == nil {
		return
	}
	var never answer
	q, err := r.pose(hazard.ForAll(p.Owner.Hash, p.Owner.Func, prop.Binders, &o1.Prim{Op: o1.OpNot, Args: []o1.Term{guard}}))
	if err == nil {
		never, err = q.holds(ctx)
	}
	if err != nil {
		p.GuardDoubt = r.doubt(err)
	}
	p.Vacuous = err == nil && never.witness == nil
}
