package source

import (
	"strings"

	"github.com/oath/oath/o1"
)

// An Outline is a definition as source with no body, each part on one line. What it
// mentions goes by the names that are bound now, or by name@hash if none reaches it.
type Outline struct {
	// Head is a whole data form, or a defn as far as its result type.
	Head string
	// Props are the prop forms, in their own order.
	Props []string
}

// OutlineOf returns that of the definition id, in the vocabulary of one of its names.
// env may be a [BinderNamer].
func OutlineOf(env o1.Env, name string, id o1.ID) (Outline, error) {
	object, err := loadObject(env, id)
	if err != nil {
		return Outline{}, err
	}
	for _, dep := range o1.Deps(object.def) {
		_, err := env.Meta(dep) // or the hash would stand in, and hide the damage
		if err != nil {
			return Outline{}, err
		}
	}
	w := newExprWriter(env, object.def)
	w.name = name
	if namer, ok := env.(BinderNamer); ok {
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
	return outline, nil
}
