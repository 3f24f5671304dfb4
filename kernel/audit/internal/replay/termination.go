package replay

import (
	"context"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// terminate decides SPEC §6.1 for m.
//
// It gives the benefit of the doubt, to callees and to a ranking that could not
// be asked for. A verdict that is unknown even so is certain. One that needed the
// benefit is recorded as unknown, since a total verdict becomes an axiom.
func (r *run) terminate(ctx context.Context, m *Member) error {
	var doubt *Doubt
	hopeful := r.assumingTotal(m, func(callee *Member) bool {
		if callee.Termination.Doubt != nil {
			doubt = callee.Termination.Doubt
		}
		return callee.Termination.Doubt != nil
	})
	totality, err := analysis.Termination(hopeful, m.Func, func(f *o1.Func) (bool, error) {
		ranked, err := smt.Ranks(ctx, r.spec, r.solver, f)
		if err != nil {
			doubt = r.doubt(err)
		}
		return ranked || err != nil, nil
	})
	if err != nil {
		doubt = r.doubt(err)
	}
	m.Termination.Totality = totality
	if doubt != nil && (err != nil || totality.Verdict.Total()) {
		m.Termination = Termination{Totality: analysis.Totality{Verdict: o1.Unknown}, Doubt: doubt}
	}
	changeMeta(r.spec, m, func(meta *o1.Meta) { meta.Termination = m.Termination.Verdict })
	return err
}

// assumingTotal returns the replayed store with those callees of m that pass the
// test recorded as total.
func (r *run) assumingTotal(m *Member, test func(callee *Member) bool) o1.Env {
	env, callees := o1.NewMemory(r.spec), o1.RefSet{}
	callees.AddTerm(m.Func.Body)
	for _, id := range callees.Sorted() {
		if callee := r.members[id]; test(callee) {
			changeMeta(env, callee, func(meta *o1.Meta) { meta.Termination = o1.Measure })
		}
	}
	return env
}

// spreadArguments hands on to callers what extended proofs have shown of
// termination, and what they might have. The replayed store keeps §6.1's verdicts.
func (r *run) spreadArguments(ctx context.Context) {
	for _, m := range r.Members {
		t := &m.Termination
		if t.Verdict != o1.Unknown || t.Argued {
			continue
		}
		helped, doubt := false, (*Doubt)(nil)
		env := r.assumingTotal(m, func(callee *Member) bool {
			known := callee.Termination
			if !known.Argued && known.Doubt != nil {
				doubt = known.Doubt
			}
			helped = helped || known.Argued || known.Doubt != nil
			return known.Argued || known.Doubt != nil
		})
		if !helped {
			continue
		}
		totality, err := analysis.Termination(env, m.Func, func(f *o1.Func) (bool, error) {
			return smt.Ranks(ctx, r.spec, r.solver, f)
		})
		switch {
		case err != nil:
			t.Doubt = r.doubt(err)
		case !totality.Verdict.Total():
			t.Totality = totality
		case doubt != nil:
			t.Doubt = doubt
		default:
			t.Argued = true
		}
	}
}
