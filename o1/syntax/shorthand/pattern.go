package shorthand

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A pattern is a constructor with its fields, a literal, a variable or, with
// none of those, the wildcard.
type pattern struct {
	form     *syntax.Form
	ctor     *ctor
	fields   []*pattern
	literal  *literal
	variable string
}

// A ctor is a constructor, under the name that a pattern gave it.
type ctor struct {
	name  string
	id    o1.ID
	data  *o1.Data
	index int
}

func (c *ctor) arity() int { return len(c.data.Ctors[c.index]) }

// A literal is a number, a Bool or a string.
type literal struct {
	form     *syntax.Form
	typeName string
	value    string // the same for literals of one type that are equal
}

const (
	boolLiteral   = "Bool"
	stringLiteral = "Str"
)

// findCtor returns the constructor with the given name, or nil.
func (x *expander) findCtor(at *syntax.Form, name string) *ctor {
	id, index, err := x.ctors.Find(name)
	if !x.found(at, err) {
		return nil
	}
	data, err := o1.LookupData(x.env, id)
	if !x.found(at, err) || index >= len(data.Ctors) {
		return nil
	}
	return &ctor{name, id, data, index}
}

// siblings returns all the constructors of c's datatype, under names that mean
// them here. It prefers the vocabulary that c is from.
func (x *expander) siblings(at *syntax.Form, c *ctor) []*ctor {
	meta := x.meta(at, c.id)
	names := meta.CtorNames
	for _, typeName := range meta.AllNames() {
		if ctors := meta.Naming(typeName).Ctors; c.index < len(ctors) && ctors[c.index] == c.name {
			names = ctors
			break
		}
	}
	all := make([]*ctor, len(c.data.Ctors))
	for i := range all {
		x.spend(at, 8)
		if i < len(names) {
			all[i] = x.findCtor(at, names[i])
		}
		if all[i] == nil || all[i].id != c.id || all[i].index != i {
			_, hidden := x.hiddenNames(at, c.id)
			all[i] = &ctor{hidden[i], c.id, c.data, i}
		}
	}
	return all
}

// A patternReader reads the pattern of one arm.
type patternReader struct {
	*expander
	bound  map[string]bool
	failed bool
}

// readPattern returns nil after noting a mistake.
func (x *expander) readPattern(f *syntax.Form) *pattern {
	r := patternReader{expander: x, bound: map[string]bool{}}
	p := r.read(f)
	if r.failed {
		return nil
	}
	return p
}

func (r *patternReader) refuse(f *syntax.Form, hint, format string, args ...any) *pattern {
	r.fail(f, hint, format, args...)
	r.failed = true
	return nil
}

func (r *patternReader) read(f *syntax.Form) *pattern {
	r.spend(f, 2+len(f.Text))
	switch {
	case f.Kind == syntax.String:
		return &pattern{form: f, literal: &literal{f, stringLiteral, f.Text}}
	case isBool(f):
		return &pattern{form: f, literal: &literal{f, boolLiteral, f.Text}}
	case isName(f):
		return r.name(f)
	case f.Kind == syntax.Atom:
		return r.number(f)
	case f.Kind == syntax.Brace:
		return r.refuse(f, "bind the record to a name, and read it with (. r field)", "a pattern cannot take a record apart")
	case f.Kind == syntax.Brack:
		return r.refuse(f, "a list is matched with (list a b) or (Cons head tail), and type arguments are left out", "a pattern has no [brackets]")
	case f.Head() == "":
		return r.refuse(f, "write (Ctor field ...), a literal, a name or _; the empty list is (Nil)", "expected a pattern, found %s", r.quote(f))
	}
	fields := make([]*pattern, len(f.Items)-1)
	for i, item := range f.Items[1:] {
		fields[i] = r.read(item)
	}
	if f.Head() != "list" || r.findCtor(f, "list") != nil {
		return r.construct(f, f.Head(), fields...)
	}
	p := r.construct(f, "Nil")
	for _, element := range slices.Backward(fields) {
		p = r.construct(f, "Cons", element, p)
	}
	return p
}

func (r *patternReader) name(f *syntax.Form) *pattern {
	if f.Text == "_" {
		return &pattern{form: f}
	}
	if c := r.findCtor(f, f.Text); c != nil {
		// Anyone who shares a store can make a constructor of x or rest.
		if first, _ := utf8.DecodeRuneInString(f.Text); !unicode.IsLower(first) {
			return r.refuse(f, "write "+blank(c), "a constructor in a pattern needs parentheses, even with no fields")
		}
		w := r.file.Errorf(f.Span, "%s is a variable here, and fits any value", f.Text)
		w.Hint = "for the constructor of that name, write " + blank(c)
		r.warnings = append(r.warnings, w)
	}
	if r.bound[f.Text] {
		return r.refuse(f, "use another name, and compare the two in the body", "this pattern binds %s twice", f.Text)
	}
	r.bound[f.Text] = true
	return &pattern{form: f, variable: f.Text}
}

func (r *patternReader) number(f *syntax.Form) *pattern {
	expr, err := syntax.ElaborateIn(r.env, r.file, f, syntax.Scope{}, nil)
	if err != nil {
		r.note(err)
		r.failed = true
		return nil
	}
	l := &literal{form: f, typeName: r.show(expr.Type)}
	switch t := expr.Term.(type) {
	case *o1.Int:
		l.value = t.Value.Text(16)
	case *o1.Rat:
		l.value = t.Value.Num().Text(16) + "/" + t.Value.Denom().Text(16)
	case *o1.Float:
		l.value = o1.FormatFloat(t.Value)
	}
	return &pattern{form: f, literal: l}
}

func (r *patternReader) construct(f *syntax.Form, name string, fields ...*pattern) *pattern {
	c := r.findCtor(f, name)
	switch {
	case r.failed:
		return nil
	case c == nil:
		r.unknownCtor(f, name)
		return nil
	case c.arity() != len(fields):
		return r.refuse(f, "write "+blank(c)+", with a pattern for each field", "%s has %s, but the pattern has %d", name, count(c.arity(), "field"), len(fields))
	}
	return &pattern{form: f, ctor: c, fields: fields}
}

// unknownCtor has the elaborator refuse the name, for the sake of its advice.
func (r *patternReader) unknownCtor(f *syntax.Form, name string) {
	at := f
	if f.Kind == syntax.List {
		at = f.Items[0]
	}
	zero := atom(f, "0")
	_, err := syntax.ElaborateIn(r.env, r.file, call(f, "match", zero, group(f, syntax.List, call(at, name), zero)), syntax.Scope{}, nil)
	r.note(err)
	r.failed = true
}

// blank returns the pattern that fits every value made by c.
func blank(c *ctor) string {
	const most = 50
	return "(" + c.name + strings.Repeat(" _", min(c.arity(), most)) + ")"
}

// unfold returns a string pattern as its outermost constructor, or nil.
func (x *expander) unfold(p *pattern) *pattern {
	r := patternReader{expander: x}
	if p.literal.value == "" {
		return r.construct(p.form, "SNil")
	}
	first, size := utf8.DecodeRuneInString(p.literal.value)
	rest := &syntax.Form{Span: p.form.Span, Kind: syntax.String, Text: p.literal.value[size:]}
	return r.construct(p.form, "SCons", r.number(atom(p.form, strconv.Itoa(int(first)))),
		&pattern{form: p.form, literal: &literal{rest, stringLiteral, rest.Text}})
}
