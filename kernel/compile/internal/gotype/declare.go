package gotype

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/kernel/internal/boundary"
)

// Declare returns the declarations of the types that have been spelled or
// exposed since it was last called.
func (s *Set) Declare() string {
	var b strings.Builder
	for i := 0; i < len(s.pending); i++ {
		s.pending[i](&b)
	}
	s.pending = nil
	return b.String()
}

// Ctors returns a Go expression of type oathCtors, with a value of each
// constructor of the sum types in roots. It may leave out those of a type that
// has no type parameter, as they are in the package's list, oathAllCtors.
func (s *Set) Ctors(roots ...*Type) string {
	generic := slices.DeleteFunc(Reach(func(t *Type) bool { return t.Params != 0 }, roots...), func(t *Type) bool { return t.Params == 0 })
	if list := CtorList(generic); list != "" {
		return "oathAllCtors.with(" + list + ")"
	}
	return "oathAllCtors"
}

// Exposed returns the exposed types that have no type parameter.
func (s *Set) Exposed() (types []*Type) {
	for _, t := range s.types {
		if t.Exposed && t.Params == 0 {
			types = append(types, t)
		}
	}
	slices.SortFunc(types, func(a, b *Type) int { return a.id - b.id })
	return types
}

// CtorList lists a value of each constructor of the interfaces among types.
func CtorList(types []*Type) string {
	var b strings.Builder
	for _, t := range types {
		if t.Is(boundary.Sum) {
			for i := range t.Ctors() {
				fmt.Fprintf(&b, "\n&%s{},", t.Ctor(i))
			}
		}
	}
	if b.Len() == 0 {
		return ""
	}
	return b.String() + "\n"
}

func doc(summary, comment string) string {
	if comment != "" {
		summary += "\n\n" + comment
	}
	return Comment(summary)
}

func numbered(n int) (declared, passed string) {
	names := make([]string, n)
	for i := range names {
		names[i] = "T" + strconv.Itoa(i+1)
	}
	return paramList(names)
}

func (s *Set) writeData(b *strings.Builder, d *tree.Data) {
	decl, t := s.decls[d], s.declared(d)
	switch d.Form {
	case boundary.Enum:
		s.writeEnum(b, decl, d)
	case boundary.Sum:
		s.writeSum(b, decl, t)
	case boundary.Option:
		b.WriteString(doc(decl.name+" is a Value that is there only if Valid is set. If not, it is null in JSON.", decl.comment))
		s.writeStruct(b, decl.name, 1, t.Members(0), t, "oathOption", decl.public)
		if decl.public {
			fmt.Fprintf(b, "// %s returns the %s that holds value.\nfunc %[1]s[T1 any](value T1) %[2]s[T1] { return %[2]s[T1]{Value: value, Valid: true} }\n\n", decl.ctors[1], decl.name)
			fmt.Fprintf(b, "// Get returns the value, and whether there is one.\nfunc (x %s[T1]) Get() (T1, bool) { return x.Value, x.Valid }\n\n", decl.name)
		}
	case boundary.Result:
		b.WriteString(doc(decl.name+" is a Value if OK is set, and otherwise the reason Err.", decl.comment))
		s.writeStruct(b, decl.name, 2, t.Members(0), t, `oathOutcome, names: []string{"Ok", "Err"}`, decl.public)
	default:
		b.WriteString(doc(decl.name+" is the Oath type "+d.Name+".", decl.comment))
		s.writeStruct(b, decl.name, d.TypeVars, t.Members(0), t, "oathStruct"+flag("recursive", d.Recursive), decl.public)
	}
}

func flag(name string, set bool) string {
	if set {
		return ", " + name + ": true"
	}
	return ""
}

func (s *Set) writeCtorNames(b *strings.Builder, decl *dataDecl, d *tree.Data) (variable string) {
	variable = s.Names.Private(strings.TrimPrefix(decl.name, "oath") + "Names")
	fmt.Fprintf(b, "var %s = %#v\n\n", variable, d.CtorNames)
	return variable
}

func (s *Set) writeEnum(b *strings.Builder, decl *dataDecl, d *tree.Data) {
	fmt.Fprintf(b, "%stype %s int\n\n", doc(decl.name+" is the Oath type "+d.Name+".", decl.comment), decl.name)
	fmt.Fprintf(b, "// The values of %s.\nconst (\n%s %[1]s = iota\n%[3]s\n)\n\n", decl.name, decl.ctors[0], strings.Join(decl.ctors[1:], "\n"))
	fmt.Fprintf(b, "func (%s) form() oathForm { return oathForm{kind: oathEnum, names: %s} }\n\n", decl.name, s.writeCtorNames(b, decl, d))
	if decl.public {
		fmt.Fprintf(b, `// String returns the name that x has in Oath.
func (x %s) String() string { return oathEnumString(x, int(x)) }

// MarshalText implements [encoding.TextMarshaler].
func (x %[1]s) MarshalText() ([]byte, error) { return oathEnumText(x) }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (x *%[1]s) UnmarshalText(text []byte) error { return oathEnumParse(text, x) }

`, decl.name)
	}
}

func (s *Set) writeSum(b *strings.Builder, decl *dataDecl, t *Type) {
	d := t.Data
	declared, passed := numbered(d.TypeVars)
	seal := "is" + strings.TrimPrefix(decl.name, "oath") + "(" + join(t.Args) + ")"
	if !decl.public {
		seal = decl.name + "(" + join(t.Args) + ")"
	}
	summary := fmt.Sprintf("%s is the Oath type %s: one of *%s.", decl.name, d.Name, strings.Join(decl.ctors, ", *"))
	if d.Recursive {
		summary += "\nResults share its values with arguments, so change none once it is made."
	}
	fmt.Fprintf(b, "%stype %s%s interface {\noathType\n%s\n}\n\n", doc(summary, decl.comment), decl.name, declared, seal)
	if decl.public {
		fmt.Fprintf(b, "// %s reads a %s from JSON.\nfunc %[1]s%[3]s(data []byte) (x %[4]s, err error) {\nerr = oathUnmarshal(data, &x, %[5]s)\nreturn x, err\n}\n\n",
			decl.unmarshal, decl.name, declared, t, s.Ctors(t))
	}
	names := s.writeCtorNames(b, decl, d)
	for i, name := range decl.ctors {
		members := slices.Clone(t.Members(i))
		for j := range members {
			if !d.Inline(i) {
				members[j].Key = ""
			}
		}
		b.WriteString(Comment(fmt.Sprintf("%s is the constructor %s of [%s].", name, d.CtorNames[i], decl.name)))
		form := fmt.Sprintf("oathCtor, names: %s, index: %d%s%s", names, i, flag("inline", d.Inline(i)), flag("recursive", d.Recursive))
		s.writeStruct(b, name, d.TypeVars, members, t, form, decl.public)
		fmt.Fprintf(b, "func (*%s%s) %s {}\n\n", name, passed, seal)
	}
}

func (s *Set) writeFamily(b *strings.Builder, t *Type, f *family) {
	members := slices.Clone(t.Members(0))
	for i := range members {
		members[i].Type = &Type{Kind: Param, N: i}
	}
	b.WriteString(Comment(f.name + " is a record, with a type parameter for each field."))
	s.writeStruct(b, f.name, len(members), members, s.Int, "oathStruct", f.public)
}

// writeStruct declares a struct for t, or for one of its constructors.
func (s *Set) writeStruct(b *strings.Builder, name string, params int, members []Member, t *Type, form string, public bool) {
	declared, passed := numbered(params)
	fmt.Fprintf(b, "type %s%s struct{", name, declared)
	if len(members) > 0 {
		b.WriteByte('\n')
	}
	for _, m := range members {
		fmt.Fprintf(b, "%s %s %s\n", m.Name, m.Type, tag(m.Key))
	}
	fmt.Fprintf(b, "}\n\nfunc (%s%s) form() oathForm { return oathForm{kind: %s} }\n\n", name, passed, form)
	if public {
		fmt.Fprintf(b, `// MarshalJSON implements [json.Marshaler].
func (x %s) MarshalJSON() ([]byte, error) { return oathMarshal(x) }

// UnmarshalJSON implements [json.Unmarshaler].
func (x *%[1]s) UnmarshalJSON(data []byte) error { return oathUnmarshal(data, x, %s) }

`, name+passed, s.Ctors(t))
	}
}

var plainKey = regexp.MustCompile(`^[\pL\p{Nd}_][\pL\p{Nd}!#$%&*+\-./:<=>?@^_|~]*$`)

func tag(key string) string {
	switch {
	case key == "":
		return ""
	case plainKey.MatchString(key):
		return "`json:\"" + key + "\"`"
	}
	return strconv.Quote("oath:" + strconv.Quote(key))
}
