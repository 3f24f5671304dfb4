// Package exploring searches the properties of stored functions for counterexamples,
// and keeps what it finds.
package exploring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// Options configure [Explore].
type Options struct {
	// Cases is the number for each property. The default is [explore.DefaultCases].
	Cases int
	Seed  uint64
	// Prop, a name or an index, keeps the search to one property.
	Prop string
	// Witnesses are inputs that must get past a property's guards, each with one
	// expression for each binder. They need a selection of one function, and Prop
	// unless it has one property, or one with a guard.
	Witnesses []string
	// ReadOnly records nothing.
	ReadOnly bool
	// Progress hears how many properties have been searched, from any goroutine.
	Progress func(done, total int)
}

// An Exploration is the outcome of searching one function's properties.
type Exploration struct {
	target.Target
	Props []PropExploration `json:"props"`
	// Unreached has the branches of the body that no case took. It is empty where
	// a find or a timeout cut a search short.
	Unreached []explore.Branch `json:"unreached"`
}

// A PropExploration is the outcome of one search.
type PropExploration struct {
	Name string `json:"name"`
	// Verdict is refuted, faults, or open if nothing was found.
	Verdict smt.Verdict `json:"verdict"`
	// The counts are those of [explore.Result].
	Cases   int  `json:"cases"`
	Reached int  `json:"reached"`
	Skipped int  `json:"skipped"`
	Size    int  `json:"size"`
	Guarded bool `json:"guarded"`
	// Premises has the conditions that the guards join, with how often each was met.
	Premises []explore.Premise `json:"premises,omitempty"`
	// Witnesses is how many of the author's are kept.
	Witnesses int `json:"witnesses"`
	// Interrupted says that the context ended the search.
	Interrupted bool `json:"interrupted,omitempty"`

	Counterexample string         `json:"counterexample,omitempty"` // as SPEC §3.2 prints it
	Shrunk         *shrink.Shrunk `json:"shrunk,omitempty"`
}

// Explore searches the properties of the selected functions, and keeps finds and
// witnesses in evidence/.
func Explore(ctx context.Context, st *store.Store, config examine.Config, sel target.Selection, opts Options) ([]Exploration, error) {
	snap, err := st.Snapshot()
	if err != nil {
		return nil, err
	}
	e := &run{store: st, config: config, snap: snap, binders: binder.NewIndex(snap), opts: opts, byRef: map[o1.PropRef]*propSearch{}}
	e.shrinker = shrink.Shrinker{Env: snap, Compiler: eval.NewCompiler(snap), Command: config.Command}
	if targets, err := sel.Funcs(snap); err == nil && len(opts.Witnesses) > 0 && len(targets) != 1 {
		return nil, errors.New("a witness is for one function, so name only one")
	}
	plans, planErr := target.EachFunc(snap, sel, func(t target.Target, f *o1.Func) (plan, error) { return e.plan(ctx, t, f) })
	e.searchAll(ctx)

	// What has been found is shown and kept even after a timeout.
	finish := context.WithoutCancel(ctx)
	results, failures := []Exploration{}, []error{planErr}
	for _, p := range plans {
		if result, err := e.report(finish, p); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.Name, err))
		} else {
			results = append(results, result)
		}
	}
	if err := errors.Join(append(failures, e.record(finish))...); err != nil {
		return results, err
	}
	if slices.ContainsFunc(e.searches, func(s *propSearch) bool { return s.interrupted }) {
		return results, ctx.Err()
	}
	return results, nil
}

// A run is one call of Explore.
type run struct {
	store    *store.Store
	config   examine.Config
	snap     *store.Snapshot
	binders  *binder.Index
	shrinker shrink.Shrinker
	opts     Options
	searches []*propSearch
	byRef    map[o1.PropRef]*propSearch // names that share a hash share its searches
}

// A plan is one target's part in a run.
type plan struct {
	target.Target
	meta     *o1.Meta
	searches []*propSearch
}

// A propSearch is the work on one property.
type propSearch struct {
	ref       o1.PropRef
	prop      o1.Prop
	evidence  *evidence.Evidence // as it was read, with the new witnesses
	witnesses []evidence.Witness // the new ones

	result      *explore.Result
	found       *evidence.Counterexample
	interrupted bool
	err         error
}

func (e *run) plan(ctx context.Context, t target.Target, f *o1.Func) (p plan, err error) {
	p.Target = t
	p.meta, err = e.snap.Meta(t.Hash)
	if err != nil {
		return p, err
	}
	ev, err := evidence.Read(e.snap, t.Hash)
	if err != nil {
		return p, err
	}
	var chosen []*propSearch
	for i, prop := range f.Props {
		if e.opts.Prop == "" || e.opts.Prop == p.meta.Naming(t.Name).PropName(i) || e.opts.Prop == fmt.Sprint(i) {
			chosen = append(chosen, &propSearch{ref: o1.PropRef{Def: t.Hash, Prop: i}, prop: prop, evidence: ev})
		}
	}
	if e.opts.Prop != "" && chosen == nil {
		return p, fmt.Errorf("it has no property %q", e.opts.Prop)
	}
	if err := e.addWitnesses(ctx, chosen); err != nil {
		return p, err
	}
	for _, s := range chosen {
		if e.byRef[s.ref] == nil {
			e.byRef[s.ref], e.searches = s, append(e.searches, s)
		}
		p.searches = append(p.searches, e.byRef[s.ref])
	}
	return p, nil
}

// searchAll does the searches side by side. Each keeps to one goroutine, which is what
// makes it repeatable.
func (e *run) searchAll(ctx context.Context) {
	var done atomic.Int64
	builders := sync.OnceValue(func() builderIndex { return indexBuilders(e.snap) })
	// Each search sees the end of ctx itself, and reports how far it got.
	parallel.Each(context.WithoutCancel(ctx), e.config.Workers, len(e.searches), func(_ context.Context, i int) error {
		s, opts := e.searches[i], explore.Options{Cases: e.opts.Cases, Seed: e.opts.Seed, Seeds: e.seeds}
		if explore.Guard(e.snap, s.prop) != nil {
			opts.Builders = builders().of(e.snap, s.prop)
		}
		s.search(ctx, e.snap, opts)
		if e.opts.Progress != nil {
			e.opts.Progress(int(done.Add(1)), len(e.searches))
		}
		return nil
	})
}

// search tries what the evidence holds, and then searches.
func (s *propSearch) search(ctx context.Context, env o1.Env, opts explore.Options) {
	if known := s.evidence.Props[s.ref.Prop]; known != nil && known.Counterexample != nil {
		opts.First = append(opts.First, evidence.DecodeInputs(known.Counterexample.Inputs))
	}
	opts.First = append(opts.First, s.evidence.WitnessInputs(s.ref.Prop)...)
	s.result, s.err = explore.Search(ctx, env, s.ref, opts)
	if s.result != nil && ctx.Err() != nil && errors.Is(s.err, ctx.Err()) {
		s.interrupted, s.err = true, nil
	}
	if s.err == nil && s.result.Failure != nil {
		w := &smt.Witness{Inputs: s.result.Failure.Inputs, Fault: s.result.Failure.Fault}
		s.found, s.err = evidence.NewCounterexample(env, s.prop, w, evidence.ExtendedTier)
	}
}

func (e *run) report(ctx context.Context, p plan) (x Exploration, err error) {
	x = Exploration{Target: p.Target, Props: []PropExploration{}, Unreached: []explore.Branch{}}
	var finished []*explore.Result
	for _, s := range p.searches {
		if s.err != nil {
			return x, s.err
		}
		r := s.result
		prop := PropExploration{
			Name: p.meta.Naming(p.Name).PropName(s.ref.Prop), Verdict: smt.Open,
			Cases: r.Cases, Reached: r.Reached, Skipped: r.Skipped, Size: r.Size, Guarded: r.Guarded,
			Witnesses: len(s.evidence.Witnesses[s.ref.Prop]), Interrupted: s.interrupted,
		}
		prop.Premises, err = explore.Premises(e.snap, s.ref, r, e.binders.Of(s.ref))
		if err != nil {
			return x, err
		}
		if s.found != nil {
			prop.Verdict, prop.Counterexample = s.found.Verdict, s.found.Text
			prop.Shrunk = e.shrinker.Show(ctx, s.ref, r.Failure, e.binders.Of(s.ref))
		} else if !s.interrupted {
			finished = append(finished, r)
		}
		x.Props = append(x.Props, prop)
	}
	if len(finished) == 0 || len(finished) < len(p.searches) {
		return x, nil
	}
	unreached, err := explore.Unreached(e.snap, p.Hash, finished...)
	x.Unreached = append(x.Unreached, unreached...)
	return x, err
}

// record writes finds and new witnesses, all in one update.
func (e *run) record(ctx context.Context) error {
	news := slices.DeleteFunc(slices.Clone(e.searches), func(s *propSearch) bool { return s.found == nil && s.witnesses == nil })
	if e.opts.ReadOnly || len(news) == 0 {
		return nil
	}
	return e.store.Update(ctx, func(tx *store.Tx) error {
		for _, s := range news {
			err := evidence.Change(tx, s.ref.Def, func(ev *evidence.Evidence) {
				ev.AddWitnesses(s.ref.Prop, s.witnesses)
				if s.found != nil && s.found.Supersedes(ev.Prop(s.ref.Prop).Counterexample) {
					ev.Prop(s.ref.Prop).Counterexample = s.found
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
