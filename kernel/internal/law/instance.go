package law

import (
	"slices"

	"github.com/oath/oath/o1"
)

// An instance gives a type to each type variable of a generic function. Those that
// nothing has settled yet are nil.
type instance []o1.Type

// match settles variables of general so that it becomes t, whose own variables
// stand only for themselves. If it fails, in is of no more use.
func (in instance) match(general, t o1.Type) bool {
	if v, ok := general.(o1.TypeVar); ok {
		if in[v] == nil {
			in[v] = t
		}
		return o1.EqualTypes(in[v], t)
	}
	return sameHead(general, t) && slices.EqualFunc(o1.TypeChildren(general), o1.TypeChildren(t), in.match)
}

func sameHead(a, b o1.Type) bool {
	switch a := a.(type) {
	case *o1.FunType:
		_, ok := b.(*o1.FunType)
		return ok
	case *o1.DataType:
		b, ok := b.(*o1.DataType)
		return ok && a.ID == b.ID
	case *o1.RecordType:
		b, ok := b.(*o1.RecordType)
		return ok && slices.EqualFunc(a.Fields, b.Fields, func(f, g o1.FieldType) bool { return f.Name == g.Name })
	}
	return o1.EqualTypes(a, b)
}

// Restate returns the properties of a query as claims about f. ok is false unless f
// has the query's type, or is generic and can be given it.
func Restate(query, f *o1.Func) (props []o1.Prop, ok bool) {
	in := make(instance, f.TypeVars)
	if !in.match(f.Type, query.Type) {
		return nil, false
	}
	for i := range in {
		if in[i] == nil {
			in[i] = o1.IntType // any will do for one that f's type does not mention
		}
	}
	var restate func(o1.Term) o1.Term
	restate = func(t o1.Term) o1.Term {
		if self, ok := t.(*o1.Self); ok {
			args := make([]o1.Type, len(in))
			for i := range args {
				args[i] = o1.Subst(in[i], self.TypeArgs)
			}
			return &o1.Self{TypeArgs: args}
		}
		kids := slices.Clone(o1.Children(t))
		for i := range kids {
			kids[i] = restate(kids[i])
		}
		return o1.Rebuild(t, kids)
	}
	for _, p := range query.Props {
		props = append(props, o1.Prop{Binders: p.Binders, Body: restate(p.Body)})
	}
	return props, true
}
