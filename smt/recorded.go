package smt

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/theorem"
)

// recordedLedger proves again what env records as proven among the dependencies and
// hints of a function, and then the given properties of its own.
func recordedLedger(ctx context.Context, env o1.Env, s Solver, id o1.ID, own []int, effort Effort) (*theorem.Ledger, error) {
	roots := []o1.ID{id}
	if meta, err := env.Meta(id); err == nil {
		for _, i := range slices.Sorted(maps.Keys(meta.Hints)) {
			for _, hint := range meta.Hints[i] {
				if _, err := env.Def(hint.Def); err == nil {
					roots = append(roots, hint.Def)
				}
			}
		}
	}
	cone, err := o1.Cone(env, roots...)
	l, recorded := theorem.NewLedger(), recordedIn(env)
	for _, member := range append(without(cone, id), id) {
		f, notFunc := o1.LookupFunc(env, member)
		if err != nil || notFunc != nil {
			continue
		}
		opts := Options{Effort: effort, Ledger: l}
		for i := range f.Props {
			if member == id && !slices.Contains(own, i) || member != id && !recorded(o1.PropRef{Def: member, Prop: i}) {
				opts.Skip = append(opts.Skip, i)
			}
		}
		if len(opts.Skip) < len(f.Props) {
			_, err = Prove(ctx, env, s, member, opts)
		}
	}
	return l, err
}

// recordedGoal is NewGoal for a caller with no ledger.
func recordedGoal(ctx context.Context, env o1.Env, s Solver, ref o1.PropRef) (*Goal, error) {
	meta, err := env.Meta(ref.Def)
	if err != nil {
		return nil, err
	}
	s = solver.NewMemo(s)
	l, err := recordedLedger(ctx, env, s, ref.Def, without(meta.ProvenProps, ref.Prop), Normal)
	if err != nil {
		return nil, err
	}
	return NewGoal(env, l, s, ref)
}

// Replay is [Migrate], [theorem.Check] and [Goal.AskFaults] for a caller with no
// ledger. It searches for no proof of the goal, but must first prove again the
// lemmas that env records.
//
// The result is Proven if the obligations are all unsat, and Aborted if an attempt
// was not valid. Any other verdict means that the certificate proves nothing.
func Replay(ctx context.Context, env o1.Env, s Solver, goal o1.PropRef, c *Certificate) (Result, error) {
	g, err := recordedGoal(ctx, env, s, goal)
	if err != nil {
		return Result{}, err
	}
	migrated, err := Migrate(env, g.ledger, goal, c, nil)
	if err != nil {
		return Result{}, err
	}
	return g.Check(ctx, migrated)
}

// CheckFaults is the search of [Goal.AskFaults] for a property that need not be
// proven. The witness, if any, is an input on which the evaluator saw it fail.
// No checker has seen the answer.
func CheckFaults(ctx context.Context, env o1.Env, s Solver, goal o1.PropRef) (Safety, *Witness, error) {
	g, err := recordedGoal(ctx, env, s, goal)
	if err != nil {
		return Safety{}, nil, err
	}
	_, run, err := smtlib.New(g.ledger.Program(ctx, g.solver, g.namer(nil, nil).Names, nil), smtlib.Faults).RunOnConstants(g.prop)
	safety := Safety{NoFault: err == nil && len(run.Hazards) == 0, Hazards: run.Hazards}
	if u, ok := errors.AsType[*UnsupportedError](err); ok {
		safety.Hazards = []string{u.Construct + ", which was not examined"}
	}
	if safety.NoFault {
		return safety, nil, nil
	}
	lemmas, err := g.Lemmas()
	if err != nil {
		return Safety{Unasked: true}, nil, err
	}
	found, err := g.searchFaults(ctx, nil, g.cite(lemmas))
	safety.NoFault, safety.Unasked = found.proof != nil, err != nil || found.verdict == Aborted
	return safety, found.Witness, err
}
