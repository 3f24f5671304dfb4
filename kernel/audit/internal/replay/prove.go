package replay

import (
	"cmp"
	"context"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// prove replays the recorded proofs, and searches for those that the profile needs
// and that have no certificate.
//
// Work that runs side by side only reads the replayed store, and its outcomes
// are taken in afterwards, in order. So no result depends on the workers.
func (r *run) prove(ctx context.Context) {
	for _, m := range r.Members {
		r.unranked = cmp.Or(r.unranked, m.Termination.Doubt)
	}
	r.markNeeded()
	goals := where(r.props(), func(p *Prop) bool { return p.needed || p.RecordedProven() })
	var pending []*certificate
	for _, p := range where(goals, undecided) {
		pending = append(pending, p.certificates()...)
	}
	pending, failed := r.replayReady(ctx, pending)
	r.decide(ctx, where(goals, uncertified))
	pending, failedLater := r.replayReady(ctx, pending)
	r.decide(ctx, slices.DeleteFunc(slices.Clone(goals), uncertified))
	if ctx.Err() == nil {
		r.blameWaiting(pending)
		r.blameFailed(slices.Concat(failed, failedLater))
	} else {
		for _, p := range where(where(goals, needed), undecided) {
			r.doubtArguments(p.Owner, r.doubt(ctx.Err()))
		}
	}
	each(ctx, r, where(goals, func(p *Prop) bool { return p.unasked }), func(p *Prop) { r.askFaults(ctx, p) })
	r.proveAroundTrusted(ctx, goals)
	r.spreadArguments(ctx)
}

// markNeeded marks the properties to prove. Short of Proven, a proof is needed only
// for a termination argument that it may hold, or as a lemma of such a proof.
func (r *run) markNeeded() {
	seen := map[*Member]bool{}
	var need func(*Member)
	need = func(m *Member) {
		if m == nil || seen[m] {
			return
		}
		seen[m] = true
		for _, p := range m.Props {
			p.needed = true
		}
		for _, dep := range m.deps {
			need(dep)
		}
		for _, lemma := range r.lemmasOf(m) {
			need(r.members[lemma.Def])
		}
	}
	for _, m := range r.Members {
		if r.Profile >= Proven || r.Profile == Total && m.Termination.Verdict == o1.Unknown && m.Termination.Doubt == nil {
			need(m)
		}
	}
}

// An outcome is what came of one try at a property.
type outcome struct {
	tactic.Result
	extended bool
	unasked  bool // whether the property can fault
	err      error
}

// take notes an outcome, and makes a proof a lemma for whatever comes after.
func (r *run) take(ctx context.Context, p *Prop, o outcome) {
	var doubt *Doubt
	switch verdict := o.Verdict(); {
	case r.unranked != nil && (verdict == smt.Open || verdict == smt.Unproven):
		doubt = r.unranked
	case o.err != nil:
		doubt = r.doubt(o.err)
	case verdict == smt.Aborted:
		doubt = r.doubt(r.abortion(ctx, o.Detail))
	}
	if doubt != nil && o.extended && p.needed && p.Stored().Extended != nil {
		r.doubtArguments(p.Owner, doubt)
	}
	if o.Certificate != nil && !p.False() {
		p.Proof, p.bySpec, p.unasked = o.Certificate, p.bySpec || !o.extended, o.unasked && !o.Certificate.Safety.NoFault
		for _, id := range o.Total {
			if m := r.members[id]; m != nil && m.Termination.Verdict == o1.Unknown {
				m.Termination.Argued = true
			}
		}
	}
	switch verdict := o.Verdict(); {
	case o.Witness != nil:
		r.refute(ctx, p, o.Witness)
	case p.Verdict.HasCounterexample() || p.Verdict == smt.Proven:
	case doubt != nil:
		p.Verdict, p.Doubt = smt.Aborted, doubt
	case o.extended && (verdict == smt.Open || verdict == smt.Unsupported):
		// The extended tier's failure says less than that of §7.
	case p.Verdict != smt.Aborted || verdict == smt.Proven || verdict == smt.RealWitness:
		p.Verdict, p.Detail, p.Doubt = verdict, o.Detail, nil
	}
	r.publish(p.Owner)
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

func (r *run) publish(m *Member) {
	changeMeta(r.spec, m, func(meta *o1.Meta) { meta.ProvenProps = indices(m.Props, func(p *Prop) bool { return p.bySpec }) })
	changeMeta(r.extended, m, func(meta *o1.Meta) {
		meta.ProvenProps = indices(m.Props, func(p *Prop) bool { return p.Proof != nil })
	})
}

func indices(props []*Prop, test func(*Prop) bool) (found []int) {
	for _, p := range where(props, test) {
		found = append(found, p.Index)
	}
	return found
}

// askFaults asks of a proven property whether evaluating it can fault.
func (r *run) askFaults(ctx context.Context, p *Prop) {
	safety, w, err := smt.CheckFaults(ctx, r.spec, r.solver, p.ref())
	if err == nil && w == nil && safety.Unasked {
		err = r.abortion(ctx, "whether evaluation can fault is not known")
	}
	if err != nil && p.Verdict == smt.Proven {
		p.Verdict, p.Doubt = smt.Aborted, r.doubt(err)
	}
	p.Proof = &smt.Certificate{Proof: p.Proof.Proof, Safety: safety}
	r.refute(ctx, p, w)
}
