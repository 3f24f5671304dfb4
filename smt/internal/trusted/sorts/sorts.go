// Package sorts is the table of types that both translations use. It is trusted.
package sorts

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/oath/oath/o1"
)

// A Kind classifies sorts.
type Kind uint8

// The kinds.
const (
	Int Kind = iota
	Bool
	Rat
	Float
	Data // a datatype instance, or a record as its one constructor
	Fun
	Variable // a type variable of a function being ranked
)

// A Sort is an Oath type. Within a Table, equal types have the same Sort and
// different types never do.
type Sort struct {
	Index int
	Kind  Kind
	Type  o1.Type
	// Args are a datatype's arguments, a record's fields, or a function's
	// domain and codomain.
	Args  []*Sort
	Ctors []*Constructor
	// Base is a constructor of a least deep value of a Data sort, if it has a value.
	Base *Constructor

	filled bool           // it has a value
	inside map[*Sort]bool // the sorts that a value can contain, once that is asked
}

// A Constructor builds values of a Data sort.
type Constructor struct {
	Symbol int // unique in the Table
	Sort   *Sort
	Index  int
	Fields []*Sort
}

// Build returns the Oath term that applies c to fields.
func (c *Constructor) Build(fields []o1.Term) o1.Term {
	if data, ok := c.Sort.Type.(*o1.DataType); ok {
		return &o1.Ctor{Data: data.ID, Index: c.Index, TypeArgs: data.Args, Args: fields}
	}
	record := &o1.Record{}
	for i, f := range c.Sort.Type.(*o1.RecordType).Fields {
		record.Fields = append(record.Fields, o1.FieldValue{Name: f.Name, Value: fields[i]})
	}
	return record
}

// Numeric reports whether s has exact arithmetic.
func (s *Sort) Numeric() bool { return s.Kind == Int || s.Kind == Rat }

// Empty reports whether s is a datatype with no finite value. No solver has such a sort.
func (s *Sort) Empty() bool { return s.Kind == Data && !s.filled }

// Recursive reports whether a value of s can contain another.
func (s *Sort) Recursive() bool { return s.Contains(s) }

// Contains reports whether a value of s can contain one of part.
func (s *Sort) Contains(part *Sort) bool { return s.contents()[part] }

// HasFunction reports whether a value of s can be or contain a function.
func (s *Sort) HasFunction() bool {
	for part := range s.contents() {
		if part.Kind == Fun {
			return true
		}
	}
	return s.Kind == Fun
}

// Lazy reports whether a value of s can hold a datatype that recurs through a function.
func (s *Sort) Lazy() bool {
	for part := range s.contents() {
		if part.Kind == Fun && part.Recursive() {
			return true
		}
	}
	return false
}

func (s *Sort) contents() map[*Sort]bool {
	if s.inside == nil {
		s.inside = map[*Sort]bool{}
		for todo := slices.Clone(s.Parts()); len(todo) > 0; todo = todo[1:] {
			if part := todo[0]; !s.inside[part] {
				s.inside[part] = true
				todo = append(todo, part.Parts()...)
			}
		}
	}
	return s.inside
}

// Parts returns the sorts directly inside s.
func (s *Sort) Parts() []*Sort {
	if s.Kind == Fun {
		return s.Args
	}
	var parts []*Sort
	for _, c := range s.Ctors {
		parts = append(parts, c.Fields...)
	}
	return parts
}

// Types returns the Oath type of each sort.
func Types(sorts []*Sort) []o1.Type {
	var types []o1.Type
	for _, s := range sorts {
		types = append(types, s.Type)
	}
	return types
}

// Key identifies a list of sorts.
func Key(sorts []*Sort) string {
	var key []byte
	for _, s := range sorts {
		key = strconv.AppendInt(append(key, ' '), int64(s.Index), 10)
	}
	return string(key)
}

// MaxSorts bounds a Table. A chain of generic datatypes, each using the last at two
// types, has exponentially many.
const MaxSorts = 1 << 13

// The errors of a type that has no sort, besides those of a lookup or a step.
var (
	ErrTooMany   = fmt.Errorf("a goal with over %d instances of types and functions", MaxSorts)
	ErrMalformed = errors.New("an ill-formed type")
)

// Basic has the sorts with no parts, by their kind. All tables share them.
var Basic = [...]*Sort{atom(1, Int, o1.IntType), atom(2, Bool, o1.BoolType), atom(3, Rat, o1.RatType), atom(4, Float, o1.FloatType)}

// A Table makes sorts. It is not safe for concurrent use.
type Table struct {
	defs    o1.Defs
	step    func() error
	byKey   map[string]*Sort
	symbols int
	fresh   []string // the keys that the call under way has added
}

// NewTable returns a Table that calls step for each unit of work, and stops at its error.
func NewTable(defs o1.Defs, step func() error) *Table {
	return &Table{defs: defs, step: step, byKey: map[string]*Sort{}, symbols: len(Basic)}
}

// Symbol returns a number that no sort or constructor of t has, nor ever will.
func (t *Table) Symbol() int {
	t.symbols++
	return t.symbols
}

func atom(index int, k Kind, typ o1.Type) *Sort {
	return &Sort{Index: index, Kind: k, Type: typ, filled: true, inside: map[*Sort]bool{}}
}

// Variable returns a new sort, of which nothing is known, for type variable i.
func (t *Table) Variable(i int) *Sort { return atom(t.Symbol(), Variable, o1.TypeVar(i)) }

// Of returns the sort of typ, whose type variables stand for args.
func (t *Table) Of(typ o1.Type, args []*Sort) (*Sort, error) {
	t.fresh = t.fresh[:0]
	s, err := t.build(typ, args, nil)
	if err == nil {
		err = t.findBases()
	}
	for i := 0; err != nil && i < len(t.fresh); i++ {
		delete(t.byKey, t.fresh[i]) // it may be half built
	}
	return s, err
}

// build is Of inside the fields of self.
func (t *Table) build(typ o1.Type, args []*Sort, self *Sort) (*Sort, error) {
	if err := t.step(); err != nil {
		return nil, err
	}
	switch typ := typ.(type) {
	case o1.Basic:
		for _, s := range Basic {
			if s.Type == typ {
				return s, nil
			}
		}
	case o1.TypeVar:
		if int(typ) < len(args) {
			return args[typ], nil
		}
	case *o1.RecType:
		// The gate demands the datatype's own parameters, in order.
		if own, err := t.buildAll(typ.Args, args, self); err != nil || self != nil && slices.Equal(own, self.Args) {
			return self, err
		}
	default:
		parts, err := t.buildAll(o1.TypeChildren(typ), args, self)
		if err != nil {
			return nil, err
		}
		return t.compound(typ, parts)
	}
	return nil, ErrMalformed
}

func (t *Table) buildAll(types []o1.Type, args []*Sort, self *Sort) (sorts []*Sort, err error) {
	sorts = make([]*Sort, len(types))
	for i := 0; i < len(types) && err == nil; i++ {
		sorts[i], err = t.build(types[i], args, self)
	}
	return sorts, err
}

// compound returns the sort that has the outermost form of shape and the given parts.
func (t *Table) compound(shape o1.Type, parts []*Sort) (*Sort, error) {
	key := Key(parts)
	switch shape := shape.(type) {
	case *o1.DataType:
		key += " data " + string(shape.ID[:])
	case *o1.RecordType:
		key += " record "
		for _, f := range shape.Fields {
			key += strconv.Quote(f.Name)
		}
	}
	if s := t.byKey[key]; s != nil {
		return s, nil
	}
	if len(t.byKey) >= MaxSorts {
		return nil, ErrTooMany
	}
	s := &Sort{Index: t.Symbol(), Kind: Data, Type: o1.RebuildType(shape, Types(parts)), Args: parts}
	t.byKey[key], t.fresh = s, append(t.fresh, key)
	switch shape := shape.(type) {
	case *o1.FunType:
		s.Kind = Fun
	case *o1.RecordType:
		s.Ctors = []*Constructor{{Symbol: t.Symbol(), Sort: s, Fields: parts}}
	case *o1.DataType:
		data, err := o1.LookupData(t.defs, shape.ID)
		if err == nil && data.TypeVars != len(parts) {
			err = ErrMalformed
		}
		for i := 0; err == nil && i < len(data.Ctors); i++ {
			c := &Constructor{Symbol: t.Symbol(), Sort: s, Index: i}
			c.Fields, err = t.buildAll(data.Ctors[i], parts, s)
			s.Ctors = append(s.Ctors, c)
		}
		return s, err
	}
	return s, nil
}

// findBases finds which of the fresh sorts have a value, the shallowest first.
func (t *Table) findBases() error {
	filled := func(sorts []*Sort) bool { return !slices.ContainsFunc(sorts, func(s *Sort) bool { return !s.filled }) }
	for found := true; found; {
		var round []*Sort
		for _, key := range t.fresh {
			s := t.byKey[key]
			i := slices.IndexFunc(s.Ctors, func(c *Constructor) bool { return filled(c.Fields) })
			if !s.filled && i >= 0 {
				s.Base = s.Ctors[i]
			}
			if !s.filled && (i >= 0 || s.Kind == Fun && filled(s.Args)) {
				round = append(round, s)
			}
			if err := t.step(); err != nil {
				return err
			}
		}
		for _, s := range round {
			s.filled = true
		}
		found = len(round) > 0
	}
	return nil
}
