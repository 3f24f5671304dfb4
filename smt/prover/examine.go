package prover

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/smt/theorem"
)

// A theorem says that a property is true wherever evaluation returns. Two
// questions remain before that counts as proven: whether evaluation can fault, and
// whether any input gets past the guard. Both go to the checker.

func (g *goal) unexamined() bool { return !g.ended() && (g.mayFault() || g.mayBeVacuous()) }

func (g *goal) mayFault() bool {
	return g.theorem != nil && g.witness == nil && g.examined != g.theorem
}

// theoremFacts tells apart the theorems that a ledger can have for one goal in turn,
// and the theorems of termination that bear on them.
func (r *run) theoremFacts(g *goal) digest {
	return sha256.Sum256(fmt.Append(nil, g.theorem.Tier(), g.theorem.NoFault(), g.theorem.Certificate().Unasked, len(r.shared)))
}

func (g *goal) hasHazards() bool { return g.theorem != nil && !g.theorem.NoFault() }

func isTermination(c *theorem.Certificate) bool { return !c.Terminates.IsZero() }

// awaitsTermination reports whether a certificate that is yet to be replayed could
// still show that g cannot fault.
func (r *run) awaitsTermination(g *goal) bool {
	return g.hasHazards() && slices.ContainsFunc(r.Lemmas, isTermination)
}

// reexamine has the first question asked again, now that another function is known to end.
func (r *run) reexamine() {
	for _, j := range r.order {
		for _, g := range j.goals {
			if g.hasHazards() && !g.known.Skip {
				g.examined = nil
			}
		}
	}
}

// askFaults looks for an input on which g faults, or a proof that there is none.
func (r *run) askFaults(ctx context.Context, g *goal) error {
	if g.theorem.NoFault() {
		g.examined = g.theorem
		return nil
	}
	question, err := smt.NewGoal(r.env, r.ledger, r.checker, g.ref)
	if err != nil {
		return err
	}
	result, err := question.AskFaults(ctx, g.theorem, nil)
	if err != nil {
		return err
	}
	r.ledger.Add(result.Theorem)
	r.refute(ctx, g, result.Witness, theorem.Spec)
	g.examined = r.lemma(g)
	if result.Verdict() == smt.Aborted {
		g.doubt = result.Detail
	}
	return nil
}

// A guardState is what is known of the inputs that satisfy a guard.
type guardState uint8

const (
	guardUnasked guardState = iota
	guardMet                // there is one, or there is no guard
	guardUnmet              // none was found
	guardNever              // it is proven that there is none
)

// guardSearch is the number of cases to explore for an input that satisfies a guard.
const guardSearch = 2000

func (g *goal) mayBeVacuous() bool {
	return g.theorem != nil && g.witness == nil && g.guard == guardUnasked
}

// askGuard looks for an input that satisfies the guard of g, first by evaluation.
func (r *run) askGuard(ctx context.Context, g *goal) error {
	met, err := explore.ReachedByTests(ctx, r.compiler, g.ref)
	if err == nil && !met {
		met, err = explore.Satisfiable(ctx, r.env, g.ref, explore.Options{Cases: guardSearch, First: g.known.Inputs})
	}
	if unlessLimit(err) != nil {
		return err
	}
	state := guardMet
	if !met {
		state, err = r.decideGuard(ctx, g)
	}
	if ctx.Err() != nil && state != guardMet {
		return ctx.Err()
	}
	g.guard = state
	if errors.Is(err, smt.ErrNoSolver) {
		err = &theorem.AbortedError{Err: err}
	}
	return g.doubted(err)
}

// decideGuard tries to prove or refute that the guard of g is always false.
func (r *run) decideGuard(ctx context.Context, g *goal) (guardState, error) {
	env, ref, err := r.negateGuard(g)
	if err != nil {
		return guardUnmet, unlessLimit(err)
	}
	question, err := smt.NewGoal(env, r.ledger, r.checker, ref)
	if err != nil {
		return guardUnmet, err
	}
	// The effort follows the proof, and not the run, so that a replay comes to the same answer.
	opts := tactic.Options{Effort: smt.Normal, Lemmas: r.offered(g.job), Hints: r.lemmasOf(g.hints)}
	if g.theorem.Tier() == theorem.Spec {
		opts.Effort = smt.Quick
	}
	lemmas, err := question.Lemmas()
	if err != nil {
		return guardUnmet, err
	}
	tries := []func() (smt.Result, error){
		func() (smt.Result, error) { return question.Probe(ctx) },
		func() (smt.Result, error) { return question.Try(ctx, smt.Quick.Rlimit(), lemmas) },
		func() (smt.Result, error) {
			result, err := tactic.Search(ctx, env, r.checker, r.ledger, ref, opts)
			return result.Result, err
		},
	}
	var aborted error
	for _, try := range tries {
		switch result, err := try(); {
		case result.Theorem != nil:
			return guardNever, nil
		case result.Verdict() == smt.Refuted:
			return guardMet, nil
		case err != nil:
			return guardUnmet, err
		case result.Verdict() == smt.Aborted && !result.Stopped:
			aborted = &theorem.AbortedError{Err: errors.New("no answer to whether its guard can hold: " + result.Detail)}
		}
	}
	return guardUnmet, aborted
}

// negateGuard returns the function of g with one more property: that the guard of
// g is false. The others keep their claims, and so stay its lemmas.
func (r *run) negateGuard(g *goal) (o1.Env, o1.PropRef, error) {
	f := *g.job.def
	never := &o1.Prim{Op: o1.OpNot, Args: []o1.Term{explore.Guard(r.env, g.prop())}}
	f.Props = append(slices.Clone(f.Props), o1.Prop{Binders: g.prop().Binders, Body: never})
	id, err := o1.Hash(&f)
	ref := o1.PropRef{Def: id, Prop: len(f.Props) - 1}

	meta := &o1.Meta{}
	if stored, err := r.env.Meta(g.ref.Def); err == nil {
		meta = stored.Clone()
		meta.Hints = map[int][]o1.PropRef{ref.Prop: stored.Hints[g.ref.Prop]}
	}
	env := o1.NewMemory(r.env)
	env.SetDef(id, &f)
	env.SetMeta(id, meta)
	return env, ref, err
}
