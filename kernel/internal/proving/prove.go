// Package proving joins package smt/prover to a store: it gives the prover what the
// store has on each property, and records what comes back (SPEC §7.3).
package proving

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// Options configure [Prove].
type Options struct {
	Effort smt.Effort
	// Prop, a name or an index, keeps to one property of each function. Its siblings
	// serve as lemmas if they have proofs, and are not searched.
	Prop string
	// SpecOnly keeps to the strategies of SPEC §7.
	SpecOnly bool
	// ReadOnly records nothing.
	ReadOnly bool
	// Afresh replays the stored certificates of the selection too. Otherwise the
	// store is believed that it has checked them.
	Afresh bool
	// Proofs are proof files, and Sources the files that they stand beside, which have
	// been put. Suggest asks for a proof form for each property that stays open.
	// OnGuidance hears what came of those, at the end.
	Proofs, Sources []examine.Source
	Suggest         bool
	OnGuidance      func(Guidance)
	// InFlight is how many attempts to keep under way, for a solver that has
	// more cores than this machine. The default is the kernel's workers.
	InFlight int

	// OnResult hears each result as soon as it and all before it have settled.
	// OnProgress hears how many steps have ended, of those known so far. No two
	// calls of them overlap.
	OnResult   func(Proving)
	OnProgress func(done, total int)
}

// A Proving is the outcome of proving one function.
type Proving struct {
	target.Target
	evidence.Tally
	// Level is that of SPEC §7.3, which counts only proofs of the spec tier.
	Level o1.Level               `json:"level"`
	Props []evidence.PropVerdict `json:"props"`
}

// maxBatch is how many results can wait for one update of the store.
const maxBatch = 512

// A run is one call of [Prove].
type run struct {
	*archive
	Options
	store    *store.Store
	config   examine.Config
	compiler *eval.Compiler
	binders  *binder.Index
	shrinker shrink.Shrinker

	records  map[o1.ID]*record
	targets  map[o1.ID][]target.Target
	waiting  []o1.ID // the targets yet to be reported, in order
	results  []Proving
	failures []error
	guidance Guidance

	callbacks sync.Mutex
}

// Prove works on the properties of targets, which snap has. If checker is set, it
// is the only solver that is believed.
func Prove(ctx context.Context, s *store.Store, snap *store.Snapshot, config examine.Config, checker smt.Solver, targets []target.Target, opts Options) ([]Proving, error) {
	compiler := eval.NewCompiler(snap)
	r := &run{
		archive: newArchive(snap, snap, theorem.NewLedger()), Options: opts, store: s, config: config,
		compiler: compiler, binders: binder.NewIndex(snap), shrinker: shrink.Shrinker{Env: snap, Compiler: compiler, Command: config.Command},
		records: map[o1.ID]*record{}, targets: map[o1.ID][]target.Target{}, results: []Proving{},
	}
	targets = slices.SortedFunc(slices.Values(targets), func(a, b target.Target) int { return cmp.Compare(a.Name, b.Name) })
	cone := byDependency(snap, targets)
	req := r.request(targets, cone)
	req.Checker = checker

	// Results are recorded while the prover goes on, as many at a time as have come.
	queue := make(chan prover.Result, maxBatch)
	req.OnResult = func(result prover.Result) { queue <- result }
	showing, stop := withGrace(ctx)
	defer stop()
	var proverErr error
	parallel.Each(context.WithoutCancel(ctx), 2, 2, func(_ context.Context, side int) error {
		if side == 0 {
			defer close(queue)
			proverErr = r.prove(ctx, req)
			return nil
		}
		defer func() {
			for range queue { // after a panic, the prover must not be left waiting
			}
		}()
		r.report(showing)
		for first := range queue {
			results := []prover.Result{first}
			for range len(queue) {
				results = append(results, <-queue)
			}
			r.take(ctx, results)
			r.report(showing)
		}
		return nil
	})
	if opts.OnGuidance != nil {
		opts.OnGuidance(r.guidance)
	}
	if proverErr == nil && len(req.Goals) > 0 && !opts.ReadOnly {
		proverErr = r.correctTermination(ctx, cmp.Or(checker, config.Solver), cone)
	}
	if len(r.failures) == 0 {
		return r.results, proverErr
	}
	return r.results, errors.Join(append(r.failures, proverErr)...)
}

// withGrace returns a context that ends a moment after ctx, so that a run which is
// cut short can still show its counterexamples shrunk.
func withGrace(ctx context.Context) (context.Context, func()) {
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(300*time.Millisecond, cancel) })
	return graced, func() { stop(); cancel() }
}

// request picks the goals. A target that cannot be read fails alone.
func (r *run) request(targets []target.Target, cone []o1.ID) prover.Request {
	req := prover.Request{Effort: r.Effort, SpecOnly: r.SpecOnly, PreferSpec: true, Library: stdproof.Library{}, Workers: cmp.Or(r.InFlight, r.config.Workers)}
	chosen := map[o1.ID][]int{}
	for _, t := range targets {
		goals, err := r.choose(t)
		if err != nil {
			r.failures = append(r.failures, err)
			continue
		}
		req.Goals = append(req.Goals, goals...)
		r.targets[t.Hash], chosen[t.Hash] = append(r.targets[t.Hash], t), r.records[t.Hash].chosen
	}
	r.waiting = slices.DeleteFunc(slices.Clone(cone), func(id o1.ID) bool { return r.targets[id] == nil })

	if !r.SpecOnly && req.Goals != nil {
		req.Lemmas = r.terminations(nil, r.waiting...)
	}
	req.Known = func(ref o1.PropRef, key theorem.Key) (prover.Known, error) {
		known, err := r.known(ref, key)
		known.Skip = r.Prop != "" && chosen[ref.Def] != nil && !slices.Contains(chosen[ref.Def], ref.Prop)
		if r.SpecOnly {
			known.Certificates = slices.DeleteFunc(known.Certificates, func(c *theorem.Certificate) bool { return c.Tree != nil || c.Cases != nil })
		}
		return known, err
	}
	if r.OnProgress != nil {
		req.OnProgress = func(done, total int) {
			r.callbacks.Lock()
			defer r.callbacks.Unlock()
			r.OnProgress(done, total)
		}
	}
	return req
}

// choose returns the properties of t that are asked for and not yet settled.
func (r *run) choose(t target.Target) (goals []o1.PropRef, err error) {
	rec, err := r.record(t.Hash)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	rec.chosen, err = target.Props(r.snap, t, r.Prop)
	if err != nil {
		return nil, err
	}
	for _, i := range rec.chosen {
		ref := o1.PropRef{Def: t.Hash, Prop: i}
		if r.Afresh || r.Effort == smt.Full || !r.settled(rec, ref) {
			goals, rec.unsettled[i] = append(goals, ref), true
		}
	}
	return goals, nil
}

// settled reports whether this store has checked a proof of ref by SPEC §7, to which
// no proof file could add that evaluation returns.
func (r *run) settled(rec *record, ref o1.PropRef) bool {
	p := rec.evidence.Prop(ref.Prop)
	if v := p.Verdict(rec.meta, "", ref.Prop); v.Verdict != smt.Proven || v.Tier != evidence.SpecTier || p.Proof == nil {
		return false
	}
	if len(r.Proofs) > 0 && !p.Certificate.Safety.NoFault {
		return false
	}
	key, err := r.ledger.Key(r.snap, ref)
	return err == nil && key == p.Proof.Claim
}

// correctTermination rewrites the stored verdicts of SPEC §6.1 that the checker
// does not bear out, or can better, and keeps what proof files have shown beyond them.
func (r *run) correctTermination(ctx context.Context, solver smt.Solver, ids []o1.ID) error {
	wrong, argued := map[o1.ID]o1.Termination{}, map[o1.ID]*theorem.Theorem{}
	for _, id := range ids {
		meta, err := r.snap.Meta(id)
		if err != nil || solver == nil {
			continue
		}
		verdict, err := r.ledger.Termination(ctx, r.snap, solver, id)
		if err == nil && verdict != meta.Termination {
			wrong[id] = verdict
		}
		if key, err := r.ledger.TerminationKey(r.snap, id); err == nil && len(r.Proofs) > 0 && r.ledger.Lookup(key) != nil {
			argued[id] = r.ledger.Lookup(key)
		}
	}
	if len(wrong)+len(argued) == 0 {
		return nil
	}
	return r.store.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for id, t := range argued {
			if err := keepTermination(tx, id, t); err != nil {
				return err
			}
		}
		for id, verdict := range wrong {
			if err := tx.ChangeMeta(id, func(m *o1.Meta) { m.Termination = verdict }); err != nil {
				return err
			}
		}
		return nil
	})
}
