package replay

import (
	"context"
	"maps"
	"slices"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// The lengths of a search for a counterexample by evaluation.
const (
	casesOnClaimed = 300
	casesOnOpen    = 5000
)

// decide works on the goals that no certificate has settled. A recorded proof that
// the profile does not need gets a brief attack, and the whole search only if that
// speaks against it.
func (r *run) decide(ctx context.Context, goals []*Prop) {
	claimed := slices.DeleteFunc(slices.Clone(goals), needed)
	r.sweep(ctx, where(claimed, uncertified), r.bySpec(smt.Quick))
	r.explore(ctx, claimed, casesOnClaimed)
	for _, p := range claimed {
		p.needed = p.Verdict == smt.Unsupported
	}
	r.search(ctx, where(goals, needed))
}

// search tries to decide goals, from the cheapest way to the dearest, as
// `oath prove` would with nothing recorded.
func (r *run) search(ctx context.Context, goals []*Prop) {
	first := smt.Quick
	if r.Effort == smt.Full {
		first = smt.Full
	}
	r.sweep(ctx, goals, r.bySpec(first))
	r.explore(ctx, goals, casesOnOpen)
	if r.Effort != smt.Quick {
		r.sweep(ctx, goals, r.byTactic(smt.Quick)) // the easy siblings are lemmas for the hard
	}
	r.sweep(ctx, goals, r.byTactic(r.Effort))
	if r.Effort == smt.Normal {
		r.sweep(ctx, where(goals, func(p *Prop) bool { return p.Verdict != smt.Unsupported }), r.bySpec(smt.Normal))
	}
}

func undecided(p *Prop) bool   { return p.Proof == nil && !p.False() }
func uncertified(p *Prop) bool { return len(p.certificates()) == 0 }
func needed(p *Prop) bool      { return p.needed }

// explore looks for counterexamples to the undecided goals, by evaluation.
func (r *run) explore(ctx context.Context, goals []*Prop, cases int) {
	each(ctx, r, where(goals, func(p *Prop) bool { return undecided(p) && p.Verdict != smt.Faults }), func(p *Prop) {
		// A search that fails has found nothing, which is all that one that ends can show.
		if result, err := explore.Search(ctx, r.spec, p.ref(), explore.Options{Cases: cases}); err == nil && result.Failure != nil {
			r.refute(ctx, p, &smt.Witness{Inputs: result.Failure.Inputs, Fault: result.Failure.Fault})
		}
	})
}

// A method works on some properties of one function, and changes nothing.
type method func(ctx context.Context, m *Member, goals []*Prop) map[int]outcome

// sweep uses a method on the undecided goals, dependencies first. A hint may
// point anywhere, so goals that have one go again for as long as proofs are found.
func (r *run) sweep(ctx context.Context, goals []*Prop, try method) {
	for goals = where(goals, undecided); len(goals) > 0 && ctx.Err() == nil; {
		byOwner := map[*Member][]*Prop{}
		for _, p := range goals {
			byOwner[p.Owner] = append(byOwner[p.Owner], p)
		}
		for _, layer := range r.layers {
			r.sweepLayer(ctx, layer, byOwner, try)
		}
		left := where(goals, undecided)
		if len(left) == len(goals) {
			return
		}
		goals = where(left, func(p *Prop) bool { return len(p.Owner.Record.Hints[p.Index]) > 0 })
	}
}

func (r *run) sweepLayer(ctx context.Context, layer []*Member, goals map[*Member][]*Prop, try method) {
	type job struct {
		*Member
		outcomes map[int]outcome
	}
	var jobs []*job
	for _, m := range where(layer, func(m *Member) bool { return goals[m] != nil }) {
		jobs = append(jobs, &job{Member: m})
	}
	each(ctx, r, jobs, func(j *job) { j.outcomes = try(ctx, j.Member, goals[j.Member]) })
	for _, j := range jobs {
		for _, i := range slices.Sorted(maps.Keys(j.outcomes)) {
			r.take(ctx, j.Props[i], j.outcomes[i])
		}
	}
}

// bySpec returns the method that runs the strategies of SPEC §7.
func (r *run) bySpec(effort smt.Effort) method {
	return func(ctx context.Context, m *Member, goals []*Prop) map[int]outcome {
		report, err := smt.Prove(ctx, r.spec, r.solver, m.Hash, smt.Options{
			Effort: effort, Workers: r.Workers, Tested: true,
			Standing: indices(m.Props, func(p *Prop) bool { return p.bySpec }),
			Skip:     indices(m.Props, func(p *Prop) bool { return !slices.Contains(goals, p) }),
		})
		outcomes := map[int]outcome{}
		for _, p := range goals {
			o := outcome{Result: tactic.Result{Result: report.Results[p.Index]}}
			if o.Verdict() == smt.Open {
				o.err = err
			}
			outcomes[p.Index] = o
		}
		return outcomes
	}
}

// byTactic returns the method that runs the search of the extended tier.
func (r *run) byTactic(effort smt.Effort) method {
	return func(ctx context.Context, _ *Member, goals []*Prop) map[int]outcome {
		outcomes := map[int]outcome{}
		for _, p := range where(goals, func(p *Prop) bool { return !p.Verdict.HasCounterexample() }) {
			o := outcome{extended: true, err: r.solver.missing()}
			if o.err == nil {
				o.Result, o.err = tactic.Prove(ctx, r.extended, r.solver, p.ref(), effort)
			}
			outcomes[p.Index] = o
		}
		return outcomes
	}
}
