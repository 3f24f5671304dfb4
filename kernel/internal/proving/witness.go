package proving

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/types"
)

// maxWitnesses is how many are taken from others for one property. Every later search
// runs them all, and one shows that the guard can be met.
const maxWitnesses = 16

// Witnesses returns those that proof files give for the properties of a function.
func Witnesses(g *guide.Guide, id o1.ID, def o1.Def) (all []bundle.Witness) {
	f, isFunc := def.(*o1.Func)
	for i := 0; isFunc && i < len(f.Props); i++ {
		for _, inputs := range g.Witnesses(o1.PropRef{Def: id, Prop: i}) {
			if objects, err := evidence.EncodeInputs(f.Props[i], inputs); err == nil { // else it is past a limit
				all = append(all, bundle.Witness{Prop: i, Inputs: objects})
			}
		}
	}
	return all
}

// StoredWitnesses returns those that a store has for the properties of a definition.
func StoredWitnesses(snap *store.Snapshot, id o1.ID) (all []bundle.Witness, _ error) {
	ev, err := evidence.Read(snap, id)
	if err != nil {
		return nil, err
	}
	for _, i := range slices.Sorted(maps.Keys(ev.Witnesses)) {
		for _, w := range ev.Witnesses[i] {
			all = append(all, bundle.Witness{Prop: i, Inputs: w.Inputs})
		}
	}
	return all, nil
}

// WitnessInputs returns those of a function's offered witnesses that are for the
// property ref, fit its binders, and are seen to get past its guards.
func WitnessInputs(ctx context.Context, defs o1.Defs, ref o1.PropRef, offered []bundle.Witness) (good [][]o1.Term) {
	f, err := o1.LookupFunc(defs, ref.Def)
	if err != nil {
		return nil
	}
	binders, tried := f.Props[ref.Prop].Binders, 0
	fits := func(input o1.Term, t o1.Type) bool { return types.Check(defs, &o1.Func{Type: t, Body: input}) == nil }
	for _, w := range offered {
		if w.Prop != ref.Prop || tried == maxWitnesses {
			continue
		}
		tried++
		inputs := evidence.DecodeInputs(w.Inputs)
		if !slices.EqualFunc(inputs, binders, fits) {
			continue
		}
		if reached, err := explore.Reaches(ctx, defs, ref, inputs); reached && err == nil {
			good = append(good, inputs)
		}
	}
	return good
}

// newWitnesses returns, by property, the good ones among offered that ev has room for and lacks.
func newWitnesses(ctx context.Context, env o1.Env, id o1.ID, f *o1.Func, ev *evidence.Evidence, offered []bundle.Witness) map[int][]evidence.Witness {
	fresh := map[int][]evidence.Witness{}
	for i := 0; offered != nil && i < len(f.Props); i++ {
		had := len(ev.Witnesses[i])
		for _, inputs := range WitnessInputs(ctx, env, o1.PropRef{Def: id, Prop: i}, offered) {
			texts := make([]string, len(inputs))
			for j, input := range inputs {
				texts[j] = syntax.Printer{Env: env}.Term(input)
			}
			if objects, err := evidence.EncodeInputs(f.Props[i], inputs); err == nil && len(ev.Witnesses[i]) < maxWitnesses {
				ev.AddWitnesses(i, []evidence.Witness{{Text: strings.Join(texts, " "), Inputs: objects}})
			}
		}
		if len(ev.Witnesses[i]) > had {
			fresh[i] = ev.Witnesses[i][had:]
		}
	}
	return fresh
}
