package shorthand

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// alias returns the type that (type Name Type) names. It is resolved at once,
// so what is defined later does not change it.
func (e *Env) alias(file *syntax.File, f *syntax.Form) (o1.Type, error) {
	x := e.expander(file, f)
	switch {
	case len(f.Items) == 4 && f.Items[2].Kind == syntax.Brack:
		x.fail(f.Items[2], "write (type Name Type), or a generic datatype with one constructor", "an alias takes no type variables")
	case len(f.Items) != 3 || !isName(f.Items[1]):
		x.fail(f, "write (type Name Type); a type with cases is (data Name [] (Ctor fieldType ...) ...)", "type needs a name and one type")
	case syntax.IsTypeKeyword(f.Name()):
		x.fail(f.Items[1], "choose another name", "%s is built in", f.Name())
	default:
		return e.Type(file, f.Items[2], nil)
	}
	return nil, x.mistakes[0]
}

func (x *expander) setTypeVars(names []string) {
	x.typeVars, x.isTypeVar = names, nil
	if len(names) > 0 {
		x.isTypeVar = map[string]bool{}
	}
	for _, name := range names {
		x.isTypeVar[name] = true
	}
}

// typ writes out the aliases in a type.
func (x *expander) typ(f *syntax.Form) *syntax.Form {
	x.spend(f, 1)
	switch {
	case f.Kind == syntax.Atom && !x.isTypeVar[f.Text] && f.Text != x.dataName && x.aliases[f.Text] != nil:
		return x.write(f, x.aliases[f.Text])
	case f.Kind == syntax.Brace:
		return rewrite(f, func(i int, item *syntax.Form) *syntax.Form {
			if i%2 == 0 {
				return item
			}
			return x.typ(item)
		})
	case f.Head() != x.dataName && x.aliases[f.Head()] != nil:
		return x.fail(f, "write "+f.Head()+" alone", "%s is an alias, which takes no type arguments", f.Head())
	case f.Kind == syntax.List:
		return x.typesFrom(1, f)
	}
	return f
}

// typesFrom expands the items of f from first on as types.
func (x *expander) typesFrom(first int, f *syntax.Form) *syntax.Form {
	return rewrite(f, func(i int, item *syntax.Form) *syntax.Form {
		if i < first {
			return item
		}
		return x.typ(item)
	})
}

// resolve returns a function that gives the type that an expansion writes, or
// nil if that has a mistake.
func (x *expander) resolve(f *syntax.Form) func() o1.Type {
	typeVars := x.typeVars
	return lazy(func() o1.Type {
		t, err := syntax.ElaborateType(x.env, x.file, f, typeVars)
		if err != nil {
			x.note(err)
		}
		return t
	})
}

// write returns t as source that stands at a form.
func (x *expander) write(at *syntax.Form, t o1.Type) *syntax.Form {
	x.spend(at, 4)
	switch t := t.(type) {
	case o1.Basic:
		return atom(at, t.String())
	case o1.TypeVar:
		return atom(at, x.typeVars[t])
	case *o1.FunType:
		params, result := o1.SplitArrow(t)
		return call(at, "->", x.writeAll(at, append(params, result))...)
	case *o1.DataType:
		if len(t.Args) == 0 {
			return atom(at, x.typeName(at, t.ID))
		}
		return call(at, x.typeName(at, t.ID), x.writeAll(at, t.Args)...)
	case *o1.RecordType:
		record := group(at, syntax.Brace)
		for _, field := range t.Fields {
			record.Items = append(record.Items, atom(at, field.Name), x.write(at, field.Type))
		}
		return record
	}
	return hole(at) // its mistake has been noted
}

func (x *expander) writeAll(at *syntax.Form, types []o1.Type) (forms []*syntax.Form) {
	for _, t := range types {
		forms = append(forms, x.write(at, t))
	}
	return forms
}

// typeName returns a name that means the datatype id here.
func (x *expander) typeName(at *syntax.Form, id o1.ID) string {
	for _, name := range x.meta(at, id).AllNames() {
		bound, err := x.env.Resolve(name)
		if x.found(at, err) && bound == id && !x.isTypeVar[name] && name != x.dataName && !syntax.IsTypeKeyword(name) {
			return name
		}
	}
	name, _ := x.hiddenNames(at, id)
	return name
}

func (x *expander) meta(at *syntax.Form, id o1.ID) *o1.Meta {
	meta, err := x.env.Meta(id)
	if err != nil {
		x.abort(at, err, "")
	}
	return meta
}
