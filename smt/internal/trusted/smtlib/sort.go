package smtlib

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/oath/oath/o1"
)

// A Sort stands for one Oath type. Within a Build, equal types have the same
// Sort and different types never do, whatever their names.
type Sort struct {
	// Type is ground, but for the type variables of a function being ranked.
	Type o1.Type
	// Ctors are those of a datatype, or the one of a record. They are set once
	// the sort has been touched.
	Ctors []*Ctor

	parts  []*Sort // type arguments, field sorts, or domain and codomain
	serial int
	base   int // a constructor that leads to a finite value
	weight int // bounds the length of the name
	naming dataNaming
	name   string
	state  sortState
}

// A Ctor is a constructor of a Sort.
type Ctor struct {
	Fields []*Sort

	sort      *Sort
	name      string
	selectors []string
}

type sortState uint8

const (
	interned sortState = iota // known to the Build, absent from the script
	resolved                  // has its field sorts, and can be declared
	named                     // its fields are being touched
	drafted                   // its declaration waits for the rest of a cycle
	declared
)

// The basic sorts are shared by all Builds, and never written to.
var (
	intSort   = &Sort{Type: o1.IntType, name: "Int", serial: -1, state: declared}
	boolSort  = &Sort{Type: o1.BoolType, name: "Bool", serial: -2, state: declared}
	realSort  = &Sort{Type: o1.RatType, name: "Real", serial: -3, state: declared}
	floatSort = &Sort{Type: o1.FloatType, name: "Float64", serial: -4, state: declared}
)

// maxSortWeight bounds a sort's name, which doubles with each (Pair a a).
const maxSortWeight = 1 << 16

// IsInt reports whether s is the sort of Int.
func (s *Sort) IsInt() bool { return s == intSort }

// IsData reports whether s is declared as a datatype, as records are too.
func (s *Sort) IsData() bool {
	switch s.Type.(type) {
	case *o1.DataType, *o1.RecordType:
		return true
	}
	return false
}

func (s *Sort) isArray() bool {
	_, ok := s.Type.(*o1.FunType)
	return ok
}

// New applies c to its fields.
func (c *Ctor) New(fields ...*Expr) *Expr { return Apply(c.sort, c.name, fields...) }

// Select returns field i of x, as if c had made x.
func (c *Ctor) Select(i int, x *Expr) *Expr {
	field := Apply(c.Fields[i], c.selectors[i], x)
	field.selects = c
	return field
}

// SelectAll returns every field of x, as if c had made x.
func (c *Ctor) SelectAll(x *Expr) []*Expr {
	fields := make([]*Expr, len(c.Fields))
	for i := range fields {
		fields[i] = c.Select(i, x)
	}
	return fields
}

// Test returns the formula that c made x.
func (c *Ctor) Test(x *Expr) *Expr { return Apply(boolSort, "(_ is "+c.name+")", x) }

// Sorts touches ground types from left to right, and returns their sorts.
func (b *Build) Sorts(ts []o1.Type) ([]*Sort, error) {
	b.steps = 0
	sorts, err := b.internAll(ts, typeScope{})
	if err != nil {
		return nil, err
	}
	return sorts, b.touch(sorts...)
}

// A typeScope gives meaning to the open parts of a type.
type typeScope struct {
	vars []*Sort
	rec  o1.ID // the datatype whose fields are being read
}

// intern returns the sort of t without adding anything to the script.
func (b *Build) intern(t o1.Type, in typeScope) (*Sort, error) {
	if err := b.step(); err != nil {
		return nil, err
	}
	switch t := t.(type) {
	case o1.Basic:
		for _, s := range []*Sort{intSort, boolSort, realSort, floatSort} {
			if s.Type == o1.Type(t) {
				return s, nil
			}
		}
		return nil, errIllTyped()
	case o1.TypeVar:
		if int(t) >= len(in.vars) {
			return nil, errIllTyped()
		}
		return in.vars[t], nil
	case *o1.RecType:
		return b.intern(&o1.DataType{ID: in.rec, Args: t.Args}, in)
	}
	parts, err := b.internAll(o1.TypeChildren(t), in)
	if err != nil {
		return nil, err
	}
	return b.compound(t, parts)
}

func (b *Build) internAll(ts []o1.Type, in typeScope) ([]*Sort, error) {
	sorts := make([]*Sort, len(ts))
	for i, t := range ts {
		var err error
		if sorts[i], err = b.intern(t, in); err != nil {
			return nil, err
		}
	}
	return sorts, nil
}

// compound returns the sort that has the outer form of shape and these parts.
func (b *Build) compound(shape o1.Type, parts []*Sort) (*Sort, error) {
	var form string
	switch t := shape.(type) {
	case *o1.DataType:
		form = "data " + string(t.ID[:])
	case *o1.RecordType:
		var w strings.Builder
		for _, f := range t.Fields {
			w.WriteString(strconv.Quote(f.Name))
		}
		form = "record " + w.String()
	}
	key := form + " " + serials(parts)
	if s := b.sorts[key]; s != nil {
		return s, nil
	}
	if err := b.roomForInstance(); err != nil {
		return nil, err
	}

	s := &Sort{parts: parts, serial: len(b.sorts), weight: len(key)}
	types := make([]o1.Type, len(parts))
	for i, p := range parts {
		types[i] = p.Type
		s.weight += p.weight
	}
	s.Type = o1.RebuildType(shape, types)
	if t, ok := shape.(*o1.DataType); ok {
		s.naming = b.dataNaming(t.ID)
		s.weight += len(s.naming.name)
	}
	if s.weight > maxSortWeight {
		return nil, unsupported("a type too large to name")
	}
	b.sorts[key] = s
	return s, nil
}

// placeholder returns an uninterpreted sort for type variable i. What holds of
// it holds of every type, which would not be so of Int (SPEC §6.1.1, step 4).
func (b *Build) placeholder(i int) *Sort {
	s := &Sort{Type: o1.TypeVar(i), serial: len(b.sorts), state: declared}
	s.name = b.claimSort(fmt.Sprint("Var", i))
	b.sorts[s.name] = s
	b.decls = append(b.decls, "(declare-sort "+s.name+" 0)\n")
	return s
}

// serials identifies a list of sorts.
func serials(sorts []*Sort) string {
	var key []byte
	for _, s := range sorts {
		key = append(strconv.AppendInt(key, int64(s.serial), 10), ' ')
	}
	return string(key)
}
