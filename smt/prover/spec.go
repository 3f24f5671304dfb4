package prover

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/smt/theorem"
)

// wantsSpec reports whether the strategies of SPEC §7 could add anything to g.
// They count for the level even if it faults.
func (r *run) wantsSpec(g *goal) bool {
	satisfied := g.theorem != nil && (g.theorem.Tier() == theorem.Spec || !r.PreferSpec)
	return !satisfied && !g.known.Untested && g.spec.verdict != smt.Unsupported
}

func (r *run) specGoal(g *goal) (_ *smt.Goal, err error) {
	if g.bySpec == nil {
		g.bySpec, err = smt.NewGoal(r.env, r.ledger, g.solver, g.ref)
	}
	return g.bySpec, err
}

// byStrategies gives every strategy of SPEC §7 one budget, on goals in order and up
// to the first that is proven. Later ones are started early, and what they find is
// dropped if it comes after that proof: so the outcome is that of one worker.
func (r *run) byStrategies(rlimit uint64, withLemmas bool) func(context.Context, []*goal) []*goal {
	workers := r.Workers
	if rlimit < smt.Quick.Rlimit() {
		workers = 1 // most attempts succeed, and would void those beside them
	}
	type attempt struct {
		ctx    context.Context
		cancel func()
		result smt.Result
		err    error
	}
	return func(ctx context.Context, goals []*goal) []*goal {
		// Those that another tier has proven go first: they are the likelier lemmas.
		goals = slices.Concat(
			slices.DeleteFunc(slices.Clone(goals), func(g *goal) bool { return g.theorem == nil }),
			slices.DeleteFunc(slices.Clone(goals), func(g *goal) bool { return g.theorem != nil }))
		attempts := make([]attempt, len(goals))
		for i, from := 0, ctx; i < len(goals); i++ {
			attempts[i].ctx, attempts[i].cancel = context.WithCancel(from) // which cancels the later ones too
			from = attempts[i].ctx
		}
		defer attempts[0].cancel()
		// An attempt that is cancelled keeps the error, so all of them are visited.
		parallel.Each(context.WithoutCancel(ctx), workers, len(goals), func(_ context.Context, i int) error {
			a := &attempts[i]
			a.result, a.err = r.tryStrategies(a.ctx, goals[i], rlimit, withLemmas)
			if a.result.Theorem != nil && i+1 < len(goals) {
				attempts[i+1].cancel()
			}
			return nil
		})
		for i, g := range goals {
			a := attempts[i]
			if ctx.Err() != nil && a.result.Theorem == nil && a.result.Witness == nil {
				continue
			}
			r.takeSpec(ctx, g, a.result, a.err)
			if a.result.Theorem != nil {
				return goals[:i+1]
			}
			if g.theorem != nil && rlimit == smt.Normal.Rlimit() && a.result.Verdict() == smt.Open && !a.result.Stopped {
				g.searched = specSearch(g)
			}
		}
		return goals
	}
}

// specSearch identifies a search for a proof by SPEC §7 of what another tier has proven.
func specSearch(g *goal) string { return fmt.Sprintf("spec %.8x", g.job.lemmas.spec) }

func (r *run) tryStrategies(ctx context.Context, g *goal, rlimit uint64, withLemmas bool) (smt.Result, error) {
	if ctx.Err() != nil || g.theorem != nil && g.searched == specSearch(g) {
		return smt.Result{}, nil
	}
	bySpec, err := r.specGoal(g)
	switch {
	case err != nil:
		return smt.Result{}, err
	case !withLemmas:
		return bySpec.Try(ctx, rlimit, nil)
	case rlimit > smt.Quick.Rlimit() && g.theorem != nil:
		return bySpec.TryBriefly(ctx, r.plainInduction(g.theorem))
	case rlimit >= smt.Quick.Rlimit():
		return bySpec.TryLibrary(ctx, rlimit)
	}
	lemmas, err := bySpec.Lemmas()
	if err != nil {
		return smt.Result{}, err
	}
	return bySpec.Try(ctx, rlimit, lemmas)
}

// plainInduction reports whether t is proven by an induction that had to invent no
// lemma, as those of SPEC §7 are.
func (r *run) plainInduction(t *theorem.Theorem) bool {
	invented, _ := tactic.Discovered(r.env, r.ledger, t.Certificate())
	return strings.HasPrefix(t.Method(), "induction") && len(invented.Props) == 0
}

func (r *run) takeSpec(ctx context.Context, g *goal, result smt.Result, err error) {
	if err != nil && ctx.Err() == nil {
		g.err = err
		return
	}
	if !r.take(ctx, g, result, theorem.Spec) {
		g.spec = failure{result.Verdict(), result.Detail, result.Stuck}
	}
}

// probe unrolls recursion, to look for an input on which g fails.
func (r *run) probe(ctx context.Context, g *goal) error {
	bySpec, err := r.specGoal(g)
	if err != nil {
		return err
	}
	result, err := bySpec.Probe(ctx)
	r.refute(ctx, g, result.Witness, theorem.Spec)
	return err
}

// byFixpoint follows the exact path of SPEC §7.2, which attempts proven goals again.
func (r *run) byFixpoint(ctx context.Context, goals []*goal) []*goal {
	j, ledger := goals[0].job, r.ledger
	if r.Checker != nil {
		ledger = theorem.NewLedger() // what the search adds is not yet believed
		for _, t := range r.ledger.Theorems() {
			ledger.Add(t)
		}
	}
	opts := smt.Options{Ledger: ledger, Effort: smt.Full, Tested: true, Withdrawn: func(ref o1.PropRef) bool {
		owner := r.jobs[ref.Def]
		return owner != nil && owner.err == nil && owner.goals[ref.Prop].withdrawn
	}}
	solver := r.solver
	for _, g := range j.goals {
		if g.solver != r.solver {
			solver = g.solver
		}
		if !slices.Contains(goals, g) {
			opts.Skip = append(opts.Skip, g.ref.Prop)
		}
	}
	report, err := smt.Prove(ctx, r.env, solver, j.id, opts)
	r.confirmLemmas(ctx, report)
	for _, g := range goals {
		result := report.Results[g.ref.Prop]
		if err != nil && result.Theorem == nil && result.Witness == nil {
			r.takeSpec(ctx, g, smt.Result{}, err)
			continue
		}
		r.takeSpec(ctx, g, result, nil)
		switch verdict := result.Verdict(); {
		case verdict == smt.Aborted:
			g.doubt = result.Detail
		case verdict == smt.Unproven || verdict == smt.Unsupported:
			t := r.ledger.Lookup(g.key)
			g.spec, g.withdrawn = failure{verdict, result.Detail, result.Stuck}, t != nil && t.Tier() == theorem.Spec
		}
	}
	return goals
}

// confirmLemmas has the checker replay the theorems of a report, each after those
// that it rests on. One that fails is met again when its goal takes it.
func (r *run) confirmLemmas(ctx context.Context, report smt.Report) {
	seen := map[*theorem.Theorem]bool{}
	var confirm func(*theorem.Theorem)
	confirm = func(t *theorem.Theorem) {
		for _, lemma := range t.Lemmas() {
			if !seen[lemma] && r.ledger.Lookup(lemma.Key()) == nil {
				seen[lemma] = true
				confirm(lemma)
				r.check(ctx, lemma.Certificate())
			}
		}
	}
	for _, result := range report.Results {
		if result.Theorem != nil {
			confirm(result.Theorem)
		}
	}
}
