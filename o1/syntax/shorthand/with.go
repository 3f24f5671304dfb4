package shorthand

import (
	"slices"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// with expands (with r qty 2) to {price (. r price) qty 2}. Unless r is a
// variable, a let gives it a name first.
func (x *expander) with(f *syntax.Form) *syntax.Form {
	if len(f.Items) < 4 || len(f.Items)%2 != 0 {
		return x.fail(f, "write (with record field value ...)", "with needs a record, and then a value for each field that changes")
	}
	subject := x.term(f.Items[1])
	t := x.typeOf(subject)()
	record, ok := t.(*o1.RecordType)
	if t == nil {
		return hole(f)
	} else if !ok {
		return x.fail(f.Items[1], "take a datatype apart with match, and build it again", "with needs a record, got %s", x.show(t))
	}
	values, ok := x.newValues(record, f.Items[2:])
	if !ok {
		return hole(f)
	}
	v := x.asVariable(f.Items[1])
	name := subject.Text
	if v == nil {
		name = x.fresh("record")
	}
	out := group(f, syntax.Brace)
	for i, field := range record.Fields {
		x.spend(f, 8)
		if values[i] == nil {
			values[i] = call(f, ".", atom(subject, name), atom(f, field.Name))
		}
		out.Items = append(out.Items, atom(f, field.Name), values[i])
	}
	if v == nil {
		out = x.letOf(f, name, t, subject, out)
	}
	if x.types == nil {
		x.types = map[*syntax.Form]o1.Type{}
	}
	x.types[out] = t
	return out
}

// newValues expands pairs of a field and its value, into the order of record.
func (x *expander) newValues(record *o1.RecordType, pairs []*syntax.Form) (values []*syntax.Form, ok bool) {
	values, ok = make([]*syntax.Form, len(record.Fields)), true
	for pair := range slices.Chunk(pairs, 2) {
		field := pair[0]
		switch i := record.Index(field.Text); {
		case field.Kind != syntax.Atom || i < 0:
			x.fail(field, nearestField(record, field.Text), "%s has no field %s", x.show(record), x.quote(field))
			ok = false
		case values[i] != nil:
			x.fail(field, "", "field %s appears twice", field.Text)
			ok = false
		default:
			values[i] = x.fit(x.term(pair[1]), record.Fields[i].Type)
		}
	}
	return values, ok
}

func nearestField(record *o1.RecordType, name string) string {
	var names []string
	for _, field := range record.Fields {
		names = append(names, field.Name)
	}
	if guess := text.Nearest(name, names); guess != "" {
		return "did you mean " + guess + "?"
	}
	return ""
}

// fit requires a new value to have its field's type. The gate passes no type
// down to a field, so a constructor such as (None) is given its type arguments.
func (x *expander) fit(value *syntax.Form, want o1.Type) *syntax.Form {
	if t, ok := x.types[value]; ok && o1.EqualTypes(t, want) {
		return value
	}
	expr, err := x.elaborate(value, x.innermost, want)
	if err != nil {
		x.note(err)
	}
	if expr == nil {
		return hole(value)
	}
	ctor, ok := expr.Term.(*o1.Ctor)
	if !ok || len(ctor.TypeArgs) == 0 {
		return value
	}
	if _, err := x.elaborate(value, x.innermost, nil); err == nil {
		return value
	}
	head, args := value, value.Items
	if value.Kind == syntax.List {
		head, args = args[0], args[1:]
	}
	switch {
	case value.Head() == "list" && len(args) == 0:
		head = atom(head, "Nil")
	case value.Head() == "list":
		head, args = atom(head, "Cons"), []*syntax.Form{args[0], call(value, "list", args[1:]...)}
	}
	typeArgs := group(value, syntax.Brack, x.writeAll(value, ctor.TypeArgs)...)
	return group(value, syntax.List, append([]*syntax.Form{head, typeArgs}, args...)...)
}

// show returns t as a message has it.
func (x *expander) show(t o1.Type) string {
	const long = 200
	return types.Names{Data: func(id o1.ID) string { return o1.Label(x.env, id) }, Vars: x.typeVars}.Format(t, long)
}
