package logic

import (
	"math/big"

	"github.com/oath/oath/o1"
)

// primitive translates an operator of SPEC §3.
func (w *World) primitive(op o1.Op, args []*Term) *Term {
	a, b := args[0], args[len(args)-1]
	switch {
	case op == o1.OpHMAC || op == o1.OpBytesEqCT:
		unsupported("the trusted primitive %s", op)
	case op == o1.OpEq && a.Sort.HasFunction():
		unsupported("== on a type that holds a function")
	case op == o1.OpEq:
		return w.Eq(a, b)
	case op == o1.OpToFloat || a.Sort == w.Float:
		return w.Call(w.Opaque(string(op), Sorts(args), w.floatResult(op)), args...)
	}
	switch op {
	case o1.OpAdd:
		return w.Add(a, b)
	case o1.OpSub:
		return w.Sub(a, b)
	case o1.OpNeg:
		return w.Scale(-1, a)
	case o1.OpMul:
		return w.product(a, b)
	case o1.OpDiv:
		return w.Arith(Div, a, b)
	case o1.OpMod:
		return w.Arith(Rem, a, b)
	case o1.OpLess:
		return w.Less(a, b)
	case o1.OpLessEq:
		return w.Le(a, b)
	case o1.OpAnd:
		return w.And(a, b)
	case o1.OpOr:
		return w.Or(a, b)
	case o1.OpNot:
		return w.Not(a)
	case o1.OpToRat, o1.OpFloor:
		return w.Convert(a)
	}
	unsupported("the primitive %q", op)
	return nil
}

// partial reports whether an operator can fault, given its last operand.
func partial(op o1.Op, last *Term) bool {
	if last.Sort.Kind == FloatSort {
		return op == o1.OpToRat || op == o1.OpFloor
	}
	return (op == o1.OpDiv || op == o1.OpMod) && !last.NonZeroLiteral()
}

// defined claims that a partial operator has a value, given its last operand.
func (w *World) defined(last *Term) *Term {
	if last.Sort.Kind == FloatSort {
		return w.False
	}
	return w.Not(w.Eq(last, w.Number(new(big.Rat), last.Sort)))
}

// NonZeroLiteral reports whether t is a number other than zero.
func (t *Term) NonZeroLiteral() bool {
	return t.Op == Int && t.N != 0 || t.Op == Num && t.Value.Sign() != 0
}

func (w *World) product(a, b *Term) *Term {
	switch {
	case a.Op == Int:
		return w.Scale(a.N, b)
	case b.Op == Int:
		return w.Scale(b.N, a)
	}
	return w.Arith(Mul, a, b)
}

func (w *World) floatResult(op o1.Op) *Sort {
	switch op {
	case o1.OpLess, o1.OpLessEq, o1.OpFloatEq:
		return w.Bool
	case o1.OpToRat:
		return w.Rat
	case o1.OpFloor:
		return w.Int
	}
	return w.Float
}
