// Package boundary says how Oath's types and names look from Go and in JSON.
// Generated code and the checked call both follow it, so they agree.
//
// [Classify] gives a datatype's [Form], [Fields] the members of a
// constructor's struct, and [GoName] the spelling of a name. Int is int64 and
// a JSON number. Rat is *big.Rat and a string such as "3/4" or "2". Float is
// float64 and a number, or one of "NaN", "+Inf" and "-Inf". A record is a
// struct and an object, keyed by the names as written.
package boundary

import (
	"slices"
	"strconv"

	"github.com/oath/oath/o1"
)

// A Form is the way in which a datatype crosses the boundary.
type Form int

const (
	// Sum is a sealed interface, with a pointer to a struct for each
	// constructor. Its JSON is "Ctor" for a constructor with no field,
	// {"Ctor": x} for one field, and {"Ctor": [x, y]} for more.
	Sum Form = iota
	// Enum has several constructors and no field. It is an integer counted
	// from 0, and in JSON the constructor's name.
	Enum
	// Struct has one constructor. It is a struct of its [Fields], and in JSON
	// an object of their keys.
	Struct
	// List is a slice and an array.
	List
	// Str is a string.
	Str
	// Option is struct{Value T; Valid bool}. Its JSON is null or the value,
	// but {"Some": x} where x is itself an Option.
	Option
	// Result is struct{Value T; Err E; OK bool}, with the JSON of a Sum.
	Result
	// Pair is struct{First A; Second B}, with the keys "first" and "second".
	Pair
)

// standard holds the datatypes that have a form of their own.
var standard = []struct {
	form  Form
	ctors []string
	data  o1.Data
}{
	{List, []string{"Nil", "Cons"}, o1.Data{TypeVars: 1, Ctors: [][]o1.Type{{}, {o1.TypeVar(0), &o1.RecType{Args: []o1.Type{o1.TypeVar(0)}}}}}},
	{Str, []string{"SNil", "SCons"}, o1.Data{Ctors: [][]o1.Type{{}, {o1.IntType, &o1.RecType{}}}}},
	{Option, []string{"None", "Some"}, o1.Data{TypeVars: 1, Ctors: [][]o1.Type{{}, {o1.TypeVar(0)}}}},
	{Result, []string{"Ok", "Err"}, o1.Data{TypeVars: 2, Ctors: [][]o1.Type{{o1.TypeVar(0)}, {o1.TypeVar(1)}}}},
	{Pair, []string{"Pair"}, o1.Data{TypeVars: 2, Ctors: [][]o1.Type{{o1.TypeVar(0), o1.TypeVar(1)}}}},
}

// Classify returns the form of d, whose constructors have the given names.
//
// A standard form needs the standard library's names as well as its shape:
// (data Digits [] (End) (More Int Digits)) has the hash of Str, and is no text.
func Classify(d *o1.Data, ctors []string) Form {
	sameFields := func(a, b []o1.Type) bool { return slices.EqualFunc(a, b, o1.EqualTypes) }
	for _, s := range standard {
		if d.TypeVars == s.data.TypeVars && slices.Equal(ctors, s.ctors) && slices.EqualFunc(d.Ctors, s.data.Ctors, sameFields) {
			return s.form
		}
	}
	switch {
	case len(d.Ctors) == 1:
		return Struct
	case slices.ContainsFunc(d.Ctors, func(fields []o1.Type) bool { return len(fields) > 0 }):
		return Sum
	}
	return Enum
}

// A Field is one member of a struct.
type Field struct {
	Name string // in Go
	Key  string // in JSON
}

// Fields returns the members of the struct for a constructor, given its field
// types as declared. A lone field is Value, and several are F1, F2 and so on.
// If the lone field is a record, the struct has the record's fields in its
// place, and inline is true.
func Fields(form Form, declared []o1.Type) (fields []Field, inline bool) {
	if form == Pair {
		return []Field{{"First", "first"}, {"Second", "second"}}, false
	}
	if len(declared) == 1 {
		if record, ok := declared[0].(*o1.RecordType); ok {
			return RecordFields(record), true
		}
		return []Field{{"Value", "value"}}, false
	}
	for i := range declared {
		n := strconv.Itoa(i + 1)
		fields = append(fields, Field{"F" + n, "f" + n})
	}
	return fields, false
}

// RecordFields returns the members of a record's struct. Where names have one
// spelling in Go, each after the first gains an underscore more.
func RecordFields(t *o1.RecordType) []Field {
	taken := map[string]bool{"MarshalJSON": true, "UnmarshalJSON": true}
	fields := make([]Field, len(t.Fields))
	for i, f := range t.Fields {
		name := GoName(f.Name)
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		fields[i] = Field{name, f.Name}
	}
	return fields
}
