package kernel

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/oath/oath/internal/crew"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// searchKey identifies a search of the extended tier on property i.
func (j *proofJob) searchKey(i int, effort smt.Effort) string {
	return fmt.Sprintf("v%d %s %.6x", tactic.Version, effort, sha256.Sum256(fmt.Append(nil, j.meta.Hints[i])))
}

// unsearched reports whether the extended tier may decide property i: it has
// not yet failed on it with these hints, at this effort or a greater one.
func (r *proofRun) unsearched(j *proofJob, i int) bool {
	efforts := []smt.Effort{smt.Quick, smt.Normal, smt.Full}
	return r.unproved(j, i) && j.props[i].Counterexample == nil &&
		!slices.ContainsFunc(efforts[slices.Index(efforts, r.opts.Effort):], func(e smt.Effort) bool {
			return j.props[i].Searched == j.searchKey(i, e)
		})
}

// bulky reports whether the extended tier has yet to search property i, and its
// script is so long that even the smallest budget of SPEC §7 takes many seconds.
func (r *proofRun) bulky(j *proofJob, i int) bool {
	const longScript = 40 << 10
	if !r.unsearched(j, i) {
		return false
	}
	script, _ := smt.Script(r.snap, j.ref(i)) // a goal with none costs the solver nothing
	return len(script) > longScript
}

// byRefuting is the stage that tests bulky goals hard before the solver sees them.
func (r *proofRun) byRefuting(ctx context.Context, j *proofJob, goals []int) error {
	for _, i := range goals {
		result, err := tactic.Refute(ctx, r.extended, j.ref(i), r.opts.Effort)
		if err == nil && result.Witness != nil {
			err = r.take(j, i, result.Result, ExtendedTier)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// byTactic is the stage of the extended tier. Siblings get a quick search
// first, so that the easy ones are lemmas for the hard.
func (r *proofRun) byTactic(ctx context.Context, j *proofJob, goals []int) (err error) {
	// The tier checks termination itself, but the second question does not.
	r.vouch(ctx, j)
	if len(goals) > 1 && r.opts.Effort != smt.Quick {
		if goals, err = r.search(ctx, j, goals, smt.Quick); err != nil {
			return err
		}
	}
	if goals, err = r.search(ctx, j, goals, r.opts.Effort); err != nil {
		return err
	}
	for _, i := range goals {
		if j.attempted(i) != smt.Aborted && j.realWitnesses[i] == "" && !j.stopped[i] {
			j.props[i].Searched = j.searchKey(i, r.opts.Effort)
		}
	}
	return nil
}

// search runs the tier on goals side by side, and returns those that it takes
// and leaves undecided. They all see the same lemmas, whatever the number of workers.
func (r *proofRun) search(ctx context.Context, j *proofJob, goals []int, effort smt.Effort) (left []int, err error) {
	r.publish(j)
	var solver smt.Solver = r.solver
	if r.opts.Effort != smt.Full {
		solver = boundedSolver{solver}
	}
	results := make([]tactic.Result, len(goals))
	var group errgroup.Group
	var panics crew.Panics
	group.SetLimit(r.k.config.Workers)
	for n, i := range goals {
		group.Go(func() (err error) {
			defer panics.Catch()
			results[n], err = tactic.Prove(ctx, r.extended, solver, j.ref(i), effort)
			return err
		})
	}
	searchErr := group.Wait()
	panics.Raise()
	for n, i := range goals {
		result := results[n]
		j.stopped[i] = result.Stopped
		if result.Certificate != nil {
			j.props[i].Extended = &ExtendedProof{Certificate: *result.Certificate, Tree: result.Tree}
		}
		switch verdict := result.Verdict(); {
		case result.Certificate != nil || result.Witness != nil:
			if err := r.take(j, i, result.Result, ExtendedTier); err != nil {
				return nil, err
			}
			continue
		case verdict == smt.Unsupported:
			continue
		case verdict == smt.RealWitness:
			j.realWitnesses[i] = result.Detail
		case verdict == smt.Aborted && ctx.Err() == nil && !j.stopped[i]:
			j.props[i].Attempt = &evidence.Attempt{Verdict: verdict, Detail: result.Detail}
		}
		left = append(left, i)
	}
	if r.solver.missing.Load() != nil {
		return nil, nil // the run reports that once, and §7 has marked the goals
	}
	return left, searchErr
}

// A boundedSolver gives every attempt an allowance of processor time.
type boundedSolver struct{ smt.Solver }

func (s boundedSolver) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	return s.Solver.Solve(ctx, smt.Bounded(a.Script, a.Rlimit))
}

// onlyRealWitness reports whether property i is false over the reals, and
// nothing else has decided it.
func (r *proofRun) onlyRealWitness(j *proofJob, i int) bool {
	return j.realWitnesses[i] != "" && r.unproved(j, i) && j.props[i].Counterexample == nil && j.attempted(i) != smt.Aborted
}

// takeRealWitnesses is the last stage, since a real witness ends all attempts.
func (r *proofRun) takeRealWitnesses(_ context.Context, j *proofJob, goals []int) error {
	for _, i := range goals {
		j.props[i].Attempt = &evidence.Attempt{Verdict: smt.RealWitness, Detail: j.realWitnesses[i]}
	}
	return nil
}
