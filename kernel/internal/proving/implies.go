package proving

import (
	"context"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/law"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// A trial asks whether a named function has one property of a query.
type trial struct {
	goal      o1.PropRef
	candidate target.Target
	search    *law.PropSearch
}

// FindImplies tries to prove the properties of the functions in src for every named
// function that has their type, or is generic and can be given it.
func FindImplies(ctx context.Context, snap *store.Snapshot, config examine.Config, src examine.Source, effort smt.Effort) ([]law.Search, error) {
	env := o1.NewMemory(snap)
	queries, err := law.Queries(env, src)
	if err != nil {
		return nil, err
	}
	named, err := target.EachFunc(snap, target.Selection{All: true}, func(t target.Target, _ *o1.Func) (*syntax.Definition, error) {
		return target.Definition(snap, t)
	})
	if err != nil {
		return nil, err
	}
	var trials []trial
	originals := map[o1.PropRef]o1.PropRef{} // of the properties that grafts keep
	searches := make([]law.Search, len(queries))
	for i, q := range queries {
		spec := q.Def.(*o1.Func)
		searches[i] = law.Search{Query: q.Name, By: law.ByProof}
		for _, name := range q.Naming.Props {
			searches[i].Props = append(searches[i].Props, law.PropSearch{Name: name, Matches: []law.Match{}})
		}
		for _, v := range named {
			f := v.Def.(*o1.Func)
			props, fits := law.Restate(spec, f)
			if !fits {
				continue
			}
			id, err := graft(env, v, props)
			if err != nil {
				return nil, err
			}
			for n := range f.Props {
				originals[o1.PropRef{Def: id, Prop: n}] = o1.PropRef{Def: v.ID, Prop: n}
			}
			for n := range spec.Props {
				trials = append(trials, trial{o1.PropRef{Def: id, Prop: len(f.Props) + n}, target.Target{Name: v.Name, Hash: v.ID}, &searches[i].Props[n]})
			}
		}
	}

	a := newArchive(snap, env, theorem.NewLedger())
	req := prover.Request{Effort: effort, Library: stdproof.Library{}, Workers: config.Workers, Known: func(ref o1.PropRef, key theorem.Key) (prover.Known, error) {
		original, kept := originals[ref]
		if !kept {
			return a.known(ref, key)
		}
		known, err := a.known(original, key)
		known.Skip = true
		return known, err
	}}
	for _, t := range trials {
		req.Goals = append(req.Goals, t.goal)
	}
	results, err := prover.Prove(ctx, env, a.ledger, config.Solver, req)
	if err != nil {
		return nil, err
	}
	for _, t := range trials {
		switch result := results[t.goal]; {
		case result.Err != nil:
			return nil, result.Err
		case result.Proven():
			t.search.Matches = append(t.search.Matches, law.Match{Target: t.candidate, Level: o1.Proven, Method: result.Theorem.Method()})
		}
	}
	return searches, nil
}

// graft adds to env the function v with props after its own, which serve as lemmas.
func graft(env *o1.Memory, v *syntax.Definition, props []o1.Prop) (o1.ID, error) {
	grafted := *v.Def.(*o1.Func)
	grafted.Props = slices.Concat(grafted.Props, props)
	id, err := o1.Hash(&grafted)
	if err != nil {
		return id, err
	}
	if _, err := env.Def(id); err != nil {
		env.SetDef(id, &grafted)
		env.SetMeta(id, &o1.Meta{Name: v.Name, TypeVarNames: v.Naming.TypeVars, ParamNames: v.Naming.Params})
	}
	return id, nil
}
