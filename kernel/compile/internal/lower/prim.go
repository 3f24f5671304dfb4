package lower

import (
	"math"
	"math/big"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
	"github.com/oath/oath/o1"
)

var ops = map[o1.Op]ir.Op{
	o1.OpAdd: ir.Add, o1.OpSub: ir.Sub, o1.OpMul: ir.Mul, o1.OpDiv: ir.Div, o1.OpMod: ir.Mod, o1.OpNeg: ir.Neg,
	o1.OpLess: ir.Less, o1.OpLessEq: ir.LessEq, o1.OpFloatEq: ir.FloatEq, o1.OpHMAC: ir.HMAC, o1.OpBytesEqCT: ir.BytesEq,
	o1.OpToRat: ir.ToRat, o1.OpToFloat: ir.ToFloat, o1.OpFloor: ir.Floor,
}

func (b *builder) primitive(name o1.Op, t *gotype.Type, args []*value) *value {
	given := func(x *value) func() *value { return func() *value { return b.recall(x) } }
	switch name {
	case o1.OpEq:
		return b.equal(args[0], args[1])
	case o1.OpNot:
		return b.not(args[0])
	case o1.OpAnd:
		return b.choose(args[0], t, given(args[1]), given(whole(b.Bool(false))))
	case o1.OpOr:
		return b.choose(args[0], t, given(whole(b.Bool(true))), given(args[1]))
	}
	op, x, y := ops[name], b.recall(args[0]), b.recall(args[len(args)-1])
	if (op == ir.HMAC || op == ir.BytesEq) && (x.typ.Kind != gotype.List || b.Types.Big) {
		return b.retry(t)
	}
	if folded := fold(op, b.constant(x), b.constant(y)); folded != nil {
		return whole(b.Const(t, folded))
	}
	if x.typ.Kind == gotype.Int {
		if simpler := b.simplify(op, x, y); simpler != nil {
			return simpler
		}
	}
	return b.recall(whole(b.pure(op, t, b.boxAll(args)...)))
}

func (b *builder) not(x *value) *value {
	v := b.box(x)
	if known, ok := v.Const.(bool); ok {
		return whole(b.Bool(!known))
	} else if v.Def != nil && v.Def.Op == ir.Not {
		return b.recall(whole(v.Def.In[0]))
	}
	return whole(b.pure(ir.Not, v.Type, v))
}

// fold returns the result of op on constants, or nil.
func fold(op ir.Op, x, y any) any {
	if y == nil {
		return nil
	}
	switch x := x.(type) {
	case *big.Int:
		return foldInt(op, x, y.(*big.Int))
	case float64:
		return foldFloat(op, x, y.(float64))
	}
	return nil
}

func foldInt(op ir.Op, x, y *big.Int) any {
	switch z := new(big.Int); {
	case op == ir.Less:
		return x.Cmp(y) < 0
	case op == ir.LessEq:
		return x.Cmp(y) <= 0
	case x.BitLen() > 512 || y.BitLen() > 512:
	case op == ir.Add:
		return z.Add(x, y)
	case op == ir.Sub:
		return z.Sub(x, y)
	case op == ir.Mul:
		return z.Mul(x, y)
	case op == ir.Neg:
		return z.Neg(x)
	case op == ir.Div && y.Sign() != 0:
		return z.Quo(x, y)
	case op == ir.Mod && y.Sign() != 0:
		return z.Rem(x, y)
	case op == ir.ToRat:
		return new(big.Rat).SetInt(x)
	case op == ir.ToFloat:
		f, _ := x.Float64()
		return f
	}
	return nil
}

// foldFloat must fold all arithmetic, since Go's constants are not IEEE's.
func foldFloat(op ir.Op, x, y float64) any {
	return map[ir.Op]any{
		ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.Div: x / y, ir.Neg: math.Copysign(x, -math.Copysign(1, x)),
		ir.Less: x < y, ir.LessEq: x <= y, ir.FloatEq: x == y,
	}[op]
}

// simplify applies the identities of integers, or returns nil.
func (b *builder) simplify(op ir.Op, x, y *value) *value {
	zero, one := b.Int(0), b.Int(1)
	switch {
	case (op == ir.Div || op == ir.Mod) && y.v == zero:
		return b.retry(x.typ)
	case (op == ir.Add || op == ir.Sub) && y.v == zero, (op == ir.Mul || op == ir.Div) && y.v == one:
		return x
	case op == ir.Add && x.v == zero, op == ir.Mul && x.v == one:
		return y
	case op == ir.Sub && x.v == y.v, op == ir.Mul && (x.v == zero || y.v == zero), op == ir.Mod && y.v == one:
		return whole(zero)
	case (op == ir.Less || op == ir.LessEq) && x.v == y.v:
		return whole(b.Bool(op == ir.LessEq))
	case (op == ir.Less || op == ir.LessEq) && b.beyond(y) != 0:
		return whole(b.Bool(b.beyond(y) > 0))
	case (op == ir.Less || op == ir.LessEq) && b.beyond(x) != 0:
		return whole(b.Bool(b.beyond(x) < 0))
	}
	return nil
}

// beyond returns the sign of x if it is a constant that no variable can equal.
func (b *builder) beyond(x *value) int {
	if n, ok := b.constant(x).(*big.Int); ok && !n.IsInt64() && !b.Types.Big {
		return n.Sign()
	}
	return 0
}
