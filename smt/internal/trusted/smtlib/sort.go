package smtlib

import (
	"errors"
	"fmt"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/sorts"
)

// A Sort is one of the table of types, with its symbols in one script.
type Sort struct {
	*sorts.Sort
	// Name is set, and so are the Ctors of a datatype or record, once the sort has
	// been touched.
	Name  string
	Ctors []*Ctor

	parts  []*Sort // of its Args
	weight int     // bounds the length of the name
	state  sortState
}

// A Ctor is a constructor of a Sort.
type Ctor struct {
	Name   string
	Fields []*Sort

	sort      *Sort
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
	intSort   = &Sort{Sort: sorts.Basic[sorts.Int], Name: "Int", state: declared}
	boolSort  = &Sort{Sort: sorts.Basic[sorts.Bool], Name: "Bool", state: declared}
	realSort  = &Sort{Sort: sorts.Basic[sorts.Rat], Name: "Real", state: declared}
	floatSort = &Sort{Sort: sorts.Basic[sorts.Float], Name: "Float64", state: declared}
)

// maxSortWeight bounds a sort's name, which doubles with each (Pair a a).
const maxSortWeight = 1 << 16

// IsInt reports whether s is the sort of Int.
func (s *Sort) IsInt() bool { return s == intSort }

// IsData reports whether s is declared as a datatype, as records are too.
func (s *Sort) IsData() bool { return s.Kind == sorts.Data }

func (s *Sort) isArray() bool { return s.Kind == sorts.Fun }

// New applies c to its fields.
func (c *Ctor) New(fields ...*Expr) *Expr { return Apply(c.sort, c.Name, fields...) }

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
func (c *Ctor) Test(x *Expr) *Expr { return Apply(boolSort, "(_ is "+c.Name+")", x) }

// Sorts touches ground types from left to right, and returns their sorts.
func (b *Build) Sorts(ts []o1.Type) ([]*Sort, error) {
	b.steps = 0
	all, err := b.internAll(ts, nil)
	if err != nil {
		return nil, err
	}
	return all, b.touch(all...)
}

// intern returns the sort of t, whose type variables stand for vars, without
// adding anything to the script.
func (b *Build) intern(t o1.Type, vars []*Sort) (*Sort, error) {
	s, err := b.table.Of(t, inTable(vars))
	if errors.Is(err, sorts.ErrTooMany) || errors.Is(err, sorts.ErrMalformed) {
		err = unsupported("%v", err)
	}
	if err != nil {
		return nil, err
	}
	return b.adopt(s), nil
}

func (b *Build) internAll(ts []o1.Type, vars []*Sort) (all []*Sort, err error) {
	all = make([]*Sort, len(ts))
	for i := 0; i < len(ts) && err == nil; i++ {
		all[i], err = b.intern(ts[i], vars)
	}
	return all, err
}

// use is intern and then touch.
func (b *Build) use(t o1.Type, vars []*Sort) (*Sort, error) {
	s, err := b.intern(t, vars)
	if err != nil {
		return nil, err
	}
	return s, b.touch(s)
}

// adopt returns what stands in this script for a sort of its table.
func (b *Build) adopt(of *sorts.Sort) *Sort {
	if s := b.sorts[of]; s != nil {
		return s
	}
	s := &Sort{Sort: of, weight: 32}
	for _, arg := range of.Args {
		s.parts = append(s.parts, b.adopt(arg))
		s.weight = min(s.weight+b.sorts[arg].weight, maxSortWeight)
	}
	switch t := of.Type.(type) {
	case *o1.DataType:
		s.weight += len(b.dataNaming(t.ID).name)
	case *o1.RecordType:
		for _, f := range t.Fields {
			s.weight += len(f.Name)
		}
	}
	b.sorts[of] = s
	return s
}

// Part returns argument i of a datatype, field i of a record, or a function's
// domain and then its codomain.
func (s *Sort) Part(i int) *Sort { return s.parts[i] }

// placeholder returns an uninterpreted sort for type variable i. What holds of
// it holds of every type, which would not be so of Int (SPEC §6.1.1, step 4).
func (b *Build) placeholder(i int) *Sort {
	s := b.adopt(b.table.Variable(i))
	s.Name, s.state = b.claimSort(fmt.Sprint("Var", i)), declared
	b.decls = append(b.decls, "(declare-sort "+s.Name+" 0)\n")
	return s
}

func inTable(all []*Sort) []*sorts.Sort {
	of := make([]*sorts.Sort, len(all))
	for i, s := range all {
		of[i] = s.Sort
	}
	return of
}
