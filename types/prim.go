package types

import (
	"slices"
	"sync"

	"github.com/oath/oath/o1"
)

// byteList is (List Int). Names are outside identity, so one hash stands for
// every datatype of that shape (SPEC §1.3).
var byteList = sync.OnceValue(func() o1.Type {
	element := o1.TypeVar(0)
	list := &o1.Data{TypeVars: 1, Ctors: [][]o1.Type{{}, {element, &o1.RecType{Args: []o1.Type{element}}}}}
	id, _ := o1.Hash(list) // a well-formed constant
	return &o1.DataType{ID: id, Args: []o1.Type{o1.IntType}}
})

func (c *checker) prim(t *o1.Prim) typed {
	if n := t.Op.Arity(); n == 0 || n != len(t.Args) {
		panic(reject(Malformed, t, "there is no primitive %q of %d operands", string(t.Op), len(t.Args)))
	}
	switch t.Op {
	case o1.OpAnd, o1.OpOr, o1.OpNot:
		return c.fixed(t, o1.BoolType, o1.BoolType)
	case o1.OpMod:
		return c.fixed(t, o1.IntType, o1.IntType)
	case o1.OpFloatEq:
		return c.fixed(t, o1.FloatType, o1.BoolType)
	case o1.OpHMAC:
		return c.fixed(t, byteList(), byteList())
	case o1.OpBytesEqCT:
		return c.fixed(t, byteList(), o1.BoolType)
	case o1.OpEq:
		return c.equality(t)
	case o1.OpLess, o1.OpLessEq:
		return c.overloaded(t, o1.BoolType, "Int, Rat or Float", o1.IntType, o1.RatType, o1.FloatType)
	case o1.OpToRat:
		return c.overloaded(t, o1.RatType, "Int or Float", o1.IntType, o1.FloatType)
	case o1.OpToFloat:
		return c.overloaded(t, o1.FloatType, "Int or Rat", o1.IntType, o1.RatType)
	case o1.OpFloor:
		return c.overloaded(t, o1.IntType, "Rat or Float", o1.RatType, o1.FloatType)
	}
	return c.overloaded(t, nil, "Int, Rat or Float", o1.IntType, o1.RatType, o1.FloatType)
}

// fixed checks every operand against one type.
func (c *checker) fixed(t *o1.Prim, operand, result o1.Type) typed {
	args := termList{terms: t.Args}
	for i, arg := range t.Args {
		args.set(i, c.check(arg, operand))
	}
	return withOperands(t, args, result)
}

// overloaded synthesizes the first operand, which fixes the numeric kind, and
// checks any other against it. A nil result means that kind.
func (c *checker) overloaded(t *o1.Prim, result o1.Type, inWords string, kinds ...o1.Basic) typed {
	first := c.synth(t.Args[0], nil)
	if kind, ok := first.typ.(o1.Basic); !ok || !slices.Contains(kinds, kind) {
		panic(rejectType(BadOperand, t.Args[0], first.typ, "%[2]s takes %[3]s, got %[1]v", string(t.Op), inWords))
	}
	args := termList{terms: t.Args}
	args.set(0, first.term)
	if len(t.Args) == 2 {
		args.set(1, c.check(t.Args[1], first.typ))
	}
	if result == nil {
		result = first.typ
	}
	return withOperands(t, args, result)
}

// equality synthesizes whichever operand it can, and checks the other against it.
func (c *checker) equality(t *o1.Prim) typed {
	left := c.visit(t.Args[0], nil)
	right := c.visit(t.Args[1], left.typ)
	if right.pending != nil {
		panic(bailout{left.pending.why})
	}
	left = c.meet(t.Args[0], left, right.typ)
	if c.containsFunction(left.typ) {
		panic(rejectType(FunctionEquality, t, left.typ, "== is not defined on %v, which contains a function"))
	}
	args := termList{terms: t.Args}
	args.set(0, left.term)
	args.set(1, right.term)
	return withOperands(t, args, o1.BoolType)
}

func withOperands(t *o1.Prim, args termList, result o1.Type) typed {
	if args.changed {
		t = &o1.Prim{Op: t.Op, Args: args.terms}
	}
	return typed{term: t, typ: result}
}
