// Package gotype gives each Oath type its Go type, and writes the declarations.
//
// Compiled code works on the very types that callers see, so nothing is
// converted on the way in or out.
package gotype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A Kind is a way of holding a value in Go.
type Kind uint8

// The kinds.
const (
	Int Kind = iota
	Bool
	Float
	Rat
	Str
	List   // a slice of Args[0]
	Enum   // a named int
	Struct // a record, a Pair, an Option, a Result or a lone constructor
	Sum    // an interface, or a pointer to a lone constructor that contains itself
	Func   // from the other Args to the last
	Param  // type parameter N of an exported function
	Cell   // a pointer to constructor N of Args[0]
	Buffer // a list or string of type Args[0] that is being built
)

// A Type belongs to a [Set], in which equal types are one pointer.
type Type struct {
	Kind Kind
	Data *tree.Data // nil for a record
	Args []*Type    // for a record, the types of its fields
	N    int

	Params  uint64 // a bit for each type parameter that it mentions
	Bytes   int    // about how large a value is
	Nodes   int    // the size of the type as it is written
	Exposed bool   // callers can make one

	set     *Set
	id      int
	fields  []string // of a record
	members [][]Member
	name    string // of a record that has a struct to itself
}

// A Member is a field of a Go struct.
type Member struct {
	boundary.Field
	Type *Type
}

// TooLarge is the panic for a type that is too large to write in Go.
type TooLarge struct{}

// The limits on a type.
const (
	maxNodes  = 2000
	maxBytes  = 1 << 20
	MaxParams = 64
)

// A Set makes and names the types of one generated package.
type Set struct {
	Source *tree.Program
	Names  *Names
	Big    bool // Int is *big.Int

	Int, Bool, Float, Rat *Type

	types     map[string]*Type
	instances map[string]*Instance
	decls     map[*tree.Data]*dataDecl
	families  map[string]*family
	pending   []func(*strings.Builder) // declarations to write
}

// NewSet returns a set for the types of source.
func NewSet(source *tree.Program, big bool) *Set {
	s := &Set{
		Source: source, Names: newNames(), Big: big,
		types: map[string]*Type{}, instances: map[string]*Instance{},
		decls: map[*tree.Data]*dataDecl{}, families: map[string]*family{},
	}
	s.Int, s.Bool, s.Float, s.Rat = s.make(Type{Kind: Int}), s.make(Type{Kind: Bool}), s.make(Type{Kind: Float}), s.make(Type{Kind: Rat})
	for _, d := range source.Datas {
		for i, fields := range d.Ctors {
			if d.Inline(i) {
				fields = o1.TypeChildren(fields[0])
			}
			for _, field := range fields {
				s.noteOpenRecords(field)
			}
		}
	}
	return s
}

func key(types []*Type) string {
	var b []byte
	for _, t := range types {
		b = fmt.Append(b, t.id, " ")
	}
	return string(b)
}

func (s *Set) make(t Type) *Type {
	k := fmt.Sprintf("%d %p %d %s%q", t.Kind, t.Data, t.N, key(t.Args), t.fields)
	if known := s.types[k]; known != nil {
		return known
	}
	t.set, t.Nodes, t.Bytes = s, 1, 8
	for _, arg := range t.Args {
		t.Params, t.Nodes = t.Params|arg.Params, t.Nodes+arg.Nodes
	}
	switch t.Kind {
	case Param:
		t.Params, t.Bytes = 1<<t.N, 32
	case Str, Sum:
		t.Bytes = 16
	case List, Buffer:
		t.Bytes = 24
	case Struct:
		for _, m := range t.Members(0) {
			t.Bytes += m.Type.Bytes
		}
		t.Bytes -= 8
	}
	if t.Nodes > maxNodes || t.Bytes > maxBytes {
		panic(TooLarge{})
	}
	t.id, s.types[k] = len(s.types), &t
	return &t
}

// An Instance gives types to the type variables of a definition.
type Instance struct {
	Args []*Type
	set  *Set
	memo map[o1.Type]*Type
}

// Instance returns the one instance with the given types.
func (s *Set) Instance(args ...*Type) *Instance {
	k := key(args)
	if s.instances[k] == nil {
		s.instances[k] = &Instance{Args: args, set: s, memo: map[o1.Type]*Type{}}
	}
	return s.instances[k]
}

// Generic returns the instance in which n variables are type parameters.
func (s *Set) Generic(n int) *Instance {
	if n > MaxParams {
		panic(TooLarge{})
	}
	args := make([]*Type, n)
	for i := range args {
		args[i] = s.make(Type{Kind: Param, N: i})
	}
	return s.Instance(args...)
}

// All is [Instance.Of] for several types.
func (in *Instance) All(ts []o1.Type) []*Type {
	types := make([]*Type, len(ts))
	for i, t := range ts {
		types[i] = in.Of(t)
	}
	return types
}

// Of returns the Go type for t. It may panic with [TooLarge].
func (in *Instance) Of(t o1.Type) *Type {
	if in.memo[t] == nil {
		in.memo[t] = in.convert(t)
	}
	return in.memo[t]
}

func (in *Instance) convert(t o1.Type) *Type {
	s := in.set
	switch t := t.(type) {
	case o1.Basic:
		return map[o1.Basic]*Type{o1.IntType: s.Int, o1.BoolType: s.Bool, o1.FloatType: s.Float, o1.RatType: s.Rat}[t]
	case o1.TypeVar:
		return in.Args[t]
	case *o1.FunType:
		args := []*Type{in.Of(t.Dom), in.Of(t.Cod)}
		if args[1].Kind == Func {
			args = append(args[:1], args[1].Args...)
		}
		return s.make(Type{Kind: Func, Args: args})
	case *o1.RecordType:
		return s.make(Type{Kind: Struct, Args: in.All(o1.TypeChildren(t)), fields: fieldNames(t)})
	}
	data := t.(*o1.DataType)
	return s.data(s.Source.Data(data.ID), in.All(data.Args))
}

func fieldNames(t *o1.RecordType) []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}

func (s *Set) data(d *tree.Data, args []*Type) *Type {
	kind := Struct
	switch {
	case d.Form == boundary.List:
		kind = List
	case d.Form == boundary.Str:
		kind = Str
	case d.Form == boundary.Enum:
		kind = Enum
	case d.Form == boundary.Sum || d.Recursive:
		kind = Sum
	}
	return s.make(Type{Kind: kind, Data: d, Args: args})
}

// Oath undoes [Instance.Of], for a type that has no type parameter.
func (t *Type) Oath() o1.Type {
	args := make([]o1.Type, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.Oath()
	}
	switch {
	case t.Data != nil:
		return &o1.DataType{ID: t.Data.ID, Args: args}
	case t.Kind == Func:
		return o1.Arrow(args[:len(args)-1], args[len(args)-1])
	case t.Kind == Struct:
		return o1.RebuildType(t.recordType(), args)
	}
	return map[Kind]o1.Basic{Int: o1.IntType, Bool: o1.BoolType, Float: o1.FloatType, Rat: o1.RatType}[t.Kind]
}

// recordType has the names of a record's fields, and no types.
func (t *Type) recordType() *o1.RecordType {
	record := &o1.RecordType{}
	for _, name := range t.fields {
		record.Fields = append(record.Fields, o1.FieldType{Name: name})
	}
	return record
}

// Is reports whether t is a datatype of the given form.
func (t *Type) Is(form boundary.Form) bool { return t.Data != nil && t.Data.Form == form }

// Ctors returns the number of t's constructors.
func (t *Type) Ctors() int { return len(t.Data.Ctors) }

// Elem returns the type of the elements of a list or string.
func (t *Type) Elem() *Type {
	if t.Kind == Str {
		return t.set.Int
	}
	return t.Args[0]
}

// Cell returns the type of a pointer to a constructor of the Sum t.
func (t *Type) Cell(ctor int) *Type { return t.set.make(Type{Kind: Cell, Args: []*Type{t}, N: ctor}) }

// Buffer returns the type in which the list or string t is built.
func (t *Type) Buffer() *Type { return t.set.make(Type{Kind: Buffer, Args: []*Type{t}}) }

// After returns the type of the function t once it has had n arguments.
func (t *Type) After(n int) *Type {
	if n == len(t.Args)-1 {
		return t.Args[n]
	}
	return t.set.make(Type{Kind: Func, Args: t.Args[n:]})
}

// Members returns the fields of a Struct, or of one constructor of a Sum.
func (t *Type) Members(ctor int) []Member {
	if t.members == nil {
		t.members = make([][]Member, 1)
		if t.Kind == Sum {
			t.members = make([][]Member, t.Ctors())
		}
	}
	if t.members[ctor] == nil {
		fields, types := t.layout(ctor)
		members := make([]Member, len(fields))
		for i := range members {
			members[i] = Member{fields[i], types[i]}
		}
		t.members[ctor] = members
	}
	return t.members[ctor]
}

func (t *Type) layout(ctor int) ([]boundary.Field, []*Type) {
	switch {
	case t.Data == nil:
		return boundary.RecordFields(t.recordType()), t.Args
	case t.Is(boundary.Option):
		return []boundary.Field{{Name: "Value"}, {Name: "Valid"}}, []*Type{t.Args[0], t.set.Bool}
	case t.Is(boundary.Result):
		return []boundary.Field{{Name: "Value"}, {Name: "Err"}, {Name: "OK"}}, []*Type{t.Args[0], t.Args[1], t.set.Bool}
	}
	fields, inline := boundary.Fields(t.Data.Form, t.Data.Ctors[ctor])
	if inline {
		return fields, t.Fields(ctor)[0].Args
	}
	return fields, t.Fields(ctor)
}

// Fields returns the types of a constructor's fields, as Oath has them.
func (t *Type) Fields(ctor int) []*Type {
	self := &o1.DataType{ID: t.Data.ID}
	for i := range t.Args {
		self.Args = append(self.Args, o1.TypeVar(i))
	}
	return t.set.Instance(t.Args...).All(t.Data.Fields(self, ctor))
}

// Curried reports whether Go's type for some member differs from what Members
// says: a function whose result is a type parameter is not uncurried further
// when that parameter stands for a function.
func (t *Type) Curried() bool {
	var curried func(o1.Type) bool
	curried = func(field o1.Type) bool {
		if params, result := o1.SplitArrow(field); len(params) > 0 {
			if v, ok := result.(o1.TypeVar); ok && t.Args[v].Kind == Func {
				return true
			}
		}
		return slices.ContainsFunc(o1.TypeChildren(field), curried)
	}
	isFunc := func(arg *Type) bool { return arg.Kind == Func }
	return t.Data != nil && slices.ContainsFunc(t.Args, isFunc) && slices.ContainsFunc(slices.Concat(t.Data.Ctors...), curried)
}

// Parts returns the types that a value of type t holds, takes or gives directly.
func (t *Type) Parts() (parts []*Type) {
	switch t.Kind {
	case List, Func:
		return t.Args
	case Struct, Sum:
		t.Members(0)
		for ctor := range t.members {
			for _, m := range t.Members(ctor) {
				parts = append(parts, m.Type)
			}
		}
	}
	return parts
}

// Reach lists roots, and then the parts of each listed type for which enter
// holds. A nil enter always does.
func Reach(enter func(*Type) bool, roots ...*Type) (all []*Type) {
	seen := map[*Type]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		if t := pending[0]; !seen[t] {
			seen[t], all = true, append(all, t)
			if enter == nil || enter(t) {
				pending = append(pending, t.Parts()...)
			}
		}
	}
	return all
}

// Holds reports whether t or any part of it is of the given kind.
func (t *Type) Holds(kind Kind) bool {
	return slices.ContainsFunc(Reach(nil, t), func(part *Type) bool { return part.Kind == kind })
}

// IsNode reports whether t is a datatype that contains itself, other than a
// list or string.
func (t *Type) IsNode() bool { return t.Kind == Sum && t.Data.Recursive }

// IsPointer reports whether t is a *big.Rat or a *big.Int.
func (t *Type) IsPointer() bool { return t.Kind == Rat || t.Kind == Int && t.set.Big }
