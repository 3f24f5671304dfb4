package types

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A type is written once and may be used at every node, and an inferred type
// shares its parts. The questions in this file would take quadratic or
// exponential time if their answers on large types were not kept.

// smallType is the encoded size up to which asking again is cheaper than
// remembering.
const smallType = 512

func small(t o1.Type) bool { return spend(smallType, t) >= 0 }

// spend subtracts the encoded size of t (SPEC §1.2) from budget, and stops
// early once that is negative.
func spend(budget int, t o1.Type) int {
	const tag, count, hash = 1, 4, len(o1.ID{})
	budget -= tag
	if budget < 0 {
		return budget
	}
	switch t := t.(type) {
	case o1.TypeVar:
		budget -= count
	case *o1.FunType:
		budget = spend(spend(budget, t.Dom), t.Cod)
	case *o1.DataType:
		budget -= hash + count
		for i := 0; i < len(t.Args) && budget >= 0; i++ {
			budget = spend(budget, t.Args[i])
		}
	case *o1.RecordType:
		budget -= count
		for i := 0; i < len(t.Fields) && budget >= 0; i++ {
			budget = spend(budget-count-len(t.Fields[i].Name), t.Fields[i].Type)
		}
	}
	return budget
}

// account charges inferred type arguments to the object that they will be
// written into. Each call can double a type, so a short source can pass the
// limit.
func (c *checker) account(typeArgs []o1.Type) {
	for _, t := range typeArgs {
		left := spend(o1.MaxObjectBytes-c.inferredBytes, t)
		if left < 0 {
			panic(bailout{&o1.LimitError{What: "the size of the object with its inferred type arguments", Max: o1.MaxObjectBytes, Unit: "bytes"}})
		}
		c.inferredBytes = o1.MaxObjectBytes - left
	}
}

func (c *checker) equal(a, b o1.Type) bool {
	if a == b {
		return true
	}
	if small(a) {
		return o1.EqualTypes(a, b)
	}
	pair := [2]o1.Type{a, b}
	if c.equalPairs == nil {
		c.equalPairs = map[[2]o1.Type]bool{}
	}
	if !c.equalPairs[pair] {
		c.equalPairs[pair] = o1.EqualTypes(a, b)
	}
	return c.equalPairs[pair]
}

// containsFunction looks at t as it is written, never into the constructors of
// a datatype.
func (c *checker) containsFunction(t o1.Type) bool {
	if _, ok := t.(*o1.FunType); ok {
		return true
	}
	if small(t) {
		return slices.ContainsFunc(o1.TypeChildren(t), c.containsFunction)
	}
	found, known := c.hasArrow[t]
	if !known {
		found = slices.ContainsFunc(o1.TypeChildren(t), c.containsFunction)
		if c.hasArrow == nil {
			c.hasArrow = map[o1.Type]bool{}
		}
		c.hasArrow[t] = found
	}
	return found
}
