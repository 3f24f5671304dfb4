package types

import (
	"slices"

	"github.com/oath/oath/o1"
)

// wellFormed checks types that are written outside a data definition. at is
// the term that holds them, if any.
func (c *checker) wellFormed(at o1.Term, ts ...o1.Type) {
	for _, t := range ts {
		c.formed(at, t, false)
	}
}

// formed checks variable bounds, data references and their arity, the order
// of record fields, and the placement of rec.
func (c *checker) formed(at o1.Term, t o1.Type, inData bool) {
	switch t := t.(type) {
	case o1.Basic:
		if t != o1.IntType && t != o1.BoolType && t != o1.RatType && t != o1.FloatType {
			panic(reject(Malformed, at, "unknown basic type"))
		}
	case o1.TypeVar:
		if t < 0 || int(t) >= c.typeVars {
			panic(rejectType(Malformed, at, t, "type variable %v is not in scope"))
		}
	case *o1.FunType:
		c.formed(at, t.Dom, inData)
		c.formed(at, t.Cod, inData)
	case *o1.DataType:
		if n := c.lookupData(t.ID).TypeVars; n != len(t.Args) {
			panic(rejectType(Malformed, at, t, "%v should have %d type arguments", n))
		}
		for _, arg := range t.Args {
			c.formed(at, arg, inData)
		}
	case *o1.RecordType:
		for i, f := range t.Fields {
			if i > 0 && t.Fields[i-1].Name >= f.Name {
				panic(rejectType(Malformed, at, t, "the fields of %v are not in ascending order"))
			}
			c.formed(at, f.Type, inData)
		}
	case *o1.RecType:
		if !inData {
			panic(reject(Malformed, at, "rec outside a data definition"))
		}
		c.regular(t)
	default:
		panic(reject(Malformed, at, "missing type"))
	}
}

// regular requires that rec is applied to exactly the type parameters.
func (c *checker) regular(t *o1.RecType) {
	ok := len(t.Args) == c.typeVars
	for i, arg := range t.Args {
		ok = ok && arg == o1.TypeVar(i)
	}
	if !ok {
		panic(rejectType(IrregularRec, nil, t, "%v: a datatype may mention itself only with its own type parameters, in order"))
	}
}

func (c *checker) data(d *o1.Data) {
	if len(d.Ctors) == 0 {
		panic(reject(NoConstructors, nil, "a datatype needs at least one constructor"))
	}
	c.typeVars = d.TypeVars
	for _, fields := range d.Ctors {
		for _, field := range fields {
			c.formed(nil, field, true)
			c.positive(field, false, nil)
		}
	}
}

// positive enforces strict positivity. Polarity flips in each function domain.
// Inside a container with arrows, named by opaque, it is unknown, so rec may
// not stand there at all: flipping it back would admit a datatype that loops
// with no recursive call.
func (c *checker) positive(t o1.Type, negative bool, opaque *o1.DataType) {
	switch t := t.(type) {
	case *o1.RecType:
		if opaque != nil {
			panic(rejectType(NegativeRec, nil, t, "strict positivity: %v stands inside %v, which holds functions", opaque.ID))
		}
		if negative {
			panic(rejectType(NegativeRec, nil, t, "strict positivity: %v stands to the left of an arrow"))
		}
		return
	case *o1.FunType:
		c.positive(t.Dom, !negative, opaque)
		c.positive(t.Cod, negative, opaque)
		return
	case *o1.DataType:
		if opaque == nil && len(t.Args) > 0 && c.declaresArrow(t.ID) {
			opaque = t
		}
	}
	for _, part := range o1.TypeChildren(t) {
		c.positive(part, negative, opaque)
	}
}

// declaresArrow reports whether a datatype has an arrow in its fields, or in
// those of any datatype that they mention.
func (c *checker) declaresArrow(id o1.ID) bool {
	found, known := c.dataHasArrow[id]
	if !known {
		found = slices.ContainsFunc(slices.Concat(c.lookupData(id).Ctors...), c.reachesArrow)
		if c.dataHasArrow == nil {
			c.dataHasArrow = map[o1.ID]bool{}
		}
		c.dataHasArrow[id] = found
	}
	return found
}

func (c *checker) reachesArrow(t o1.Type) bool {
	switch t := t.(type) {
	case *o1.FunType:
		return true
	case *o1.DataType:
		if c.declaresArrow(t.ID) {
			return true
		}
	}
	return slices.ContainsFunc(o1.TypeChildren(t), c.reachesArrow)
}
