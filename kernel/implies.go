package kernel

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// FindImplies tries to prove the properties of the functions in a source file for
// every named function of the same type. Nothing is stored.
func (k *Kernel) FindImplies(ctx context.Context, src Source, effort smt.Effort) ([]Search, error) {
	d, queries, err := k.readQueries(src)
	if err != nil {
		return nil, err
	}
	named, err := eachFunc(d.snap, Selection{All: true}, func(t Target, _ *o1.Func) (version, error) { return lookupVersion(d.snap, t) })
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
			searches[i].Props = append(searches[i].Props, PropSearch{Name: name, Matches: []Match{}})
		}
		for _, v := range named {
			if f := v.def.(*o1.Func); f.TypeVars == spec.TypeVars && o1.EqualTypes(f.Type, spec.Type) {
				trial := Target{Name: fmt.Sprintf("%s as %s #%d", v.Name, q.Name, i)}
				if trial.Hash, err = d.graft(v, spec.Props); err != nil {
					return nil, err
				}
				trials, of[trial] = append(trials, trial), implication{v.Target, searches[i].Props}
			}
		}
	}
	provings, err := d.prove(ctx, trials, ProveOptions{Effort: effort, ReadOnly: true})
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
	props     []PropSearch
}

// collect adds the candidate to the matches of each property that was proven.
func (im implication) collect(verdicts []PropVerdict) {
	for i := range im.props {
		if verdicts[i].Verdict == smt.Proven {
			im.props[i].Matches = append(im.props[i].Matches, Match{Target: im.candidate, Level: o1.Proven, Method: verdicts[i].Method})
		}
	}
}

// graft adds to the draft the function v with props for its first properties.
// Those of its own that are proven come after them, to serve as lemmas.
func (d *draft) graft(v version, props []o1.Prop) (o1.ID, error) {
	meta, err := d.snap.Meta(v.Hash)
	if err != nil {
		return o1.ID{}, err
	}
	grafted := *v.def.(*o1.Func)
	own := grafted.Props
	grafted.Props = slices.Clone(props)
	for i, p := range own {
		if slices.Contains(meta.ProvenProps, i) {
			grafted.Props = append(grafted.Props, p)
		}
	}
	id, err := o1.Hash(&grafted)
	if err == nil {
		d.env.SetDef(id, &grafted)
		d.env.SetMeta(id, &o1.Meta{Name: v.Name, TypeVarNames: v.naming.TypeVars, ParamNames: v.naming.Params, Guarantee: o1.Guarantee{Level: o1.Tested}})
	}
	return id, err
}
