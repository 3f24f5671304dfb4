package smt

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
)

// A lemma is a proven property that a build translates.
type lemma struct {
	o1.PropRef
	admitted bool // asserted, and not only translated for its declarations
	hinted   bool // admitted only because the author asked
}

func compareRefs(a, b o1.PropRef) int {
	return cmp.Or(a.Def.Compare(b.Def), cmp.Compare(a.Prop, b.Prop))
}

// A library picks the lemmas for the properties of one function (SPEC §7.2).
type library struct {
	env  o1.Env
	id   o1.ID
	def  *o1.Func
	meta *o1.Meta
	// inherited holds the proven properties of all that the function depends on.
	inherited []o1.PropRef
}

func newLibrary(env o1.Env, id o1.ID) (*library, error) {
	def, err := o1.LookupFunc(env, id)
	if err != nil {
		return nil, err
	}
	meta, err := env.Meta(id)
	if err != nil {
		return nil, err
	}
	cone, err := o1.Cone(env, id)
	if err != nil {
		return nil, err
	}
	lib := &library{env: env, id: id, def: def, meta: meta}
	for _, dep := range cone {
		if dep == id {
			continue
		}
		proven, err := recorded(env, dep)
		if err != nil {
			return nil, err
		}
		for _, i := range proven {
			lib.inherited = append(lib.inherited, o1.PropRef{Def: dep, Prop: i})
		}
	}
	return lib, nil
}

// recorded returns the properties of id that its metadata has as proven, less
// any index that names no property.
func recorded(env o1.Env, id o1.ID) ([]int, error) {
	meta, err := env.Meta(id)
	if err != nil || len(meta.ProvenProps) == 0 {
		return nil, ignoreNotFound(err)
	}
	def, err := env.Def(id)
	f, ok := def.(*o1.Func)
	if !ok {
		return nil, ignoreNotFound(err)
	}
	return slices.DeleteFunc(slices.Clone(meta.ProvenProps), func(i int) bool {
		return i < 0 || i >= len(f.Props)
	}), nil
}

func ignoreNotFound(err error) error {
	if errors.Is(err, o1.ErrNotFound) {
		return nil
	}
	return err
}

// lemmas returns the candidates for property goal, in canonical order, when
// the function's own proven properties are siblings.
func (lib *library) lemmas(goal int, siblings []int) ([]lemma, error) {
	footprint, err := lib.footprint(goal)
	if err != nil {
		return nil, err
	}
	found := map[o1.PropRef]lemma{}
	for _, i := range siblings {
		ref := o1.PropRef{Def: lib.id, Prop: i}
		found[ref] = lemma{PropRef: ref, admitted: i != goal}
	}
	for _, ref := range lib.inherited {
		relevant, err := lib.within(footprint, ref)
		if err != nil {
			return nil, err
		}
		found[ref] = lemma{PropRef: ref, admitted: relevant}
	}
	for _, ref := range lib.meta.Hints[goal] {
		// A hint at the function itself adds nothing but a way to assume the goal.
		if ref.Def == lib.id || found[ref].admitted {
			continue
		}
		proven, err := recorded(lib.env, ref.Def)
		if err != nil {
			return nil, err
		}
		if slices.Contains(proven, ref.Prop) {
			found[ref] = lemma{PropRef: ref, admitted: true, hinted: true}
		}
	}
	all := make([]lemma, 0, len(found))
	for _, l := range found {
		all = append(all, l)
	}
	slices.SortFunc(all, func(a, b lemma) int { return compareRefs(a.PropRef, b.PropRef) })
	return all, nil
}

// footprint returns the function and what the property mentions, closed under
// the references of bodies.
func (lib *library) footprint(goal int) (o1.RefSet, error) {
	members := o1.RefSet{lib.id: true}
	members.AddProp(lib.def.Props[goal])
	for todo := members.Sorted(); len(todo) > 0; todo = todo[1:] {
		def, err := lib.env.Def(todo[0])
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

// within reports whether a lemma mentions nothing outside the footprint.
func (lib *library) within(footprint o1.RefSet, ref o1.PropRef) (bool, error) {
	if !footprint[ref.Def] {
		return false, nil
	}
	f, err := o1.LookupFunc(lib.env, ref.Def)
	if err != nil {
		return false, err
	}
	refs := o1.RefSet{}
	refs.AddProp(f.Props[ref.Prop])
	for id := range refs {
		if !footprint[id] {
			return false, nil
		}
	}
	return true, nil
}
