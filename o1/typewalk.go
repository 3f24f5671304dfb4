package o1

import "slices"

// TypeChildren returns the direct parts of t. The caller must not change the
// slice.
func TypeChildren(t Type) []Type {
	switch t := t.(type) {
	case *FunType:
		return []Type{t.Dom, t.Cod}
	case *DataType:
		return t.Args
	case *RecType:
		return t.Args
	case *RecordType:
		kids := make([]Type, len(t.Fields))
		for i, f := range t.Fields {
			kids[i] = f.Type
		}
		return kids
	}
	return nil
}

// RebuildType is [Rebuild] for types.
func RebuildType(t Type, kids []Type) Type {
	switch t := t.(type) {
	case *FunType:
		return &FunType{Dom: kids[0], Cod: kids[1]}
	case *DataType:
		return &DataType{ID: t.ID, Args: kids}
	case *RecType:
		return &RecType{Args: kids}
	case *RecordType:
		fields := make([]FieldType, len(kids))
		for i, f := range t.Fields {
			fields[i] = FieldType{Name: f.Name, Type: kids[i]}
		}
		return &RecordType{Fields: fields}
	}
	return t
}

// Subst replaces type variable i in t by args[i], and leaves variables past
// the end of args. The result shares args and the unchanged parts of t, so the
// cost does not depend on the size of args.
func Subst(t Type, args []Type) Type {
	if len(args) == 0 {
		return t
	}
	return substitution{args: args}.apply(t)
}

// A substitution fills in type variables and, if self is set, rec.
type substitution struct {
	args []Type
	self *DataType
}

func (s substitution) apply(t Type) Type {
	switch t := t.(type) {
	case Basic:
		return t
	case TypeVar:
		if 0 <= t && int(t) < len(s.args) {
			return s.args[t]
		}
		return t
	case *RecType:
		// The gate admits rec only at the datatype's own parameters.
		if s.self != nil {
			return s.self
		}
	}
	kids := TypeChildren(t)
	var changed []Type
	for i, kid := range kids {
		if next := s.apply(kid); next != kid {
			if changed == nil {
				changed = slices.Clone(kids)
			}
			changed[i] = next
		}
	}
	if changed == nil {
		return t
	}
	return RebuildType(t, changed)
}

// EqualTypes reports whether a and b are the same type. Types that share
// nodes, as inferred ones do, are compared without being unfolded.
func EqualTypes(a, b Type) bool {
	var c typeComparison
	return c.equal(a, b)
}

// smallType is the number of nodes that a comparison visits before it pays for
// remembering pairs.
const smallType = 64

type typeComparison struct {
	visited int
	same    map[[2]Type]bool
}

func (c *typeComparison) equal(a, b Type) bool {
	if a == b {
		return true
	}
	c.visited++
	if c.visited > smallType {
		if c.same == nil {
			c.same = map[[2]Type]bool{}
		}
		// Marking the pair early is safe: any difference ends the comparison.
		if c.same[[2]Type{a, b}] {
			return true
		}
		c.same[[2]Type{a, b}] = true
	}
	switch a := a.(type) {
	case *FunType:
		b, ok := b.(*FunType)
		return ok && c.equal(a.Dom, b.Dom) && c.equal(a.Cod, b.Cod)
	case *DataType:
		b, ok := b.(*DataType)
		return ok && a.ID == b.ID && slices.EqualFunc(a.Args, b.Args, c.equal)
	case *RecType:
		b, ok := b.(*RecType)
		return ok && slices.EqualFunc(a.Args, b.Args, c.equal)
	case *RecordType:
		b, ok := b.(*RecordType)
		return ok && slices.EqualFunc(a.Fields, b.Fields, func(x, y FieldType) bool {
			return x.Name == y.Name && c.equal(x.Type, y.Type)
		})
	}
	return false
}
