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
		if c, err = smt.Migrate(env, l, goal, nil, tree); err != nil {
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
	meta, _ := env.Meta(goal.Def)
	if err := l.AssumeRecorded(env, goal.Def, slices.DeleteFunc(slices.Clone(meta.ProvenProps), func(i int) bool { return i == goal.Prop })); err != nil {
		return nil, opts, err
	}
	for _, ref := range refs {
		key, _ := l.Key(env, ref)
		if t := l.Lookup(key); t != nil {
			opts.Hints = append(opts.Hints, t)
		}
	}
	return l, opts, nil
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
