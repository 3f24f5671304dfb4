package call

import (
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Kind says how values of a type cross the boundary.
type Kind int

// The kinds. Those from List on are the forms of package boundary, with a record
// and a Pair as a Struct.
const (
	Int Kind = iota
	Bool
	Rat
	Float
	Function
	Variable
	List
	Str
	Option
	Result
	Enum
	Struct
	Sum
)

var (
	basicKinds = map[o1.Basic]Kind{o1.IntType: Int, o1.BoolType: Bool, o1.RatType: Rat, o1.FloatType: Float}
	formKinds  = map[boundary.Form]Kind{
		boundary.List: List, boundary.Str: Str, boundary.Option: Option, boundary.Result: Result,
		boundary.Enum: Enum, boundary.Struct: Struct, boundary.Pair: Struct, boundary.Sum: Sum,
	}
)

// An oathType is a type with all that its values need looked up. A recursive one
// refers to itself.
type oathType struct {
	kind     Kind
	text     string // as source has it
	name     string // of a datatype
	variable o1.TypeVar
	ctors    []*ctor     // a record has one
	parts    []*oathType // of a function: its domain and codomain
}

// A ctor is a constructor as a struct shows it: one whose lone field is a record has
// that record's fields.
type ctor struct {
	name    string
	index   int
	members []boundary.Field
	types   []*oathType // of the members

	data   *eval.Datatype    // nil for a record
	record *eval.RecordShape // of a record, or of the lone field
}

func (c *ctor) build(members ...eval.Value) eval.Value {
	switch {
	case c.record == nil:
		return c.data.New(c.index, members...)
	case c.data == nil:
		return c.record.New(members...)
	}
	return c.data.New(c.index, c.record.New(members...))
}

// open undoes build.
func (c *ctor) open(v eval.Value) []eval.Value {
	if c.data != nil && c.record != nil {
		return v.Fields()[0].Fields()
	}
	return v.Fields()
}

// ctorOf returns the constructor of v, which is a value of t.
func (t *oathType) ctorOf(v eval.Value) *ctor {
	_, index := v.Ctor()
	return t.ctors[index]
}

// elem returns the type that a List or an Option holds.
func (t *oathType) elem() *oathType { return t.ctors[1].types[0] }

// list returns the list of elems, for a type of kind List.
func (t *oathType) list(elems []eval.Value) eval.Value {
	v := t.ctors[0].build()
	for _, elem := range slices.Backward(elems) {
		v = t.ctors[1].data.New(1, elem, v)
	}
	return v
}

// maxTypes bounds the distinct types under one signature.
const maxTypes = 1 << 14

// A resolver makes one oathType for each type.
type resolver struct {
	printer syntax.Printer
	known   map[string]*oathType // by encoding
}

func (r *resolver) resolve(t o1.Type) (*oathType, error) {
	key, err := o1.EncodeType(t)
	if known := r.known[string(key)]; known != nil || err != nil {
		return known, err
	}
	if len(r.known) == maxTypes {
		return nil, &o1.LimitError{What: "the number of types in a signature", Max: maxTypes, Unit: "types"}
	}
	resolved := &oathType{text: r.printer.Type(t)}
	r.known[string(key)] = resolved
	switch t := t.(type) {
	case o1.Basic:
		resolved.kind = basicKinds[t]
	case o1.TypeVar:
		resolved.kind, resolved.variable = Variable, t
	case *o1.FunType:
		resolved.kind = Function
		resolved.parts, err = r.resolveAll(o1.TypeChildren(t))
	case *o1.RecordType:
		c := &ctor{members: boundary.RecordFields(t), record: recordShape(t)}
		resolved.kind, resolved.ctors = Struct, []*ctor{c}
		c.types, err = r.resolveAll(o1.TypeChildren(t))
	case *o1.DataType:
		err = r.declare(resolved, t)
	}
	return resolved, err
}

func (r *resolver) resolveAll(types []o1.Type) (all []*oathType, err error) {
	for _, t := range types {
		resolved, err := r.resolve(t)
		if err != nil {
			return nil, err
		}
		all = append(all, resolved)
	}
	return all, nil
}

func recordShape(t *o1.RecordType) *eval.RecordShape {
	var names []string
	for _, f := range t.Fields {
		names = append(names, f.Name)
	}
	return eval.NewRecordShape(names...)
}

func (r *resolver) declare(resolved *oathType, t *o1.DataType) error {
	def, err := o1.LookupData(r.printer.Env, t.ID)
	if err != nil {
		return err
	}
	meta, err := r.printer.Env.Meta(t.ID)
	if err != nil {
		return err
	}
	// In a store, datatypes of one shape are one object. A later one in the shape of
	// Str must not turn every string into something else.
	resolved.name = meta.Name
	for _, alias := range meta.AllNames() {
		if boundary.Classify(def, meta.Naming(alias).Ctors) >= boundary.List {
			resolved.name = alias
		}
	}
	names := slices.Concat(meta.Naming(resolved.name).Ctors, make([]string, len(def.Ctors)))[:len(def.Ctors)]
	form, data := boundary.Classify(def, names), eval.NewDatatype(t.ID)
	resolved.kind = formKinds[form]
	for i, declared := range def.Ctors {
		c, types := &ctor{name: names[i], index: i, data: data}, def.Fields(t, i)
		members, inline := boundary.Fields(form, declared)
		if inline {
			c.record, types = recordShape(types[0].(*o1.RecordType)), o1.TypeChildren(types[0])
		}
		c.members, resolved.ctors = members, append(resolved.ctors, c)
		c.types, err = r.resolveAll(types)
		if err != nil {
			return err
		}
	}
	return nil
}
