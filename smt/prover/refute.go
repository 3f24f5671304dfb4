package prover

import (
	"context"
	"errors"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/smt/theorem"
)

const (
	// shortSearch is the number of cases to explore before any solver time is
	// spent. Most bugs that a search finds at all fall well within it.
	shortSearch = 500
	// bulkyScript is the length of script on which even the smallest budget of
	// SPEC §7 takes many seconds.
	bulkyScript = 40 << 10
)

// refute takes in a witness, which may be nil. That a property is false says more
// than that it faults. Unless the run keeps to the specification, it is shrunk.
func (r *run) refute(ctx context.Context, g *goal, w *smt.Witness, by theorem.Tier) {
	if w == nil || g.witness != nil && (g.witness.Fault == nil || w.Fault != nil) {
		return
	}
	g.witness, g.foundBy = w, by
	if r.SpecOnly {
		return
	}
	shrunk, _ := explore.Shrink(ctx, r.env, g.ref, w.Inputs, explore.DefaultWork)
	if shrunk != nil && shrunk.Fault == w.Fault {
		g.witness = &smt.Witness{Inputs: shrunk.Inputs, Fault: shrunk.Fault}
	}
}

// test runs the cases of SPEC §4.
func (r *run) test(ctx context.Context, g *goal) error {
	self, err := r.compiler.Function(g.ref.Def)
	if err != nil {
		return err
	}
	prepared, err := gen.Prepare(r.compiler, g.prop(), self, gen.Options{})
	if err != nil {
		return err
	}
	result, err := prepared.Test(ctx, gen.Trial{Owner: g.ref.Def, Index: g.ref.Prop, Cases: gen.Cases, Fuel: eval.DefaultFuel})
	switch {
	case err != nil || result.OK():
	case result.Inconclusive() && !r.SpecOnly:
		g.known.Untested = true
	default:
		g.test = &result
	}
	return err
}

func (g *goal) hasInputs() bool { return len(g.known.Inputs) > 0 }

// rerunInputs runs g on its known inputs.
func (r *run) rerunInputs(ctx context.Context, g *goal) error {
	for _, inputs := range g.known.Inputs {
		w, err := smt.Confirm(ctx, r.env, g.ref, inputs)
		if err != nil {
			return err
		}
		r.refute(ctx, g, w, theorem.Extended)
	}
	return nil
}

// explore runs a short search for a counterexample. One that meets a limit has
// found nothing.
func (r *run) explore(ctx context.Context, g *goal) error {
	result, err := explore.Search(ctx, r.env, g.ref, explore.Options{Cases: shortSearch, First: g.known.Inputs})
	if err == nil && result.Failure != nil {
		g.witness, g.foundBy = &smt.Witness{Inputs: result.Failure.Inputs, Fault: result.Failure.Fault}, theorem.Extended
	}
	return unlessLimit(err)
}

func unlessLimit(err error) error {
	if _, limit := errors.AsType[*o1.LimitError](err); limit {
		return nil
	}
	return err
}

// testBulky tests a goal hard before the solver sees it, if its script is long.
func (r *run) testBulky(ctx context.Context, g *goal) error {
	bySpec, err := r.specGoal(g)
	if err != nil || searchedBefore(g, r.Effort) || bySpec.Size(ctx) <= bulkyScript {
		return err
	}
	result, err := tactic.Refute(ctx, r.env, g.ref, r.Effort)
	r.refute(ctx, g, result.Witness, theorem.Extended)
	return err
}
