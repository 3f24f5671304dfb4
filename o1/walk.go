package o1

import (
	"maps"
	"slices"
)

// Children returns the direct subterms of t in the order of SPEC §6.3, which
// is also the order of the encoding. The caller may change the slice.
func Children(t Term) []Term {
	switch t := t.(type) {
	case *Lam:
		return []Term{t.Body}
	case *App:
		return []Term{t.Fn, t.Arg}
	case *Let:
		return []Term{t.Bound, t.Body}
	case *If:
		return []Term{t.Cond, t.Then, t.Else}
	case *Prim:
		return slices.Clone(t.Args)
	case *Ctor:
		return slices.Clone(t.Args)
	case *Match:
		return append([]Term{t.Scrutinee}, t.Arms...)
	case *Record:
		kids := make([]Term, len(t.Fields))
		for i, f := range t.Fields {
			kids[i] = f.Value
		}
		return kids
	case *Field:
		return []Term{t.Record}
	}
	return nil
}

// Rebuild returns a copy of t with kids in place of its [Children], of which
// there must be as many. The copy keeps the slice. A leaf is returned as it is.
func Rebuild(t Term, kids []Term) Term {
	switch t := t.(type) {
	case *Lam:
		return &Lam{Param: t.Param, Body: kids[0]}
	case *App:
		return &App{Fn: kids[0], Arg: kids[1]}
	case *Let:
		return &Let{Type: t.Type, Bound: kids[0], Body: kids[1]}
	case *If:
		return &If{Cond: kids[0], Then: kids[1], Else: kids[2]}
	case *Prim:
		return &Prim{Op: t.Op, Args: kids}
	case *Ctor:
		return &Ctor{Data: t.Data, Index: t.Index, TypeArgs: t.TypeArgs, Args: kids}
	case *Match:
		return &Match{Data: t.Data, Scrutinee: kids[0], Arms: kids[1:]}
	case *Record:
		fields := make([]FieldValue, len(kids))
		for i, f := range t.Fields {
			fields[i] = FieldValue{Name: f.Name, Value: kids[i]}
		}
		return &Record{Fields: fields}
	case *Field:
		return &Field{Record: kids[0], Name: t.Name}
	}
	return t
}

// Inspect calls visit on t and, where that returns true, on its subterms, in
// pre-order.
func Inspect(t Term, visit func(Term) bool) {
	if !visit(t) {
		return
	}
	for _, kid := range Children(t) {
		Inspect(kid, visit)
	}
}

// Annotations returns the types written in t's own node: a binder's type or
// type arguments. The caller must not change the slice.
func Annotations(t Term) []Type {
	switch t := t.(type) {
	case *Lam:
		return []Type{t.Param}
	case *Let:
		return []Type{t.Type}
	case *Ref:
		return t.TypeArgs
	case *Self:
		return t.TypeArgs
	case *Ctor:
		return t.TypeArgs
	}
	return nil
}

// Spine takes a chain of applications apart: (f a b) gives f and a, b.
func Spine(t Term) (head Term, args []Term) {
	for {
		app, ok := t.(*App)
		if !ok {
			slices.Reverse(args)
			return t, args
		}
		t, args = app.Fn, append(args, app.Arg)
	}
}

// Apply undoes [Spine].
func Apply(head Term, args ...Term) Term {
	for _, a := range args {
		head = &App{Fn: head, Arg: a}
	}
	return head
}

// Params strips the leading lambdas of t. On a function's body these are its
// parameters (SPEC §6.1).
func Params(t Term) (params []Type, body Term) {
	for {
		lam, ok := t.(*Lam)
		if !ok {
			return params, t
		}
		params, t = append(params, lam.Param), lam.Body
	}
}

// A RefSet collects the definitions that types and terms mention directly.
type RefSet map[ID]bool

// AddTypes adds the datatypes in each of ts.
func (s RefSet) AddTypes(ts ...Type) {
	for _, t := range ts {
		if d, ok := t.(*DataType); ok {
			s[d.ID] = true
		}
		s.AddTypes(TypeChildren(t)...)
	}
}

// AddTerm adds every hash in t: calls, constructors, matches and annotations.
func (s RefSet) AddTerm(t Term) {
	Inspect(t, func(t Term) bool {
		switch t := t.(type) {
		case *Ref:
			s[t.ID] = true
		case *Ctor:
			s[t.Data] = true
		case *Match:
			s[t.Data] = true
		}
		s.AddTypes(Annotations(t)...)
		return true
	})
}

// AddProp adds what p's binders and body mention.
func (s RefSet) AddProp(p Prop) {
	s.AddTypes(p.Binders...)
	s.AddTerm(p.Body)
}

// AddBody adds what d mentions outside its properties.
func (s RefSet) AddBody(d Def) {
	switch d := d.(type) {
	case *Data:
		for _, fields := range d.Ctors {
			s.AddTypes(fields...)
		}
	case *Func:
		s.AddTypes(d.Type)
		s.AddTerm(d.Body)
	}
}

// Sorted returns the members in ascending order.
func (s RefSet) Sorted() []ID { return slices.SortedFunc(maps.Keys(s), ID.Compare) }

// Deps returns the direct dependencies of d, those of its types and
// properties included, in ascending order.
func Deps(d Def) []ID {
	s := RefSet{}
	s.AddBody(d)
	if f, ok := d.(*Func); ok {
		for _, p := range f.Props {
			s.AddProp(p)
		}
	}
	return s.Sorted()
}

// Cone returns roots and all that they depend on, each once and after its own
// [Deps].
func Cone(defs Defs, roots ...ID) ([]ID, error) {
	var order []ID
	seen := map[ID]bool{}
	var visit func(ids []ID) error
	visit = func(ids []ID) error {
		for _, id := range ids {
			if seen[id] {
				continue
			}
			seen[id] = true
			d, err := defs.Def(id)
			if err != nil {
				return err
			}
			if err := visit(Deps(d)); err != nil {
				return err
			}
			order = append(order, id)
		}
		return nil
	}
	if err := visit(roots); err != nil {
		return nil, err
	}
	return order, nil
}
