package replay

import (
	"context"
	"slices"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// proveAroundTrusted tries again the goals that are unsupported, on a copy of the
// cone in which each allowed primitive is replaced by what may be assumed of it.
// No prover sees into those, so nothing that calls one could pass otherwise.
//
// Only a proof is taken from the copy, and it is no lemma. The copy does not run
// as the program does, so its counterexamples mean nothing; [Strict] finds the
// faults that they would have shown by other means.
func (r *run) proveAroundTrusted(ctx context.Context, goals []*Prop) {
	goals = where(goals, func(p *Prop) bool { return p.Verdict == smt.Unsupported })
	if r.Profile < Strict || len(r.Allow) == 0 || len(goals) == 0 {
		return
	}
	results := r.ask(ctx, r.withoutTrusted(), theorem.NewLedger(), prover.Request{Goals: refs(goals), SpecOnly: true})
	for _, p := range goals {
		result := results[p.ref()]
		doubt := r.doubtOf(ctx, result)
		switch {
		case result.Theorem != nil:
			met, _ := explore.Satisfiable(ctx, r.spec, p.ref(), explore.Options{Cases: guardCases, First: p.Owner.Evidence.WitnessInputs(p.Index)})
			p.Verdict, p.Detail, p.Unwitnessed = smt.Proven, "", !met
		case doubt != nil && doubt.Reason != Open:
			p.Verdict, p.Doubt = smt.Aborted, doubt
		}
	}
}

// guardCases is the length of the search for an input that satisfies a guard.
const guardCases = 5000

// withoutTrusted returns the copy. Wherever it returns, bytes-eq-ct is ==. Of
// hmac-sha256 all that is assumed is that it is a function.
func (r *run) withoutTrusted() o1.Env {
	element := o1.TypeVar(0)
	list, _ := o1.Hash(&o1.Data{TypeVars: 1, Ctors: [][]o1.Type{{}, {element, &o1.RecType{Args: []o1.Type{element}}}}})
	bytes := &o1.DataType{ID: list, Args: []o1.Type{o1.IntType}}
	env := o1.NewMemory(r.spec)
	unknown, _ := env.Define("some function of bytes", opaque(o1.ID{}, &o1.Func{ // both hashes are of well-formed constants
		Type: o1.Arrow([]o1.Type{bytes, bytes}, bytes),
		Body: &o1.Lam{Param: bytes, Body: &o1.Lam{Param: bytes, Body: &o1.Var{}}},
	}), o1.Naming{})

	var replace func(o1.Term) o1.Term
	replace = func(t o1.Term) o1.Term {
		kids := o1.Children(t)
		for i, kid := range kids {
			kids[i] = replace(kid)
		}
		switch prim, ok := t.(*o1.Prim); {
		case !ok || !slices.Contains(r.Allow, prim.Op):
			return o1.Rebuild(t, kids)
		case prim.Op == o1.OpBytesEqCT:
			return &o1.Prim{Op: o1.OpEq, Args: kids}
		}
		return o1.Apply(&o1.Ref{ID: unknown}, kids...)
	}
	for _, m := range slices.Concat(r.layers...) {
		f := &o1.Func{TypeVars: m.Func.TypeVars, Type: m.Func.Type, Body: replace(m.Func.Body)}
		for _, p := range m.Func.Props {
			f.Props = append(f.Props, o1.Prop{Binders: p.Binders, Body: replace(p.Body)})
		}
		env.SetDef(m.Hash, f)
	}
	return env
}
