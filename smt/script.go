package smt

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/strategy"
)

// An UnsupportedError reports a construct outside the provable fragment of
// SPEC §7. Its field Construct names it.
type UnsupportedError = smtlib.UnsupportedError

// Script returns the direct-attempt script of a property under the proofs, hints
// and termination verdicts that env records: the bytes that prove/scripts.txt
// hashes (SPEC §7.2). A property that has none gives an [*UnsupportedError].
//
// These bytes are for comparing kernels. Names may clash in them, so [Prove]
// sends the solver its own rendering, which differs only where it must.
func Script(env o1.Env, ref o1.PropRef) (string, error) {
	library, err := lemmasFor(env, ref, recordedIn(env))
	if err != nil {
		return "", err
	}
	goal := strategy.Goal{Mode: smtlib.Canonical, Program: smtlib.Program{
		Defs: env, Stop: context.Background().Err,
		Names: func(id o1.ID) []string { return propose.Names(env, id) },
		Termination: func(id o1.ID) (o1.Termination, error) {
			if meta, err := env.Meta(id); err == nil {
				return meta.Termination, nil
			}
			return o1.Unknown, nil
		},
	}}
	goal.Prop, _ = claim.Detach(env, ref) // lemmasFor has found all of these
	for _, l := range library {
		prop, _ := claim.Detach(env, l.PropRef)
		goal.Library = append(goal.Library, strategy.Lemma{Prop: prop, Admitted: l.admitted})
	}
	p, err := strategy.New(goal)
	if err != nil {
		return "", err
	}
	_, direct, err := p.Obligations(Strategy{Kind: Direct})
	if err != nil {
		return "", err
	}
	return p.Script(direct[0])
}

// Lemmas returns the properties that env records as proven and SPEC §7.2 admits as
// lemmas for goal: its siblings, the relevant ones of its dependencies, and its hints.
func Lemmas(env o1.Env, goal o1.PropRef) ([]o1.PropRef, error) {
	candidates, err := lemmasFor(env, goal, recordedIn(env))
	var admitted []o1.PropRef
	for _, l := range candidates {
		if l.admitted {
			admitted = append(admitted, l.PropRef)
		}
	}
	return admitted, err
}

// recordedIn returns the test for whether metadata has a property as proven.
func recordedIn(metas o1.Metas) func(o1.PropRef) bool {
	return func(ref o1.PropRef) bool {
		meta, err := metas.Meta(ref.Def)
		return err == nil && slices.Contains(meta.ProvenProps, ref.Prop)
	}
}

// Ranks reports whether an integer measure of f's parameters falls at every
// self-call and stays non-negative (SPEC §6.1.1). f need not be stored, and its
// callees' termination is not looked at.
//
// The solver is asked only if f has a self-call and a candidate measure. An
// error means that there is no verdict: a lookup or an attempt failed.
func Ranks(ctx context.Context, defs o1.Defs, s Solver, f *o1.Func) (bool, error) {
	ranked, err := strategy.Ranks(ctx, defs, s, f)
	if errors.Is(err, ErrOverran) {
		return false, nil
	}
	return ranked, err
}
