package proving

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
)

// A record is what the store has on one function, with what the run has found.
type record struct {
	props    int
	meta     *o1.Meta
	evidence *evidence.Evidence

	chosen    []int        // the properties to report
	unsettled map[int]bool // those of them that have no final result yet
	latest    map[int]prover.Result
	retested  bool
	err       error
}

func (r *run) record(id o1.ID) (*record, error) {
	if rec := r.records[id]; rec != nil {
		return rec, nil
	}
	def, meta, err := target.Lookup(r.snap, id)
	if err != nil {
		return nil, err
	}
	f, ok := def.(*o1.Func)
	if !ok {
		return nil, target.ErrNotFunction
	}
	ev, err := evidence.Read(r.snap, id)
	if err != nil {
		return nil, err
	}
	r.records[id] = &record{props: len(f.Props), meta: meta.Clone(), evidence: ev, unsettled: map[int]bool{}, latest: map[int]prover.Result{}}
	return r.records[id], nil
}

// A change is what one update of the store is to do to one function.
type change struct {
	tests    []examine.PropReport // if they were run again
	findings []finding
}

// take records results, in one update of the store, even if ctx has ended.
func (r *run) take(ctx context.Context, results []prover.Result) {
	changes := map[o1.ID]*change{}
	for _, result := range results {
		id := result.Prop.Def
		rec, err := r.record(id)
		if err != nil {
			continue // it is no target, or it would have failed before
		}
		if changes[id] == nil {
			changes[id] = &change{}
		}
		rec.latest[result.Prop.Prop] = result
		if result.Final {
			delete(rec.unsettled, result.Prop.Prop)
		}
		err = result.Err
		if err == nil {
			err = r.note(ctx, rec, result, changes[id])
		}
		if rec.err == nil {
			rec.err = err
		}
	}
	if err := r.commit(context.WithoutCancel(ctx), changes); err != nil {
		r.failures, r.ReadOnly = append(r.failures, fmt.Errorf("nothing more was recorded: %w", err)), true
	}
}

// note applies a result to rec, and adds it to c if that made a difference.
func (r *run) note(ctx context.Context, rec *record, result prover.Result, c *change) error {
	state := func() string {
		raw, _ := json.Marshal([]any{rec.meta.Guarantee, rec.meta.ProvenProps, rec.evidence.Prop(result.Prop.Prop)}) // it is plain data
		return string(raw)
	}
	before := state()

	// The level comes from all the tests, so they are run if it may be wrong.
	level := rec.meta.Guarantee.Level
	if !rec.retested && (result.Test != nil || level == o1.Falsified || level == o1.Asserted) {
		tests, err := examine.Test(ctx, r.snap, r.compiler, result.Prop.Def, o1.Naming{}, 1)
		if err != nil && ctx.Err() == nil {
			return err
		}
		rec.retested = true
		failed := slices.ContainsFunc(tests, func(t examine.PropReport) bool { return !t.OK() })
		if err == nil && (failed != (level == o1.Falsified) || level == o1.Asserted) {
			c.tests = tests
			examine.RecordTests(rec.meta, tests)
		}
	}
	f, err := r.finding(result)
	if err != nil {
		return err
	}
	f.apply(rec.meta, rec.evidence, rec.props)
	if state() != before {
		c.findings = append(c.findings, f)
	}
	return nil
}

func (r *run) commit(ctx context.Context, changes map[o1.ID]*change) error {
	for id, c := range changes {
		if len(c.findings) == 0 {
			delete(changes, id)
		}
	}
	if r.ReadOnly || len(changes) == 0 {
		return nil
	}
	return r.store.Update(ctx, func(tx *store.Tx) error {
		for id, c := range changes {
			var writeErr error
			err := tx.ChangeMeta(id, func(m *o1.Meta) {
				if c.tests != nil {
					examine.RecordTests(m, c.tests)
				}
				writeErr = write(tx, id, m, c.findings)
			})
			if err := errors.Join(err, writeErr); err != nil {
				return err
			}
		}
		return nil
	})
}

// report hands on the targets whose turn has come.
func (r *run) report(ctx context.Context) {
	for ; len(r.waiting) > 0 && len(r.records[r.waiting[0]].unsettled) == 0; r.waiting = r.waiting[1:] {
		rec := r.records[r.waiting[0]]
		for _, t := range r.targets[r.waiting[0]] {
			if rec.err != nil {
				r.failures = append(r.failures, fmt.Errorf("%s: %w", t.Name, rec.err))
				continue
			}
			p := r.proving(ctx, rec, t)
			r.results = append(r.results, p)
			if r.OnResult != nil {
				r.callbacks.Lock()
				r.OnResult(p)
				r.callbacks.Unlock()
			}
		}
	}
}

func (r *run) proving(ctx context.Context, rec *record, t target.Target) Proving {
	p := Proving{Target: t, Level: rec.meta.Guarantee.Level, Props: []evidence.PropVerdict{}}
	verdicts := make([]evidence.PropVerdict, rec.props)
	for i := range verdicts {
		shown := *rec.evidence.Prop(i)
		switch result, attempted := rec.latest[i]; {
		case result.Verdict == smt.Aborted:
			shown.Attempt = &evidence.Attempt{Verdict: smt.Aborted, Detail: result.Detail}
		case attempted && result.Verdict == smt.Open && (shown.Attempt == nil || shown.Attempt.Verdict != smt.RealWitness):
			shown.Attempt = &evidence.Attempt{Detail: result.Detail} // an earlier run's failure is not this one's
		}
		verdicts[i] = shown.Verdict(rec.meta, t.Name, i)
		if !slices.Contains(rec.chosen, i) {
			continue
		}
		if r.SpecOnly {
			shown.Extended = nil
		}
		v := shown.Verdict(rec.meta, t.Name, i)
		if !r.SpecOnly && v.Verdict.HasCounterexample() {
			v.Shrunk = r.shrunk(ctx, o1.PropRef{Def: t.Hash, Prop: i}, rec)
		}
		p.Props = append(p.Props, v)
	}
	p.Tally = evidence.TallyOf(rec.meta, verdicts)
	return p
}

// shrunk returns the counterexample to ref in its author's terms, or nil.
func (r *run) shrunk(ctx context.Context, ref o1.PropRef, rec *record) *shrink.Shrunk {
	binders := func() []string { return r.binders.Of(ref) }
	if test := rec.latest[ref.Prop].Test; test != nil {
		return r.shrinker.Test(ctx, ref, *test, binders)
	}
	c := rec.evidence.Prop(ref.Prop).Counterexample
	if c == nil {
		return nil
	}
	return r.shrinker.Inputs(ctx, ref, evidence.DecodeInputs(c.Inputs), binders())
}
