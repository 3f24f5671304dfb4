package update

import (
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// A replacement puts one version in the place of another.
type replacement struct{ old, new *syntax.Definition }

// A rebuilder copies a definition with some dependencies replaced, as if its
// source were put again. It keeps its first error.
type rebuilder struct {
	replace map[o1.ID]replacement
	err     error
}

// rebuild returns v on its new dependencies, once that has passed the gate.
func rebuild(env o1.Env, v *syntax.Definition, replace map[o1.ID]replacement) (o1.Def, error) {
	r := rebuilder{replace: replace}
	def := r.def(v.Def)
	if r.err != nil {
		return nil, r.err
	}
	def, err := types.Infer(env, def)
	if refusal, ok := err.(*types.Error); ok {
		names := types.Names{Data: func(id o1.ID) string { return o1.Label(env, id) }, Vars: v.Naming.TypeVars, Rec: v.Name}
		return nil, &syntax.Error{Name: v.Name, Message: refusal.Describe(names), Err: refusal}
	}
	return def, err
}

func (r *rebuilder) fail(format string, args ...any) {
	if r.err == nil {
		r.err = &syntax.Error{Message: fmt.Sprintf(format, args...)}
	}
}

func (r *rebuilder) def(def o1.Def) o1.Def {
	if data, ok := def.(*o1.Data); ok {
		rebuilt := &o1.Data{TypeVars: data.TypeVars}
		for _, fields := range data.Ctors {
			rebuilt.Ctors = append(rebuilt.Ctors, r.types(fields))
		}
		return rebuilt
	}
	f := def.(*o1.Func)
	rebuilt := &o1.Func{TypeVars: f.TypeVars, Type: r.typ(f.Type), Body: r.term(f.Body)}
	for _, p := range f.Props {
		rebuilt.Props = append(rebuilt.Props, o1.Prop{Binders: r.types(p.Binders), Body: r.term(p.Body)})
	}
	return rebuilt
}

// replacementOf returns the replacement of id, if it has one of the same kind.
func (r *rebuilder) replacementOf(id o1.ID) (replacement, bool) {
	with, ok := r.replace[id]
	if ok && with.old.Def.Kind() != with.new.Def.Kind() {
		r.fail("%s was a %s and is now a %s", with.new.Name, with.old.Def.Kind(), with.new.Def.Kind())
		return with, false
	}
	return with, ok
}

func (r *rebuilder) types(ts []o1.Type) []o1.Type {
	rebuilt := make([]o1.Type, len(ts))
	for i, t := range ts {
		rebuilt[i] = r.typ(t)
	}
	return rebuilt
}

func (r *rebuilder) typ(t o1.Type) o1.Type {
	t = o1.RebuildType(t, r.types(o1.TypeChildren(t)))
	if data, ok := t.(*o1.DataType); ok {
		if with, ok := r.replacementOf(data.ID); ok {
			return &o1.DataType{ID: with.new.ID, Args: data.Args}
		}
	}
	return t
}

func (r *rebuilder) term(t o1.Term) o1.Term {
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = r.term(kid)
	}
	switch t := t.(type) {
	case *o1.Lam:
		return &o1.Lam{Param: r.typ(t.Param), Body: kids[0]}
	case *o1.Let:
		return &o1.Let{Type: r.typ(t.Type), Bound: kids[0], Body: kids[1]}
	case *o1.Self:
		return &o1.Self{TypeArgs: r.types(t.TypeArgs)}
	case *o1.Ref:
		ref := &o1.Ref{ID: t.ID, TypeArgs: r.types(t.TypeArgs)}
		if with, ok := r.replacementOf(t.ID); ok {
			ref.ID, ref.TypeArgs = with.new.ID, with.typeArgs(ref.TypeArgs)
		}
		return ref
	case *o1.Ctor:
		ctor := &o1.Ctor{Data: t.Data, Index: t.Index, TypeArgs: r.types(t.TypeArgs), Args: kids}
		if with, ok := r.replacementOf(t.Data); ok {
			ctor.Data, ctor.Index, ctor.TypeArgs = with.new.ID, r.ctor(with, t.Index), with.typeArgs(ctor.TypeArgs)
		}
		return ctor
	case *o1.Match:
		if with, ok := r.replacementOf(t.Data); ok {
			return &o1.Match{Data: with.new.ID, Scrutinee: kids[0], Arms: r.arms(with, kids[1:])}
		}
	}
	return o1.Rebuild(t, kids)
}

// typeArgs returns args if they still fit, and otherwise none, for inference to
// fill in.
func (with replacement) typeArgs(args []o1.Type) []o1.Type {
	if len(args) != len(with.new.Naming.TypeVars) {
		return nil
	}
	return args
}

// ctor returns the new index of the old constructor i, which goes by its name.
func (r *rebuilder) ctor(with replacement, i int) int {
	before, after := with.old.Def.(*o1.Data), with.new.Def.(*o1.Data)
	if len(with.old.Naming.Ctors) != len(before.Ctors) || len(with.new.Naming.Ctors) != len(after.Ctors) {
		r.fail("the store lacks the constructor names of %s", with.new.Name)
		return 0
	}
	if slices.Equal(with.old.Naming.Ctors, with.new.Naming.Ctors) && len(before.Ctors[i]) == len(after.Ctors[i]) {
		return i // also where a name stands twice
	}
	name := with.old.Naming.Ctors[i]
	j := slices.Index(with.new.Naming.Ctors, name)
	if j < 0 {
		r.fail("%s no longer has the constructor %s", with.new.Name, name)
		return 0
	}
	// The gate would not always notice: in an arm, a variable would just come
	// to mean its neighbour.
	if was, now := len(before.Ctors[i]), len(after.Ctors[j]); was != now {
		r.fail("the constructor %s of %s had %d fields and now has %d", name, with.new.Name, was, now)
	}
	return j
}

// arms puts the arms of a match in the new order of constructors.
func (r *rebuilder) arms(with replacement, old []o1.Term) []o1.Term {
	arms := make([]o1.Term, len(with.new.Def.(*o1.Data).Ctors))
	for i, arm := range old {
		arms[r.ctor(with, i)] = arm
	}
	if missing := slices.Index(arms, nil); missing >= 0 && r.err == nil {
		r.fail("a match on %s has no arm for %s", with.new.Name, with.new.Naming.Ctors[missing])
	}
	return arms
}
