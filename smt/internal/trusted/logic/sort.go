package logic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
)

// A Kind classifies sorts.
type Kind uint8

// The kinds. Floats are opaque: the logic knows only when two are the same.
const (
	IntSort Kind = iota
	BoolSort
	RatSort
	FloatSort
	DataSort // a datatype instance, or a record as its one constructor
	FunSort
)

// A Sort is a closed Oath type. Equal types have one Sort, and every Sort has
// a value.
type Sort struct {
	Index int
	Kind  Kind
	Type  o1.Type
	// Args are a datatype's arguments, a record's fields, or a function's
	// domain and codomain.
	Args  []*Sort
	Ctors []*Constructor
	// Base is a constructor of a least deep value of a DataSort.
	Base *Constructor

	inside map[*Sort]bool // the sorts that a value can contain
	size   *Func
}

// A Constructor builds values of a DataSort.
type Constructor struct {
	Symbol int // unique in the World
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
func (s *Sort) Numeric() bool { return s.Kind == IntSort || s.Kind == RatSort }

// Recursive reports whether a value of s can contain another.
func (s *Sort) Recursive() bool { return s.inside[s] }

// Contains reports whether a value of s can contain one of part.
func (s *Sort) Contains(part *Sort) bool { return s.inside[part] }

// HasFunction reports whether a value of s can be or contain a function.
func (s *Sort) HasFunction() bool {
	for part := range s.inside {
		if part.Kind == FunSort {
			return true
		}
	}
	return s.Kind == FunSort
}

// Parts returns the sorts directly inside s.
func (s *Sort) Parts() []*Sort {
	if s.Kind == FunSort {
		return s.Args
	}
	var parts []*Sort
	for _, c := range s.Ctors {
		parts = append(parts, c.Fields...)
	}
	return parts
}

// SortOf returns the sort of t, whose type variables stand for args.
func (w *World) SortOf(t o1.Type, args []*Sort) (*Sort, error) {
	return guarded(w, func() *Sort { return w.sortOf(t, args) })
}

func (w *World) sortOf(t o1.Type, args []*Sort) *Sort {
	s := w.buildSort(t, args, nil)
	w.checkSorts()
	return s
}

func (w *World) sortsOf(ts []o1.Type, args []*Sort) []*Sort {
	sorts := make([]*Sort, len(ts))
	for i, t := range ts {
		sorts[i] = w.sortOf(t, args)
	}
	return sorts
}

// buildSort is sortOf inside the fields of self, before any checks.
func (w *World) buildSort(t o1.Type, args []*Sort, self *Sort) *Sort {
	w.enter()
	defer w.leave()
	switch t := t.(type) {
	case o1.Basic:
		for _, s := range []*Sort{w.Int, w.Bool, w.Rat, w.Float} {
			if s.Type == t {
				return s
			}
		}
	case o1.TypeVar:
		if int(t) < len(args) {
			return args[t]
		}
	case *o1.RecType:
		// The gate demands the datatype's own parameters, in order.
		for i, arg := range t.Args {
			if arg != o1.Type(o1.TypeVar(i)) {
				unsupported("a datatype that recurs at other arguments")
			}
		}
		if self != nil {
			return self
		}
	default:
		var parts []*Sort
		for _, kid := range o1.TypeChildren(t) {
			parts = append(parts, w.buildSort(kid, args, self))
		}
		return w.compound(t, parts)
	}
	unsupported("a type that is not closed")
	return nil
}

// compound returns the sort that has the outermost form of shape and the given parts.
func (w *World) compound(shape o1.Type, parts []*Sort) *Sort {
	key := shapeKey(shape) + indexKey(parts)
	if s := w.sorts[key]; s != nil {
		return s
	}
	s := &Sort{Index: w.symbol(), Kind: DataSort, Type: o1.RebuildType(shape, Types(parts)), Args: parts}
	w.sorts[key] = s
	w.undo = append(w.undo, func() { delete(w.sorts, key) })
	w.unchecked = append(w.unchecked, s)
	switch shape := shape.(type) {
	case *o1.FunType:
		s.Kind = FunSort
	case *o1.RecordType:
		s.Ctors = []*Constructor{{Symbol: w.symbol(), Sort: s, Fields: parts}}
	case *o1.DataType:
		data := must(o1.LookupData(w.defs, shape.ID))
		if data.TypeVars != len(parts) {
			unsupported("a datatype with the wrong number of arguments")
		}
		for i, fields := range data.Ctors {
			c := &Constructor{Symbol: w.symbol(), Sort: s, Index: i}
			for _, field := range fields {
				c.Fields = append(c.Fields, w.buildSort(field, parts, s))
			}
			s.Ctors = append(s.Ctors, c)
		}
	}
	return s
}

func (w *World) funSort(dom, cod *Sort) *Sort {
	s := w.compound(&o1.FunType{}, []*Sort{dom, cod})
	w.checkSorts()
	return s
}

func shapeKey(shape o1.Type) string {
	switch shape := shape.(type) {
	case *o1.DataType:
		return "data " + string(shape.ID[:])
	case *o1.RecordType:
		var names []string
		for _, f := range shape.Fields {
			names = append(names, f.Name)
		}
		return fmt.Sprintf("record %q", names)
	}
	return "function"
}

func indexKey(sorts []*Sort) string {
	var b strings.Builder
	for _, s := range sorts {
		fmt.Fprint(&b, " ", s.Index)
	}
	return b.String()
}

// Types returns the Oath type of each sort.
func Types(sorts []*Sort) []o1.Type {
	var types []o1.Type
	for _, s := range sorts {
		types = append(types, s.Type)
	}
	return types
}

// checkSorts completes the new sorts. It refuses one with no value, since the
// logic assumes one, and one that recurs through a function, which has no size.
func (w *World) checkSorts() {
	fresh := w.unchecked
	w.unchecked = nil
	for _, s := range fresh {
		s.inside = map[*Sort]bool{}
		for todo := slices.Clone(s.Parts()); len(todo) > 0; todo = todo[1:] {
			if part := todo[0]; !s.inside[part] {
				w.enter()
				w.leave()
				s.inside[part] = true
				todo = append(todo, part.Parts()...)
			}
		}
		if s.Kind == FunSort && s.Recursive() {
			unsupported("a datatype that recurs through a function")
		}
	}
	empty := func(s *Sort) bool { return s.Kind == DataSort && s.Base == nil }
	for slices.ContainsFunc(fresh, empty) {
		var bases []*Constructor
		for _, s := range fresh {
			i := slices.IndexFunc(s.Ctors, func(c *Constructor) bool { return !slices.ContainsFunc(c.Fields, empty) })
			if empty(s) && i >= 0 {
				bases = append(bases, s.Ctors[i])
			}
		}
		if len(bases) == 0 {
			unsupported("a datatype with no value")
		}
		for _, c := range bases {
			c.Sort.Base = c
		}
	}
}
