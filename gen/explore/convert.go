package explore

import (
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// adopt returns v as a node of shape s. It returns nil if v has another type,
// holds a closure, or has more than room nodes. The node shares no memory with
// the machine that made v.
func (sp *space) adopt(s *shape, v eval.Value, room int) *node {
	return (&adoption{sp, room}).node(s, v)
}

// adoptInput returns the root for one value of each binder, or nil.
func (sp *space) adoptInput(values []eval.Value) *node {
	return sp.adopt(sp.root, sp.root.record.New(values...), maxNodes)
}

type adoption struct {
	*space
	room int
}

// kinds gives the kind of value that each form has.
var kinds = [...]eval.Kind{
	intForm: eval.IntKind, boolForm: eval.BoolKind, ratForm: eval.RatKind, floatForm: eval.FloatKind,
	functionForm: eval.NativeKind, recordForm: eval.RecordKind, dataForm: eval.DataKind, listForm: eval.DataKind,
}

func (a *adoption) node(s *shape, v eval.Value) *node {
	id, index := v.Ctor()
	a.room--
	if a.room < 0 || v.Kind() != kinds[s.form] || id != s.id {
		return nil
	}
	switch s.form {
	case functionForm:
		return a.function(s, v)
	case listForm:
		var elems []eval.Value
		for cell := v.Fields(); len(cell) > 0 && len(elems) <= a.room; cell = cell[1].Fields() {
			elems = append(elems, cell[0])
		}
		return a.compound(s, 0, elems, func(int) *shape { return s.elem })
	case recordForm, dataForm:
		if fields := s.ctors[index].fields; len(fields) == len(v.Fields()) {
			return a.compound(s, index, v.Fields(), func(i int) *shape { return fields[i] })
		}
		return nil
	}
	return leaf(s, v)
}

func (a *adoption) function(s *shape, v eval.Value) *node {
	if factor, offset, ok := v.Affine(); ok && s.takesAffine() {
		return leaf(s, eval.Affine(factor, offset))
	}
	entries, otherwise, ok := v.Table()
	if !ok {
		return nil
	}
	parts := []eval.Value{otherwise}
	for _, e := range entries {
		if s.keyed() {
			parts = append(parts, e.Key, e.Result)
		}
	}
	return a.compound(s, 0, parts, func(i int) *shape { return s.parts[1-i%2] })
}

func (s *shape) takesAffine() bool { return s.parts[0].form == intForm && s.parts[1].form == intForm }

func (a *adoption) compound(s *shape, ctor int, parts []eval.Value, shapeOf func(int) *shape) *node {
	kids := make([]*node, len(parts))
	for i, part := range parts {
		kids[i] = a.node(shapeOf(i), part)
		if kids[i] == nil {
			return nil
		}
	}
	return a.build(s, ctor, kids)
}

// terms returns a closed term for each kid of n.
func (n *node) terms() []o1.Term {
	terms := make([]o1.Term, len(n.kids))
	for i, kid := range n.kids {
		terms[i] = kid.term()
	}
	return terms
}

func (n *node) term() o1.Term {
	s, kids := n.shape, n.terms()
	switch s.form {
	case functionForm:
		return &o1.Lam{Param: s.parts[0].typ, Body: functionBody(n.value, kids)}
	case recordForm:
		record := &o1.Record{}
		for i, name := range n.value.FieldNames() {
			record.Fields = append(record.Fields, o1.FieldValue{Name: name, Value: kids[i]})
		}
		return record
	case dataForm:
		return s.ctorTerm(n.ctor, kids...)
	case listForm:
		list := s.ctorTerm(1 - s.cons)
		for _, elem := range slices.Backward(kids) {
			list = s.ctorTerm(s.cons, elem, list)
		}
		return list
	}
	scalar, _ := eval.ToTerm(nil, n.value, s.typ) // only a datatype could fail
	return scalar
}

func (s *shape) ctorTerm(index int, args ...o1.Term) o1.Term {
	return &o1.Ctor{Data: s.id, Index: index, TypeArgs: o1.TypeChildren(s.typ), Args: args}
}

// functionBody writes the function f, whose kids are given, as the body of a lambda.
func functionBody(f eval.Value, kids []o1.Term) (body o1.Term) {
	factor, offset, affine := f.Affine()
	if !affine {
		body = kids[0]
		for i := len(kids) - 2; i > 0; i -= 2 {
			body = &o1.If{Cond: prim(o1.OpEq, &o1.Var{}, kids[i]), Then: kids[i+1], Else: body}
		}
		return body
	}
	body = &o1.Var{}
	if factor != 1 {
		body = prim(o1.OpMul, &o1.Int{Value: big.NewInt(factor)}, body)
	}
	if offset != 0 {
		body = prim(o1.OpAdd, body, &o1.Int{Value: big.NewInt(offset)})
	}
	return body
}

func prim(op o1.Op, args ...o1.Term) o1.Term { return &o1.Prim{Op: op, Args: args} }
