package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A view is an [o1.Env] in which the latest definition of a name, or of a
// constructor, hides every earlier one.
type view struct {
	defs  map[o1.ID]o1.Def
	metas map[o1.ID]*o1.Meta
	names map[string]o1.ID
	ctors map[string]string // the name of each constructor's datatype

	shared map[o1.ID]*o1.Meta // those of the view that this is a clone of

	// unlisted makes Names fail. That costs an error its "did you mean", which
	// takes time in proportion to the project.
	unlisted bool
}

func newView() *view {
	return &view{defs: map[o1.ID]o1.Def{}, metas: map[o1.ID]*o1.Meta{}, names: map[string]o1.ID{}, ctors: map[string]string{}}
}

func (v *view) clone(more int) *view {
	return &view{defs: grown(v.defs, more), metas: grown(v.metas, more), names: grown(v.names, more), ctors: maps.Clone(v.ctors), shared: v.metas}
}

// grown returns a copy of m with room for more.
func grown[K comparable, V any](m map[K]V, more int) map[K]V {
	out := make(map[K]V, len(m)+more)
	maps.Copy(out, m)
	return out
}

// store adds d, and binds no name. A hash that is there already keeps the name
// that it is printed by.
func (v *view) store(d *syntax.Definition) {
	meta := v.metas[d.ID]
	switch {
	case meta == nil:
		meta = &o1.Meta{Name: d.Name, Guarantee: o1.Guarantee{Level: o1.Asserted}}
	case v.shared[d.ID] == meta:
		meta = meta.Clone()
	}
	switch {
	case d.Name == meta.Name:
		meta.Rename(d.Name, d.Naming)
	case meta.Aliases == nil:
		meta.Aliases = map[string]o1.Naming{d.Name: d.Naming}
	default:
		meta.Aliases[d.Name] = d.Naming
	}
	v.defs[d.ID], v.metas[d.ID] = d.Def, meta
}

// define adds d under its name, with its constructors.
func (v *view) define(d *syntax.Definition) {
	v.store(d)
	v.names[d.Name] = d.ID
	if _, isFunc := d.Def.(*o1.Func); isFunc {
		delete(v.ctors, d.Name)
	}
	for _, ctor := range d.Naming.Ctors {
		v.ctors[ctor] = d.Name
	}
}

func (v *view) Def(id o1.ID) (o1.Def, error) {
	if d, ok := v.defs[id]; ok {
		return d, nil
	}
	return nil, fmt.Errorf("definition #%s: %w", id.Short(), o1.ErrNotFound)
}

func (v *view) Meta(id o1.ID) (*o1.Meta, error) {
	if meta, ok := v.metas[id]; ok {
		return meta, nil
	}
	return nil, fmt.Errorf("metadata of #%s: %w", id.Short(), o1.ErrNotFound)
}

func (v *view) Resolve(name string) (o1.ID, error) {
	if id, ok := v.names[name]; ok {
		return id, nil
	}
	return o1.ID{}, fmt.Errorf("name %s: %w", name, o1.ErrNotFound)
}

func (v *view) Names() ([]string, error) {
	if v.unlisted {
		return nil, errors.ErrUnsupported
	}
	return slices.Sorted(maps.Keys(v.names)), nil
}

func (v *view) TypesWith(ctor string) ([]string, error) {
	if name, ok := v.ctors[ctor]; ok {
		return []string{name}, nil
	}
	return nil, nil
}
