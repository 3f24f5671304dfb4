package smt

import (
	"cmp"
	"maps"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
)

// A lemma is a proven property that a script translates.
type lemma struct {
	o1.PropRef
	admitted bool // asserted, and not only translated for its declarations
	hinted   bool // admitted only because the author asked
}

// lemmasFor returns the candidates for a goal in canonical order, given which
// properties are proven (SPEC §7.2).
func lemmasFor(env o1.Env, goal o1.PropRef, proven func(o1.PropRef) bool) ([]lemma, error) {
	footprint, err := footprintOf(env, goal)
	if err != nil {
		return nil, err
	}
	cone, err := o1.Cone(env, goal.Def)
	if err != nil {
		return nil, err
	}
	found := map[o1.PropRef]lemma{}
	for _, id := range cone {
		f, err := o1.LookupFunc(env, id)
		for i := 0; err == nil && i < len(f.Props); i++ {
			if ref := (o1.PropRef{Def: id, Prop: i}); proven(ref) {
				relevant := id == goal.Def || footprint[id] && within(footprint, f.Props[i])
				found[ref] = lemma{PropRef: ref, admitted: relevant && ref != goal}
			}
		}
	}
	meta, err := env.Meta(goal.Def)
	if err != nil {
		return nil, err
	}
	for _, ref := range meta.Hints[goal.Prop] {
		// A hint at the function itself adds nothing but a way to assume the goal.
		if _, err := claim.Detach(env, ref); err == nil && ref.Def != goal.Def && !found[ref].admitted && proven(ref) {
			found[ref] = lemma{PropRef: ref, admitted: true, hinted: true}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b lemma) int {
		return cmp.Or(a.Def.Compare(b.Def), cmp.Compare(a.Prop, b.Prop))
	}), nil
}

// footprintOf returns the goal's function and what the goal mentions, closed under
// the references of bodies.
func footprintOf(defs o1.Defs, goal o1.PropRef) (o1.RefSet, error) {
	prop, err := claim.Detach(defs, goal)
	if err != nil {
		return nil, err
	}
	members := o1.RefSet{goal.Def: true}
	members.AddProp(prop)
	for todo := members.Sorted(); len(todo) > 0; todo = todo[1:] {
		def, err := defs.Def(todo[0])
		if err != nil {
			return nil, err
		}
		refs := o1.RefSet{}
		refs.AddBody(def)
		for id := range refs {
			if !members[id] {
				members[id] = true
				todo = append(todo, id)
			}
		}
	}
	return members, nil
}

// within reports whether a property mentions nothing outside the footprint.
func within(footprint o1.RefSet, prop o1.Prop) bool {
	refs := o1.RefSet{}
	refs.AddProp(prop)
	for id := range refs {
		if !footprint[id] {
			return false
		}
	}
	return true
}
