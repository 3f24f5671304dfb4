package tactic

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// Prove is [Search] for a caller with no ledger. It must first prove again the
// lemmas that env records for the goal.
func Prove(ctx context.Context, env o1.Env, solver smt.Solver, goal o1.PropRef, effort smt.Effort) (Result, error) {
	l, opts, err := recorded(ctx, env, solver, goal, effort)
	if err != nil {
		return Result{}, err
	}
	r, err := Search(ctx, env, solver, l, goal, opts)
	return r.withTree(env, goal), err
}

// Replay checks a tree from anywhere, for a caller with no ledger. It searches for
// no proof of the goal, but must first prove again the lemmas that env records.
//
// The result is Proven if the obligations are all unsat, and Aborted if an attempt
// was not valid. Any other verdict means that the tree proves nothing. One that
// breaks a rule gives an error that matches [smt.ErrBadCertificate].
func Replay(ctx context.Context, env o1.Env, solver smt.Solver, goal o1.PropRef, tree json.RawMessage) (Result, error) {
	l, _, err := recorded(ctx, env, solver, goal, smt.Normal)
	if err != nil {
		return Result{}, err
	}
	g, err := smt.NewGoal(env, l, solver, goal)
	if err != nil {
		return Result{}, err
	}
	c := new(theorem.Certificate)
	if json.Unmarshal(tree, c) != nil || c.Format == 0 {
		c, err = smt.Migrate(env, l, goal, nil, tree)
		if err != nil {
			return Result{}, err
		}
	}
	r, err := g.Check(ctx, c)
	return Result{Result: r}.withTree(env, goal), err
}

// recorded returns theorems for the lemmas that env records for a goal.
func recorded(ctx context.Context, env o1.Env, solver smt.Solver, goal o1.PropRef, effort smt.Effort) (*theorem.Ledger, Options, error) {
	l, opts := theorem.NewLedger(), Options{Effort: effort}
	refs, err := smt.Lemmas(env, goal)
	if err != nil {
		return nil, opts, err
	}
	for before := -1; before != len(refs); {
		before = len(refs)
		refs = slices.DeleteFunc(refs, func(ref o1.PropRef) bool {
			var found smt.Result
			if err == nil {
				found, err = again(ctx, env, solver, l, ref, opts)
			}
			l.Add(found.Theorem)
			if found.Theorem != nil {
				opts.Hints = append(opts.Hints, found.Theorem)
			}
			return found.Theorem != nil
		})
	}
	return l, opts, err
}

// again proves a property by either tier.
func again(ctx context.Context, env o1.Env, solver smt.Solver, l *theorem.Ledger, ref o1.PropRef, opts Options) (smt.Result, error) {
	g, err := smt.NewGoal(env, l, solver, ref)
	if err != nil {
		return smt.Result{}, err
	}
	if r, err := g.Try(ctx, smt.Quick.Rlimit(), opts.Hints); err != nil || r.Theorem != nil {
		return r, err
	}
	r, err := Search(ctx, env, solver, l, ref, Options{Effort: opts.Effort, Lemmas: opts.Hints})
	return r.Result, err
}

func (r Result) withTree(env o1.Env, goal o1.PropRef) Result {
	if r.Theorem == nil {
		return r
	}
	r.Tree, _ = json.Marshal(r.Theorem.Certificate()) // it holds nothing that JSON lacks
	cone, _ := o1.Cone(env, goal.Def)
	r.Total = slices.DeleteFunc(cone, func(id o1.ID) bool { return !r.Theorem.Total(env, id) })
	slices.SortFunc(r.Total, o1.ID.Compare)
	return r
}
