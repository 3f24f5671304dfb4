package o1

import (
	"slices"
	"strings"
)

// A Type is one of [Basic], [TypeVar], [*FunType], [*DataType], [*RecType] and
// [*RecordType] (SPEC §1.2). Compare types with [EqualTypes], not ==.
type Type interface{ isType() }

// A Basic is a type with no parts. Its value is its tag.
type Basic uint8

// The basic types.
const (
	IntType   Basic = 0x01
	BoolType  Basic = 0x02
	RatType   Basic = 0x09
	FloatType Basic = 0x0A
)

// String returns the type's name in source, such as "Int".
func (b Basic) String() string {
	switch b {
	case IntType:
		return "Int"
	case BoolType:
		return "Bool"
	case RatType:
		return "Rat"
	case FloatType:
		return "Float"
	}
	return "?"
}

func (b Basic) valid() bool { return b.String() != "?" }

// A TypeVar is a type parameter of the enclosing definition, counted from the
// first.
type TypeVar int

// A FunType is the type of functions from Dom to Cod.
type FunType struct{ Dom, Cod Type }

// A DataType is a stored datatype applied to type arguments.
type DataType struct {
	ID   ID
	Args []Type
}

// A RecType is the datatype being defined, inside its own fields.
type RecType struct{ Args []Type }

// A RecordType has its fields in strictly ascending bytewise order of name.
type RecordType struct{ Fields []FieldType }

// A FieldType is one field of a [RecordType].
type FieldType struct {
	Name string
	Type Type
}

func (Basic) isType()       {}
func (TypeVar) isType()     {}
func (*FunType) isType()    {}
func (*DataType) isType()   {}
func (*RecType) isType()    {}
func (*RecordType) isType() {}

// Index returns the position of the named field, or -1.
func (t *RecordType) Index(name string) int {
	i, ok := slices.BinarySearchFunc(t.Fields, name, func(f FieldType, name string) int {
		return strings.Compare(f.Name, name)
	})
	if !ok {
		return -1
	}
	return i
}

// Arrow returns the curried type of functions from params to result.
func Arrow(params []Type, result Type) Type {
	for _, p := range slices.Backward(params) {
		result = &FunType{Dom: p, Cod: result}
	}
	return result
}

// SplitArrow undoes [Arrow], taking every arrow of t: result is no function.
func SplitArrow(t Type) (params []Type, result Type) {
	for {
		f, ok := t.(*FunType)
		if !ok {
			return params, t
		}
		params, t = append(params, f.Dom), f.Cod
	}
}
