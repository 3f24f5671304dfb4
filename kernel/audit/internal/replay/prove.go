package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// prove replays the recorded proofs, and searches for those that have no certificate
// or that the profile needs.
func (r *run) prove(ctx context.Context) {
	goals := where(r.props(), r.needsProof)
	results := r.ask(ctx, r.spec, r.ledger, prover.Request{Goals: refs(goals), Known: r.known, Lemmas: r.terminations(), OnProgress: r.phase()})
	for _, p := range r.props() {
		if result, ok := results[p.ref()]; ok && !p.False() {
			r.take(ctx, p, result)
		}
	}
	for _, m := range r.Members {
		m.Termination.Argued = m.Termination.Verdict == o1.Unknown && r.ledger.Total(r.spec, m.Hash)
	}
	r.proveAroundTrusted(ctx, goals)
	r.spreadArguments(ctx)
}

// terminations returns the stored certificates by which members end where SPEC §6.1
// does not see it, and tells the ledger of the properties that they may cite.
func (r *run) terminations() (all []*theorem.Certificate) {
	for _, m := range r.Members {
		if m.Termination.Verdict != o1.Unknown || m.Evidence == nil || m.Evidence.Termination == nil {
			continue
		}
		if key, err := r.ledger.TerminationKey(r.spec, m.Hash); err == nil && key == m.Evidence.Termination.Claim {
			all = append(all, m.Evidence.Termination)
		}
	}
	if all != nil {
		for _, p := range r.props() {
			r.ledger.Key(r.spec, p.ref()) // one with none is missed by the replay
		}
	}
	return all
}

// needsProof reports whether p is claimed to be proven, or the profile asks for a
// proof. Total does for the termination argument that one may hold.
func (r *run) needsProof(p *Prop) bool {
	termination := p.Owner.Termination
	unknown := termination.Verdict == o1.Unknown && termination.Doubt == nil
	return p.RecordedProven() || r.Profile >= Proven || r.Profile == Total && unknown
}

// ask puts a request to the prover, with the audit's solvers and effort. Whatever
// cuts it short shows in the results.
func (r *run) ask(ctx context.Context, env o1.Env, ledger *theorem.Ledger, req prover.Request) map[o1.PropRef]prover.Result {
	req.Effort, req.Workers, req.Tested, req.Library = r.Effort, r.Workers, true, stdproof.Library{}
	var searcher smt.Solver = r.solver
	if r.Checker != nil && r.Solver != nil {
		searcher, req.Checker = r.Solver, r.solver
	}
	results, _ := prover.Prove(ctx, env, ledger, searcher, req)
	return results
}

func refs(props []*Prop) (all []o1.PropRef) {
	for _, p := range props {
		all = append(all, p.ref())
	}
	return all
}

// prop returns the property of the cone that ref names.
func (r *run) prop(ref o1.PropRef) *Prop { return r.members[ref.Def].Props[ref.Prop] }

// known gives the prover what the store has on a property of the cone.
func (r *run) known(ref o1.PropRef, key theorem.Key) (prover.Known, error) {
	p := r.prop(ref)
	stored := p.Stored()
	known := prover.Known{Inputs: p.Owner.Evidence.WitnessInputs(p.Index), False: p.False()}
	if !p.RecordedProven() || stored.Rejected {
		return known, nil
	}
	certificates, err := stored.Certificates(r.spec, r.ledger, ref)
	if err != nil {
		p.rejected = append(p.rejected, err)
	}
	if stored.Proof != nil && stored.Proof.Claim != key {
		p.rejected = append(p.rejected, errors.New("it is about another claim"))
	}
	known.Certificates = certificates
	return known, nil
}

// take notes what the prover found.
func (r *run) take(ctx context.Context, p *Prop, result prover.Result) {
	p.Proof, p.Vacuous, p.Unwitnessed = result.Theorem, result.Vacuous, result.Unwitnessed
	r.refute(ctx, p, result.Witness)
	if !p.Verdict.HasCounterexample() {
		p.Verdict, p.Detail, p.Doubt = result.Verdict, result.Detail, r.doubtOf(ctx, result)
	}
	if p.Doubt != nil && p.Doubt.Reason != Open && r.needsProof(p) {
		r.doubtArguments(p.Owner, p.Doubt)
	}

	// A budget that sufficed on one solver may not on another, and a certificate that
	// failed is let be if its property was proven anew.
	for _, err := range slices.Concat(p.rejected, result.Rejected) {
		if p.Proof == nil && (!errors.Is(err, theorem.ErrNotUnsat) || r.sameSolver(p)) {
			p.BadEvidence = append(p.BadEvidence, "its certificate does not replay: "+err.Error())
		}
	}
}

// doubtOf returns why a result is no answer, or nil if it is one.
func (r *run) doubtOf(ctx context.Context, result prover.Result) *Doubt {
	switch {
	case result.Err != nil:
		return r.doubt(result.Err)
	case result.Verdict == smt.Aborted:
		return r.doubt(r.abortion(ctx, result.Detail))
	case result.Verdict != smt.Open:
		return nil
	case ctx.Err() != nil:
		return r.doubt(ctx.Err())
	}
	return &Doubt{Open, "no proof was found at " + r.Effort.String() + " effort"}
}

// sameSolver reports whether only the solver that p's record names has answered.
func (r *run) sameSolver(p *Prop) bool {
	stored := p.Stored()
	report, _ := stored.Report(true)
	named := cmp.Or(report, new(smt.Certificate)).Solver
	versions, _ := r.solver.seen()
	return !slices.ContainsFunc(versions, func(v string) bool { return v != named })
}

// doubtArguments notes that work on a proof about m was cut short, which might
// have shown a function below m to be total.
func (r *run) doubtArguments(m *Member, doubt *Doubt) {
	if t := &m.Termination; t.Verdict == o1.Unknown && t.Doubt == nil {
		t.Doubt = doubt
		for _, dep := range m.deps {
			r.doubtArguments(dep, doubt)
		}
	}
}
