// Package claim names what is to be proven by what it depends on: its own text,
// and the bodies of the functions that it reaches. It is trusted.
//
// A definition's hash covers its properties, and so does the hash of everything
// that calls it. The bare form of a function has no properties and calls only
// bare forms. It computes the same, and its hash moves only when a body does.
//
// A claim is the bare function from its binders to Bool, and its key is the hash
// of that. It says that this function is true everywhere.
package claim

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// A Key identifies a claim. Adding a property, renaming and reformatting change no key.
type Key o1.ID

// String returns the 64 hex digits of k.
func (k Key) String() string { return o1.ID(k).String() }

// MarshalText returns the hex form.
func (k Key) MarshalText() ([]byte, error) { return o1.ID(k).MarshalText() }

// UnmarshalText reads the hex form.
func (k *Key) UnmarshalText(text []byte) error { return (*o1.ID)(k).UnmarshalText(text) }

// Compare orders keys as their hex forms sort.
func (k Key) Compare(other Key) int { return o1.ID(k).Compare(o1.ID(other)) }

// Terminates returns the key of the claim that a bare function ends on every input.
func Terminates(id o1.ID) Key { return sha256.Sum256(append([]byte("terminates "), id[:]...)) }

// A Claim says that its Body is true for all values of its Binders, at any
// TypeVars types that hold no function.
type Claim struct {
	TypeVars int
	o1.Prop
}

// An Index holds bare definitions by their hashes. Nothing enters it under
// another hash or without passing the gate, so whoever fills it need not be
// trusted. It is safe for concurrent use.
type Index struct {
	defs sync.Map // by bare hash
	bare sync.Map // the bare hash of each definition seen
}

// Def implements [o1.Defs].
func (x *Index) Def(id o1.ID) (o1.Def, error) {
	if d, ok := x.defs.Load(id); ok {
		return d.(o1.Def), nil
	}
	return nil, fmt.Errorf("definition #%s: %w", id.Short(), o1.ErrNotFound)
}

// Strip takes in the bare form of a definition and of all that its body reaches,
// and returns its hash. A datatype is its own bare form.
func (x *Index) Strip(defs o1.Defs, id o1.ID) (o1.ID, error) {
	if bare, ok := x.bare.Load(id); ok {
		return bare.(o1.ID), nil
	}
	d, err := defs.Def(id)
	if err != nil {
		return o1.ID{}, err
	}
	bare, err := x.add(defs, d)
	if _, isData := d.(*o1.Data); isData && err == nil {
		bare = id // which is how types mention it
		x.defs.Store(id, d)
	}
	if err == nil {
		x.bare.Store(id, bare)
	}
	return bare, err
}

func (x *Index) add(defs o1.Defs, d o1.Def) (o1.ID, error) {
	mentioned := o1.RefSet{}
	mentioned.AddBody(d)
	for _, id := range mentioned.Sorted() {
		if _, err := x.Strip(defs, id); err != nil {
			return o1.ID{}, err
		}
	}
	if f, ok := d.(*o1.Func); ok {
		d = &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: x.Bare(f.Body)}
	}
	id, err := o1.Hash(d)
	if err == nil {
		x.defs.LoadOrStore(id, d)
		x.bare.Store(id, id)
	}
	return id, err
}

// Bare returns t as it stands in a bare form. All that it calls must have been stripped.
func (x *Index) Bare(t o1.Term) o1.Term {
	return replace(t, func(t o1.Term) o1.Term {
		if ref, ok := t.(*o1.Ref); ok {
			bare, _ := x.bare.Load(ref.ID)
			return &o1.Ref{ID: bare.(o1.ID), TypeArgs: ref.TypeArgs}
		}
		return nil
	})
}

// replace rebuilds t with change(u) in place of each subterm u for which that is not nil.
func replace(t o1.Term, change func(o1.Term) o1.Term) o1.Term {
	if u := change(t); u != nil {
		return u
	}
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = replace(kid, change)
	}
	return o1.Rebuild(t, kids)
}

// Define takes in a definition from anywhere, if it passes the gate, and returns
// its bare hash. It may mention what x or defs has.
func (x *Index) Define(defs o1.Defs, d o1.Def) (o1.ID, error) {
	defs = overlay{x, defs}
	if err := types.Check(defs, d); err != nil {
		return o1.ID{}, err
	}
	return x.add(defs, d)
}

// Decode is [Index.Define] for one of the definitions that [Index.Encode] returns.
func (x *Index) Decode(defs o1.Defs, encoded []byte) error {
	d, err := o1.Decode(encoded)
	if err == nil {
		_, err = x.Define(defs, d)
	}
	return err
}

type overlay struct{ top, under o1.Defs }

func (o overlay) Def(id o1.ID) (o1.Def, error) {
	if d, err := o.top.Def(id); err == nil {
		return d, nil
	}
	return o.under.Def(id)
}

// Detach returns a stored property, with the function's hash in place of "self".
func Detach(defs o1.Defs, ref o1.PropRef) (o1.Prop, error) {
	f, err := o1.LookupFunc(defs, ref.Def)
	if err != nil {
		return o1.Prop{}, err
	}
	if ref.Prop < 0 || ref.Prop >= len(f.Props) {
		return o1.Prop{}, fmt.Errorf("property %d of #%s: %w", ref.Prop, ref.Def.Short(), o1.ErrNotFound)
	}
	prop := f.Props[ref.Prop]
	prop.Body = replace(prop.Body, func(t o1.Term) o1.Term {
		if self, ok := t.(*o1.Self); ok {
			return &o1.Ref{ID: ref.Def, TypeArgs: self.TypeArgs}
		}
		return nil
	})
	return prop, nil
}

// Property takes in the claim of a stored property.
func (x *Index) Property(defs o1.Defs, ref o1.PropRef) (Key, error) {
	prop, err := Detach(defs, ref)
	if err != nil {
		return Key{}, err
	}
	id, err := x.add(defs, Claim{Prop: prop}.Predicate())
	return Key(id), err
}

// Predicate returns c as a function of its binders.
func (c Claim) Predicate() *o1.Func {
	f := &o1.Func{TypeVars: c.TypeVars, Type: o1.Arrow(c.Binders, o1.BoolType), Body: c.Body}
	for _, t := range slices.Backward(c.Binders) {
		f.Body = &o1.Lam{Param: t, Body: f.Body}
	}
	return f
}

// Claim returns the claim that has a key.
func (x *Index) Claim(k Key) (Claim, error) {
	f, err := o1.LookupFunc(x, o1.ID(k))
	if err != nil {
		return Claim{}, err
	}
	c := Claim{TypeVars: f.TypeVars}
	c.Binders, c.Body = o1.Params(f.Body)
	recursive := false
	o1.Inspect(c.Body, func(t o1.Term) bool {
		_, self := t.(*o1.Self)
		recursive = recursive || self
		return !recursive
	})
	if recursive || !o1.EqualTypes(f.Type, o1.Arrow(c.Binders, o1.BoolType)) {
		return Claim{}, errors.New("the key is not that of a claim")
	}
	return c, nil
}

// AtInt returns c with Int for each of its type variables.
func (c Claim) AtInt() o1.Prop {
	if c.TypeVars == 0 {
		return c.Prop
	}
	ints := slices.Repeat([]o1.Type{o1.IntType}, c.TypeVars)
	at := func(ts ...o1.Type) (out []o1.Type) {
		for _, t := range ts {
			out = append(out, o1.Subst(t, ints))
		}
		return out
	}
	var visit func(o1.Term) o1.Term
	visit = func(t o1.Term) o1.Term {
		kids := o1.Children(t)
		for i, kid := range kids {
			kids[i] = visit(kid)
		}
		switch t := t.(type) {
		case *o1.Lam:
			return &o1.Lam{Param: at(t.Param)[0], Body: kids[0]}
		case *o1.Let:
			return &o1.Let{Type: at(t.Type)[0], Bound: kids[0], Body: kids[1]}
		case *o1.Ref:
			return &o1.Ref{ID: t.ID, TypeArgs: at(t.TypeArgs...)}
		case *o1.Ctor:
			return &o1.Ctor{Data: t.Data, Index: t.Index, TypeArgs: at(t.TypeArgs...), Args: kids}
		}
		return o1.Rebuild(t, kids)
	}
	return o1.Prop{Binders: at(c.Binders...), Body: visit(c.Body)}
}

// Encode returns the definitions that wanted reach and known do not, each after
// those that it mentions. Any of known that x lacks is ignored.
func (x *Index) Encode(wanted, known []o1.ID) ([][]byte, error) {
	known = slices.DeleteFunc(slices.Clone(known), func(id o1.ID) bool {
		_, err := x.Def(id)
		return err != nil
	})
	have, err := o1.Cone(x, known...)
	if err != nil {
		return nil, err
	}
	all, err := o1.Cone(x, append(known, wanted...)...)
	var encoded [][]byte
	for i := len(have); i < len(all) && err == nil; i++ {
		d, _ := x.Def(all[i])
		encoded = append(encoded, nil)
		encoded[i-len(have)], err = o1.Encode(d)
	}
	return encoded, err
}
