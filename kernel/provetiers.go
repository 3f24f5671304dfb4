package kernel

import (
	"cmp"
	"context"
	"slices"

	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// A stage is one way of working on properties. Stages run from the cheapest to
// the dearest, and each gets what those before it left.
type stage struct {
	// wants picks the stage's goals among the properties not known to be false.
	wants func(j *proofJob, i int) bool
	run   func(ctx context.Context, j *proofJob, goals []int) error
	// forAll runs the stage on dependencies even if no target is left to help.
	forAll bool
}

// stages returns the stages of the run, in order.
func (r *proofRun) stages() []stage {
	// Whatever needs no solver comes first.
	stages := []stage{{wants: r.unproved, run: r.runTests, forAll: true}}
	if !r.opts.SpecOnly {
		stages = append(stages, stage{wants: r.unexplored, run: r.byExploring, forAll: true})
		stages = append(stages, stage{wants: r.bulky, run: r.byRefuting})
	}
	if r.opts.Effort == smt.Full {
		everything := func(*proofJob, int) bool { return true }
		stages = append(stages, stage{wants: everything, run: r.bySpec(smt.Full), forAll: true})
	} else {
		stages = append(stages, stage{wants: r.unproved, run: r.bySpec(smt.Quick), forAll: true})
	}
	stages = append(stages, stage{wants: r.unasked, run: r.askAgain, forAll: true})
	if !r.opts.SpecOnly {
		stages = append(stages, stage{wants: r.unsearched, run: r.byTactic})
	}
	if r.opts.Effort == smt.Normal {
		inFragment := func(j *proofJob, i int) bool { return r.unproved(j, i) && j.attempted(i) != smt.Unsupported }
		stages = append(stages, stage{wants: inFragment, run: r.bySpec(smt.Normal)})
	}
	return append(stages, stage{wants: r.onlyRealWitness, run: r.takeRealWitnesses, forAll: true})
}

// goals returns the properties of j that s has work on.
func (r *proofRun) goals(s stage, j *proofJob) []int {
	return j.where(func(i int) bool { return j.err == nil && !j.hopeless(i) && s.wants(j, i) })
}

// unproved reports whether property i lacks a proof that this run accepts.
func (r *proofRun) unproved(j *proofJob, i int) bool {
	return !j.certified(i) && (r.opts.SpecOnly || j.props[i].Extended == nil)
}

// runTests runs the cases of SPEC §4, whatever level is stored.
func (r *proofRun) runTests(ctx context.Context, j *proofJob, _ []int) error {
	tests, err := examine.Test(ctx, r.env, r.compiler, j.id, j.meta.Naming(j.name), r.k.config.Workers)
	if err != nil {
		return err
	}
	falsified := false
	for i, t := range tests {
		if !t.OK() {
			falsified, j.failedTests[i] = true, examine.Case(t)
			j.props[i].Attempt = &evidence.Attempt{Verdict: smt.Falsified, Detail: cmp.Or(t.Counterexample, t.Error)}
		}
	}
	if level := j.meta.Guarantee.Level; falsified != (level == o1.Falsified) || level == o1.Asserted {
		j.retested = tests
		examine.RecordTests(j.meta, tests)
	}
	return nil
}

// bySpec returns the stage that runs the strategies of SPEC §7 at an effort.
func (r *proofRun) bySpec(effort smt.Effort) func(context.Context, *proofJob, []int) error {
	return func(ctx context.Context, j *proofJob, goals []int) error {
		doubt := r.vouch(ctx, j)
		report, err := smt.Prove(ctx, r.env, r.solver, j.id, smt.Options{
			Effort: effort, Workers: r.opts.InFlight, Standing: j.lemmas(false), Tested: true,
			Skip: j.where(func(i int) bool { return !slices.Contains(goals, i) }),
		})
		for i, result := range report.Results {
			if err := r.take(j, i, result, SpecTier); err != nil {
				return err
			}
			p := &j.props[i]
			if p.Certificate == nil {
				p.Certificate = result.Certificate // the first is kept, so that none rests on itself
			}
			switch failed := j.attempted(i); {
			case p.Attempt == nil:
			case ctx.Err() != nil && (failed == smt.Open || failed == smt.Aborted || failed == smt.Unproven):
				p.Attempt = nil
			case doubt != nil && (failed == smt.Open || failed == smt.Unproven):
				p.Attempt = &evidence.Attempt{Verdict: smt.Aborted, Detail: doubt.Error()}
			}
		}
		// Only a failure that is final withdraws a proof.
		recordProofs(j.meta, len(j.props), func(i int) bool {
			final := j.attempted(i) == smt.Unproven || j.attempted(i) == smt.Unsupported
			return slices.Contains(report.Proven, i) || slices.Contains(j.meta.ProvenProps, i) && !final
		})
		return err
	}
}

// unasked reports whether an earlier run proved property i, and was cut short
// before it knew whether evaluation can fault.
func (r *proofRun) unasked(j *proofJob, i int) bool {
	proof, _ := j.props[i].Proof(j.certified(i))
	return proof != nil && proof.Safety.Unasked && j.props[i].Attempt == nil && j.props[i].Counterexample == nil
}

// askAgain finishes the second question.
func (r *proofRun) askAgain(ctx context.Context, j *proofJob, goals []int) error {
	doubt := r.vouch(ctx, j)
	for _, i := range goals {
		safety, w, err := smt.CheckFaults(ctx, r.env, r.solver, j.ref(i))
		if err != nil {
			return err
		}
		p := &j.props[i]
		switch {
		case w != nil:
			if p.Counterexample, err = evidence.NewCounterexample(r.env, j.def.Props[i], r.simplest(j.ref(i), w), SpecTier); err != nil {
				return err
			}
		case safety.Unasked || doubt != nil:
			p.Attempt = &evidence.Attempt{Verdict: smt.Aborted, Detail: "no answer to whether evaluation can fault"}
			continue
		}
		if j.certified(i) {
			p.Certificate = &smt.Certificate{Proof: p.Certificate.Proof, Safety: safety}
		} else if p.Extended != nil {
			p.Extended = &ExtendedProof{Certificate: smt.Certificate{Proof: p.Extended.Proof, Safety: safety}, Tree: p.Extended.Tree}
		}
	}
	return nil
}
