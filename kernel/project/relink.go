package project

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
)

// salt returns the nominal identity of what has a name, constructors, and the
// hash id when its own references are nominal. It is the hash of no object.
func salt(id o1.ID, name string, ctors []string) o1.ID {
	return sha256.Sum256([]byte("nominal " + string(id[:]) + name + " " + strings.Join(ctors, " ")))
}

// A relinker leads from the identities of one view to those of the other. Its
// methods copy a tree with each reference replaced.
type relinker func(o1.ID) o1.ID

func (to relinker) def(d o1.Def) o1.Def {
	if data, ok := d.(*o1.Data); ok {
		return &o1.Data{TypeVars: data.TypeVars, Ctors: each(data.Ctors, to.types)}
	}
	f := d.(*o1.Func)
	return &o1.Func{TypeVars: f.TypeVars, Type: to.typ(f.Type), Body: to.term(f.Body), Props: each(f.Props, to.prop)}
}

func (to relinker) prop(p o1.Prop) o1.Prop {
	return o1.Prop{Binders: to.types(p.Binders), Body: to.term(p.Body)}
}

func (to relinker) types(ts []o1.Type) []o1.Type { return each(ts, to.typ) }

func (to relinker) typ(t o1.Type) o1.Type {
	out := o1.RebuildType(t, to.types(o1.TypeChildren(t)))
	if data, ok := out.(*o1.DataType); ok {
		data.ID = to(data.ID)
	}
	return out
}

func (to relinker) term(t o1.Term) o1.Term {
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = to.term(kid)
	}
	switch out := o1.Rebuild(t, kids).(type) {
	case *o1.Ref:
		return &o1.Ref{ID: to(out.ID), TypeArgs: to.types(out.TypeArgs)}
	case *o1.Self:
		return &o1.Self{TypeArgs: to.types(out.TypeArgs)}
	case *o1.Lam:
		out.Param = to.typ(out.Param)
		return out
	case *o1.Let:
		out.Type = to.typ(out.Type)
		return out
	case *o1.Ctor:
		out.Data, out.TypeArgs = to(out.Data), to.types(out.TypeArgs)
		return out
	case *o1.Match:
		out.Data = to(out.Data)
		return out
	default:
		return out
	}
}

func each[T any](items []T, step func(T) T) []T {
	out := slices.Clone(items)
	for i, item := range out {
		out[i] = step(item)
	}
	return out
}
