package syntax

import (
	"cmp"
	"slices"

	"github.com/oath/oath/o1"
)

func basicType(name string) (o1.Basic, bool) {
	for _, b := range [...]o1.Basic{o1.IntType, o1.BoolType, o1.RatType, o1.FloatType} {
		if b.String() == name {
			return b, true
		}
	}
	return 0, false
}

func (e *elaborator) types(forms []*Form) []o1.Type {
	var types []o1.Type
	for _, f := range forms {
		types = append(types, e.typ(f))
	}
	return types
}

func (e *elaborator) typ(f *Form) o1.Type {
	if e.tolerant {
		return tolerate(e, f, e.strictType, o1.Type(o1.TypeVar(hole)))
	}
	return e.strictType(f)
}

// strictType resolves a bare name as a basic type, a type variable, the datatype
// being defined or a stored one, in that order. A name in parentheses can only
// be a datatype.
func (e *elaborator) strictType(f *Form) o1.Type {
	switch {
	case f.Kind == Atom:
		if b, ok := basicType(f.Text); ok {
			return b
		}
		if v, ok := e.typeVars[f.Text]; ok {
			return v
		}
		return e.dataType(f, f, nil)
	case f.Kind == Brace:
		return e.recordType(f)
	case f.Head() == "->":
		return e.arrow(f)
	case f.Head() != "":
		return e.dataType(f, f.Items[0], f.Items[1:])
	}
	panic(e.notType(f))
}

func (e *elaborator) arrow(f *Form) o1.Type {
	if len(f.Items) < 3 {
		panic(e.errorf(f, "-> needs at least two types").hint("write (-> Param ... Result); a value that takes no argument has its result's type"))
	}
	var parts []o1.Type
	last := len(f.Items) - 2
	for i, part := range f.Items[1:] {
		depth := min(i+1, last)
		e.descend(f, depth)
		parts = append(parts, e.typ(part))
		e.descend(f, -depth)
	}
	return o1.Arrow(parts[:last], parts[last])
}

func (e *elaborator) dataType(f, head *Form, args []*Form) o1.Type {
	name := e.name(head, "a type")
	if name == e.dataName {
		t := &o1.RecType{Args: e.typeArguments(f, name, len(e.naming.TypeVars), args)}
		e.recForms[t] = f
		return t
	}
	id, def := e.findDef(head)
	data, ok := def.(*o1.Data)
	if !ok {
		panic(e.unknownType(f, head, def))
	}
	return &o1.DataType{ID: id, Args: e.typeArguments(f, name, data.TypeVars, args)}
}

func (e *elaborator) typeArguments(f *Form, name string, typeVars int, args []*Form) []o1.Type {
	if len(args) != typeVars {
		panic(e.typeArity(f, name, typeVars, len(args)))
	}
	e.descend(f, 1)
	types := e.types(args)
	e.descend(f, -1)
	return types
}

func (e *elaborator) recordType(f *Form) o1.Type {
	t := new(o1.RecordType)
	e.descend(f, 1)
	for _, field := range e.fields(f, "{field Type ...}") {
		t.Fields = append(t.Fields, o1.FieldType{Name: field.name.Text, Type: e.typ(field.value)})
	}
	e.descend(f, -1)
	return t
}

type fieldForm struct{ name, value *Form }

// fields returns the pairs between braces in their canonical order.
func (e *elaborator) fields(f *Form, shape string) []fieldForm {
	if len(f.Items)%2 != 0 {
		panic(e.errorf(f, "braces hold pairs, but this has %s", count(len(f.Items), "item")).hint("write %s, with no commas or colons", shape))
	}
	var fields []fieldForm
	for pair := range slices.Chunk(f.Items, 2) {
		e.name(pair[0], "a field")
		fields = append(fields, fieldForm{pair[0], pair[1]})
	}
	slices.SortStableFunc(fields, func(a, b fieldForm) int { return cmp.Compare(a.name.Text, b.name.Text) })
	for i := 1; i < len(fields); i++ {
		if name := fields[i].name; name.Text == fields[i-1].name.Text {
			panic(e.errorf(name, "field %s appears twice", name.Text))
		}
	}
	return fields
}
