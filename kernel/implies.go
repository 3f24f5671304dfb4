package kernel

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/kernel/internal/law"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// FindImplies tries to prove the properties of the functions in a source file for
// every named function of the same type. Nothing is stored.
func (k *Kernel) FindImplies(ctx context.Context, src Source, effort smt.Effort) ([]Search, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	env := o1.NewMemory(snap)
	queries, err := law.Queries(env, src)
	if err != nil {
		return nil, err
	}
	named, err := target.EachFunc(snap, Selection{All: true}, func(t Target, _ *o1.Func) (*syntax.Definition, error) { return target.Definition(snap, t) })
	if err != nil {
		return nil, err
	}
	var trials []Target
	of := map[Target]implication{}
	searches := make([]Search, len(queries))
	for i, q := range queries {
		spec := q.Def.(*o1.Func)
		searches[i] = Search{Query: q.Name, By: ByProof}
		for _, name := range q.Naming.Props {
			searches[i].Props = append(searches[i].Props, law.PropSearch{Name: name, Matches: []law.Match{}})
		}
		for _, v := range named {
			if f := v.Def.(*o1.Func); f.TypeVars == spec.TypeVars && o1.EqualTypes(f.Type, spec.Type) {
				trial := Target{Name: fmt.Sprintf("%s as %s #%d", v.Name, q.Name, i)}
				if trial.Hash, err = graft(env, v, spec.Props); err != nil {
					return nil, err
				}
				trials, of[trial] = append(trials, trial), implication{Target{Name: v.Name, Hash: v.ID}, searches[i].Props}
			}
		}
	}
	provings, err := k.prove(ctx, snap, env, trials, ProveOptions{Effort: effort, ReadOnly: true})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(provings, func(a, b Proving) int { return cmp.Compare(of[a.Target].candidate.Name, of[b.Target].candidate.Name) })
	for _, p := range provings {
		of[p.Target].collect(p.Props)
	}
	return searches, nil
}

// An implication asks whether a candidate has the properties of one query.
type implication struct {
	candidate Target
	props     []law.PropSearch
}

// collect adds the candidate to the matches of each property that was proven.
func (im implication) collect(verdicts []PropVerdict) {
	for i := range im.props {
		if verdicts[i].Verdict == smt.Proven {
			im.props[i].Matches = append(im.props[i].Matches, law.Match{Target: im.candidate, Level: o1.Proven, Method: verdicts[i].Method})
		}
	}
}

// graft adds to env the function v with props for its first properties.
// Those of its own that are proven come after them, to serve as lemmas.
func graft(env *o1.Memory, v *syntax.Definition, props []o1.Prop) (o1.ID, error) {
	meta, err := env.Meta(v.ID)
	if err != nil {
		return o1.ID{}, err
	}
	grafted := *v.Def.(*o1.Func)
	own := grafted.Props
	grafted.Props = slices.Clone(props)
	for i, p := range own {
		if slices.Contains(meta.ProvenProps, i) {
			grafted.Props = append(grafted.Props, p)
		}
	}
	id, err := o1.Hash(&grafted)
	if err == nil {
		env.SetDef(id, &grafted)
		env.SetMeta(id, &o1.Meta{Name: v.Name, TypeVarNames: v.Naming.TypeVars, ParamNames: v.Naming.Params, Guarantee: o1.Guarantee{Level: o1.Tested}})
	}
	return id, err
}
