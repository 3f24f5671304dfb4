package shorthand

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// hiddenNames makes up names for a datatype and its constructors, for when an
// expansion needs them and their own mean something else here.
func (x *expander) hiddenNames(at *syntax.Form, id o1.ID) (name string, ctors []string) {
	env, ok := x.env.(*revealing)
	if !ok {
		env = &revealing{Env: x.env, names: map[string]o1.ID{}, metas: map[o1.ID]*o1.Meta{}, types: map[string]string{}}
		x.env = env
	}
	meta := x.meta(at, id)
	suffix := "@" + id.Short()
	name = meta.Name + suffix
	if env.metas[id] != nil {
		return name, meta.Aliases[name].Ctors
	}
	for _, ctor := range meta.CtorNames {
		ctors, env.types[ctor+suffix] = append(ctors, ctor+suffix), name
	}
	meta = meta.Clone()
	if meta.Aliases == nil {
		meta.Aliases = map[string]o1.Naming{}
	}
	meta.Aliases[name] = o1.Naming{Ctors: ctors}
	env.names[name], env.metas[id] = id, meta
	if x.hidden == nil {
		x.hidden = x.errorf(at, "this expands to %s or a constructor of it, whose name means something else here", meta.Name)
		x.hidden.Hint = "rename what hides it"
	}
	return name, ctors
}

// A revealing is an Env with made-up names added. Every other name means what it did.
type revealing struct {
	o1.Env
	names map[string]o1.ID
	metas map[o1.ID]*o1.Meta
	types map[string]string // by constructor
}

func (r *revealing) Resolve(name string) (o1.ID, error) {
	if id, ok := r.names[name]; ok {
		return id, nil
	}
	return r.Env.Resolve(name)
}

func (r *revealing) Meta(id o1.ID) (*o1.Meta, error) {
	if meta, ok := r.metas[id]; ok {
		return meta, nil
	}
	return r.Env.Meta(id)
}

func (r *revealing) TypesWith(ctor string) ([]string, error) {
	if name, ok := r.types[ctor]; ok {
		return []string{name}, nil
	}
	return r.Env.TypesWith(ctor)
}
