package eval

import (
	"errors"
	"fmt"

	"github.com/oath/oath/o1"
)

// ErrNotLiteral reports a function, which [ToTerm] cannot write as a literal.
var ErrNotLiteral = errors.New("a function has no literal")

// maxTermNodes bounds the result of ToTerm, which unfolds shared nodes.
const maxTermNodes = 1 << 20

// ToTerm returns the literal that evaluates to the first-order value v, which
// has type t. A literal too deep or too large is a [*o1.LimitError].
func ToTerm(defs o1.Defs, v Value, t o1.Type) (o1.Term, error) {
	q := quoter{defs: defs}
	return q.term(v, t, 1)
}

type quoter struct {
	defs  o1.Defs
	nodes int
}

func (q *quoter) term(v Value, t o1.Type, depth int) (o1.Term, error) {
	if depth > o1.MaxDepth {
		return nil, &o1.LimitError{What: "the nesting depth of a literal", Max: o1.MaxDepth, Unit: "levels"}
	}
	if q.nodes++; q.nodes > maxTermNodes {
		return nil, &o1.LimitError{What: "a literal", Max: maxTermNodes, Unit: "nodes"}
	}
	switch v.Kind() {
	case IntKind:
		return &o1.Int{Value: v.BigInt()}, nil
	case BoolKind:
		return &o1.Bool{Value: v.Bool()}, nil
	case RatKind:
		return &o1.Rat{Value: v.Rat()}, nil
	case FloatKind:
		return &o1.Float{Value: v.Float()}, nil
	case DataKind:
		return q.data(v, t, depth)
	case RecordKind:
		return q.record(v, t, depth)
	}
	return nil, ErrNotLiteral
}

func (q *quoter) data(v Value, t o1.Type, depth int) (o1.Term, error) {
	id, index := v.Ctor()
	def, err := o1.LookupData(q.defs, id)
	if err != nil {
		return nil, err
	}
	instance, ok := t.(*o1.DataType)
	if !ok || instance.ID != id || index >= len(def.Ctors) {
		return nil, fmt.Errorf("%w: unexpected constructor %d of #%s", ErrIllTyped, index, id.Short())
	}
	args, err := q.fields(v, def.Fields(instance, index), depth)
	if err != nil {
		return nil, err
	}
	return &o1.Ctor{Data: id, Index: index, TypeArgs: instance.Args, Args: args}, nil
}

func (q *quoter) record(v Value, t o1.Type, depth int) (o1.Term, error) {
	values, err := q.fields(v, o1.TypeChildren(t), depth)
	if err != nil {
		return nil, err
	}
	record := &o1.Record{}
	for i, name := range v.FieldNames() {
		record.Fields = append(record.Fields, o1.FieldValue{Name: name, Value: values[i]})
	}
	return record, nil
}

func (q *quoter) fields(v Value, types []o1.Type, depth int) (terms []o1.Term, err error) {
	if len(types) != len(v.obj.fields) {
		return nil, fmt.Errorf("%w: %d fields where the type has %d", ErrIllTyped, len(v.obj.fields), len(types))
	}
	for i, field := range v.obj.fields {
		term, err := q.term(field, types[i], depth+1)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return terms, nil
}

// FromTerm returns the value of a literal: a term made only of numbers,
// booleans, constructors and records. It reports false for any other term.
func FromTerm(t o1.Term) (v Value, ok bool) {
	switch t := t.(type) {
	case *o1.Ctor:
		fields, ok := fromTerms(t.Args)
		return NewDatatype(t.Data).New(t.Index, fields...), ok
	case *o1.Record:
		fields, ok := fromTerms(o1.Children(t))
		return shapeOf(t).New(fields...), ok
	}
	return scalar(t)
}

func fromTerms(terms []o1.Term) (values []Value, ok bool) {
	values = make([]Value, len(terms))
	for i, t := range terms {
		values[i], ok = FromTerm(t)
		if !ok {
			return nil, false
		}
	}
	return values, true
}

func scalar(t o1.Term) (v Value, ok bool) {
	switch t := t.(type) {
	case *o1.Int:
		return BigInt(t.Value), true
	case *o1.Bool:
		return Bool(t.Value), true
	case *o1.Rat:
		return Rat(t.Value), true
	case *o1.Float:
		return Float(t.Value), true
	}
	return Value{}, false
}

func shapeOf(t *o1.Record) *RecordShape {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return &RecordShape{names}
}
