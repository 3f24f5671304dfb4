package source

import (
	"strings"

	"github.com/oath/oath/o1"
)

// An Outline is a definition as source with no body, each part on one line. What it
// mentions goes by the names that are bound now, or by name@hash if it has none.
type Outline struct {
	// Head is a whole data form, or a defn as far as its result type.
	Head string
	// Props are the prop forms, in their own order.
	Props []string
}

// An Outliner outlines the definitions of one environment, which may be a [BinderNamer].
type Outliner struct {
	Env o1.Env

	sugar map[string]ctorID // found once, since that may take a look at every name
}

// Outline returns that of the definition id, in the vocabulary of one of its names.
func (o *Outliner) Outline(name string, id o1.ID) (Outline, error) {
	object, err := loadObject(o.Env, id)
	if err != nil {
		return Outline{}, err
	}
	labels, err := labelled(o.Env, o1.Deps(object.def))
	if err != nil {
		return Outline{}, err
	}
	w := &writer{vocabulary: labels, store: o.Env, name: name, sugar: o.sugar}
	if namer, ok := o.Env.(BinderNamer); ok {
		w.binderNames = func(prop int) []string { return namer.BinderNames(o1.PropRef{Def: id, Prop: prop}) }
	}
	written := func() string {
		text := strings.TrimSpace(strings.Join(w.words, ""))
		w.words = nil
		return text
	}
	naming := object.meta.Naming(name)
	f, isFunc := object.def.(*o1.Func)
	if !isFunc {
		w.def(object.def, naming)
		return Outline{Head: written()}, nil
	}
	w.heading("defn", f.TypeVars, naming)
	w.signature(f, naming)
	outline := Outline{Head: written()}
	for i := range f.Props {
		w.prop(i, naming)
		outline.Props = append(outline.Props, written())
	}
	o.sugar = w.sugar
	return outline, nil
}

// labelled returns the vocabulary in which reports speak of some definitions.
func labelled(env o1.Env, ids []o1.ID) (vocabulary, error) {
	v := vocabulary{defs: map[o1.ID]string{}, ctors: map[ctorID]string{}, used: map[string]bool{}}
	for _, id := range ids {
		meta, err := env.Meta(id)
		if err != nil {
			return v, err
		}
		label := o1.Label(env, id)
		v.defs[id], v.used[label] = label, true
		for i, ctor := range meta.Naming(label).Ctors {
			v.ctors[ctorID{id, i}], v.used[ctor] = ctor, true
		}
	}
	return v, nil
}
