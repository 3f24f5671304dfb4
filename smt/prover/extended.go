package prover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/smt/theorem"
)

func (g *goal) wantsTactic() bool { return g.undecided() && g.extended.verdict != smt.Unsupported }

// tacticSearch identifies a search of the extended tier on g.
func tacticSearch(g *goal, effort smt.Effort) string {
	return fmt.Sprintf("v%d %s %.8x", tactic.Version, effort, g.job.lemmas.all)
}

// searchedBefore reports whether the extended tier has failed on g with these
// lemmas, at this effort or a greater one.
func searchedBefore(g *goal, effort smt.Effort) bool {
	efforts := []smt.Effort{smt.Quick, smt.Normal, smt.Full}
	return slices.ContainsFunc(efforts[slices.Index(efforts, effort):], func(e smt.Effort) bool { return g.searched == tacticSearch(g, e) })
}

// byTactic runs the extended tier on goals side by side. They all see the same
// lemmas, whatever the number of workers.
func (r *run) byTactic(effort smt.Effort) func(context.Context, []*goal) []*goal {
	return func(ctx context.Context, goals []*goal) []*goal {
		fresh := slices.DeleteFunc(slices.Clone(goals), func(g *goal) bool { return searchedBefore(g, effort) })
		lemmas, laws := r.offered(goals[0].job), r.laws(goals[0].job)
		results, errs := make([]tactic.Result, len(fresh)), make([]error, len(fresh))
		parallel.Each(ctx, r.Workers, len(fresh), func(ctx context.Context, i int) error {
			opts := tactic.Options{Effort: effort, Lemmas: lemmas, Hints: r.lemmasOf(fresh[i].hints), Again: slices.Contains(fresh[i].failedAt, effort)}
			opts.Claims, opts.Supply = laws, r.supply
			results[i], errs[i] = r.runTactic(ctx, fresh[i], opts)
			return nil
		})
		for i, g := range fresh {
			verdict := results[i].Verdict()
			switch {
			case r.take(ctx, g, results[i].Result, theorem.Extended) || ctx.Err() != nil:
			case g.solver.missing() != nil:
				g.extended = failure{verdict: smt.Aborted, detail: g.solver.missing().Error()}
			case errs[i] != nil:
				g.err = errs[i]
			case results[i].Stopped && verdict == smt.Open:
				g.extended = failure{detail: smt.ErrOverran.Error()}
			case verdict == smt.Open:
				g.extended, g.searched, g.failedAt = failure{}, tacticSearch(g, effort), append(g.failedAt, effort)
			default:
				g.extended = failure{verdict: verdict, detail: results[i].Detail}
			}
		}
		return goals
	}
}

// runTactic waits its turn, since other jobs search side by side as well.
func (r *run) runTactic(ctx context.Context, g *goal, opts tactic.Options) (tactic.Result, error) {
	r.searching <- struct{}{}
	defer func() { <-r.searching }()
	if err := errors.Join(ctx.Err(), g.solver.missing()); err != nil {
		return tactic.Result{}, err
	}
	return tactic.Search(ctx, r.env, g.solver, r.ledger, g.ref, opts)
}
