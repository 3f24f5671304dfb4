package gotype

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A dataDecl holds the Go names of a datatype.
type dataDecl struct {
	name, unmarshal string
	ctors           []string
	comment         string
	public, queued  bool
}

// A family is the records that have one list of field names. If a declaration
// has one with a type variable in it, they must all be one generic struct.
type family struct {
	open         bool
	name         string
	public, used bool
}

func (s *Set) family(fields []string) *family {
	k := fmt.Sprintf("%q", fields)
	if s.families[k] == nil {
		s.families[k] = &family{}
	}
	return s.families[k]
}

// noteOpenRecords reports whether t has a type variable.
func (s *Set) noteOpenRecords(t o1.Type) (open bool) {
	_, open = t.(o1.TypeVar)
	for _, part := range o1.TypeChildren(t) {
		open = s.noteOpenRecords(part) || open
	}
	if record, ok := t.(*o1.RecordType); ok && open {
		s.family(fieldNames(record)).open = true
	}
	return open
}

func (t *Type) inFamily() bool { return t.Params != 0 || t.set.family(t.fields).open }

// An Alias is another name for a type.
type Alias struct {
	Name, Comment string
	Type          *Type
}

// Expose gives exported names to roots and all the types in them, and to each
// alias of such a type. It returns those aliases' Go names, by their own.
// Comments has what the source says of datatypes.
func (s *Set) Expose(roots []*Type, aliases []Alias, comments map[o1.ID]string) (map[string]string, error) {
	var datas []*tree.Data
	var records []*Type
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		t := pending[0]
		if t.Exposed {
			continue
		}
		t.Exposed, pending = true, append(append(pending, t.Args...), t.Parts()...)
		if t.Data == nil && t.Kind == Struct {
			records = append(records, t)
			s.family(t.fields).open = t.inFamily()
		} else if t.Data != nil && !t.Data.IsSequence() && s.decls[t.Data] == nil {
			s.decls[t.Data] = &dataDecl{public: true, comment: comments[t.Data.ID]}
			datas, pending = append(datas, t.Data), append(pending, s.declared(t.Data))
		}
	}
	slices.SortStableFunc(datas, func(a, b *tree.Data) int { return cmp.Compare(a.Name, b.Name) })
	if err := s.nameTypes(datas); err != nil {
		return nil, err
	}
	spelled, err := s.nameAliases(aliases)
	if err == nil {
		err = s.nameCtors(datas)
	}
	if err != nil {
		return nil, err
	}
	for _, t := range records {
		base := strings.Join(t.fields[:min(len(t.fields), 3)], "-") + "-record"
		if f := s.family(t.fields); t.inFamily() && f.name == "" {
			f.name, f.public = s.Names.Unique(boundary.GoName(base+"-of")), true
		} else if !t.inFamily() && t.name == "" {
			s.nameRecord(t, s.Names.Unique(boundary.GoName(base)), "")
		}
	}
	for _, d := range datas {
		s.decl(d)
	}
	return spelled, nil
}

// declared returns d at its own type parameters.
func (s *Set) declared(d *tree.Data) *Type { return s.data(d, s.Generic(d.TypeVars).Args) }

func (s *Set) nameTypes(datas []*tree.Data) (err error) {
	for _, d := range datas {
		if d.Form == boundary.Option {
			s.decls[d].ctors = []string{"", s.Names.Unique("Some")}
		}
	}
	for _, d := range datas {
		name := boundary.GoName(d.Name)
		s.decls[d].name, err = s.Names.claimOr("the type "+d.Name, name, name+"Type", "the type ")
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) nameAliases(aliases []Alias) (map[string]string, error) {
	spelled := map[string]string{}
	for _, a := range aliases {
		if !a.Type.Exposed {
			continue
		}
		name, err := s.Names.claimOr("the type "+a.Name, boundary.GoName(a.Name), boundary.GoName(a.Name)+"Type", "the type ")
		if err != nil {
			return nil, err
		}
		spelled[a.Name] = name
		if t := a.Type; t.Kind == Struct && t.Data == nil && t.name == "" && !t.inFamily() {
			s.nameRecord(t, name, a.Comment)
			continue
		}
		s.pending = append(s.pending, func(b *strings.Builder) {
			fmt.Fprintf(b, "%stype %s = %s\n\n", doc(name+" is the Oath type "+a.Name+".", a.Comment), name, a.Type)
		})
	}
	return spelled, nil
}

// nameCtors spells a constructor as it is written, or with its type's name in
// front if a type or another constructor has that spelling.
func (s *Set) nameCtors(datas []*tree.Data) (err error) {
	datas = slices.DeleteFunc(slices.Clone(datas), func(d *tree.Data) bool { return d.Form != boundary.Sum && d.Form != boundary.Enum })
	uses := map[string]int{}
	for _, d := range datas {
		for _, ctor := range d.CtorNames {
			uses[boundary.GoName(ctor)]++
		}
	}
	for _, d := range datas {
		decl := s.decls[d]
		for _, ctor := range d.CtorNames {
			spellings := []string{boundary.GoName(ctor), decl.name + boundary.GoName(ctor)}
			if uses[spellings[0]] > 1 {
				spellings = spellings[1:]
			}
			name, err := s.Names.Claim("the constructor "+ctor+" of "+d.Name, spellings...)
			if err != nil {
				return err
			}
			decl.ctors = append(decl.ctors, name)
		}
	}
	for _, d := range datas {
		if d.Form == boundary.Sum {
			s.decls[d].unmarshal = s.Names.Unique("Unmarshal" + s.decls[d].name)
		}
	}
	return nil
}

func (s *Set) nameRecord(t *Type, name, comment string) {
	t.name = name
	s.pending = append(s.pending, func(b *strings.Builder) {
		b.WriteString(doc(name+" is a record.", comment))
		s.writeStruct(b, name, 0, t.Members(0), t, "oathStruct", t.Exposed)
	})
}

// decl returns the names of d, and sees that it is declared.
func (s *Set) decl(d *tree.Data) *dataDecl {
	if s.decls[d] == nil {
		s.decls[d] = &dataDecl{name: s.Names.Private(d.Name)}
		for _, ctor := range d.CtorNames {
			if d.Form == boundary.Sum || d.Form == boundary.Enum {
				s.decls[d].ctors = append(s.decls[d].ctors, s.Names.Private(ctor))
			}
		}
	}
	decl := s.decls[d]
	if !decl.queued {
		decl.queued, s.pending = true, append(s.pending, func(b *strings.Builder) { s.writeData(b, d) })
	}
	return decl
}

// String returns t in Go.
func (t *Type) String() string {
	switch t.Kind {
	case Int:
		if t.set.Big {
			return "*big.Int"
		}
		return "int64"
	case Bool:
		return "bool"
	case Float:
		return "float64"
	case Rat:
		return "*big.Rat"
	case Str:
		return "string"
	case List:
		return "[]" + t.Args[0].String()
	case Func:
		last := len(t.Args) - 1
		return fmt.Sprintf("func(%s) (%s, error)", join(t.Args[:last]), t.Args[last])
	case Param:
		return "T" + strconv.Itoa(t.N+1)
	case Cell:
		return "*" + t.Args[0].Ctor(t.N)
	case Buffer:
		if t.Args[0].Kind == Str {
			return "[]byte"
		}
		return t.Args[0].String()
	case Enum:
		return t.set.decl(t.Data).name
	}
	if t.Data == nil {
		return t.record()
	} else if t.Kind == Sum && t.Ctors() == 1 {
		return "*" + t.Ctor(0)
	}
	return t.set.decl(t.Data).name + Brackets(t.Args)
}

func (t *Type) record() string {
	s, f := t.set, t.set.family(t.fields)
	if !t.inFamily() {
		if t.name == "" {
			s.nameRecord(t, s.Names.Private("record"), "")
		}
		return t.name
	}
	if f.name == "" {
		f.name = s.Names.Private("record-of")
	}
	if !f.used {
		f.used, s.pending = true, append(s.pending, func(b *strings.Builder) { s.writeFamily(b, t, f) })
	}
	return f.name + Brackets(t.Args)
}

// Ctor returns the constant of an Enum, or the struct type for a constructor of a Sum.
func (t *Type) Ctor(i int) string {
	decl := t.set.decl(t.Data)
	switch {
	case t.Kind == Enum:
		return decl.ctors[i]
	case t.Ctors() == 1:
		return decl.name + Brackets(t.Args)
	}
	return decl.ctors[i] + Brackets(t.Args)
}

// Strings returns each of types in Go.
func Strings(types []*Type) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return names
}

func join(types []*Type) string { return strings.Join(Strings(types), ", ") }

// Brackets returns a list of type arguments, or "" for none.
func Brackets(types []*Type) string {
	if len(types) == 0 {
		return ""
	}
	return "[" + join(types) + "]"
}

// ParamList returns the type parameters in mask, as declared and as passed.
func ParamList(mask uint64) (declared, passed string) {
	var names []string
	for ; mask != 0; mask &= mask - 1 {
		names = append(names, "T"+strconv.Itoa(bits.TrailingZeros64(mask)+1))
	}
	return paramList(names)
}

func paramList(names []string) (declared, passed string) {
	if len(names) == 0 {
		return "", ""
	}
	list := strings.Join(names, ", ")
	return "[" + list + " any]", "[" + list + "]"
}
