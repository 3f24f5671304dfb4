package emit

import (
	"fmt"
	"math"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

var symbols = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.Mod: "%",
	ir.Less: "<", ir.LessEq: "<=", ir.Eq: "==", ir.FloatEq: "==",
}

func plain(x expr, op ir.Op, y expr) expr {
	if op == ir.Add || op == ir.Sub {
		return binary(x, symbols[op], y, sum)
	}
	return binary(x, symbols[op], y, product)
}

// arithmetic writes a primitive.
func (w *function) arithmetic(s *ir.Stmt) expr {
	t, x := s.In[0].Type, w.of(s.In[0])
	var y expr
	if len(s.In) > 1 {
		y = w.of(s.In[1])
	}
	switch {
	case s.Op == ir.HMAC:
		return calling("oathHMAC", "oathBytes("+x.text+")", "oathBytes("+y.text+")")
	case s.Op == ir.BytesEq:
		return calling("hmac.Equal", "oathBytes("+x.text+")", "oathBytes("+y.text+")")
	case t.IsPointer():
		return w.exact(s, x, y)
	case t.Kind == gotype.Float:
		return w.float(s, x, y)
	case t.Kind == gotype.Param:
		return calling("oathSame", x.text, y.text)
	case s.Op == ir.Less || s.Op == ir.LessEq || s.Op == ir.Eq:
		return compare(x, symbols[s.Op], y)
	}
	return w.integer(s, x, y)
}

func (w *function) float(s *ir.Stmt, x, y expr) expr {
	switch s.Op {
	case ir.Add, ir.Sub:
		return plain(x, s.Op, y)
	case ir.Mul, ir.Div:
		// The conversion rounds, and so keeps Go from fusing it with a sum.
		return calling("float64", plain(x, s.Op, y).text)
	case ir.Neg:
		return expr{text: "-" + x.at(primary), prec: unary}
	case ir.Eq:
		return calling("oathSameFloat", x.text, y.text)
	case ir.ToRat:
		return calling("oathRatOfFloat", x.text)
	case ir.Floor:
		if w.Types.Big {
			return calling("oathFloorBig", x.text)
		}
		return calling("oathFloor", x.text)
	}
	return binary(x, symbols[s.Op], y, comparison)
}

// exact writes a primitive on *big.Int or *big.Rat.
func (w *function) exact(s *ir.Stmt, x, y expr) expr {
	kind, helper := "Rat", "oathRat"
	if s.In[0].Type.Kind == gotype.Int {
		kind, helper = "Int", "oathBig"
	}
	switch s.Op {
	case ir.Less, ir.LessEq, ir.Eq:
		return compare(calling(x.at(primary)+".Cmp", y.text), symbols[s.Op], atom("0"))
	case ir.Neg:
		return calling("new(big."+kind+").Neg", x.text)
	case ir.ToRat:
		return calling("new(big.Rat).SetInt", x.text)
	case ir.ToFloat:
		return calling("oathFloatOf", x.text)
	case ir.Floor:
		if w.Types.Big {
			return calling("oathFloorRat", x.text)
		}
		return calling("oathInt64", "oathFloorRat("+x.text+")")
	}
	return calling(helper, x.text, "'"+symbols[s.Op]+"'", y.text)
}

// integer writes arithmetic on int64, which gives up if it overflows.
func (w *function) integer(s *ir.Stmt, x, y expr) expr {
	switch s.Op {
	case ir.ToRat:
		return calling("new(big.Rat).SetInt64", x.text)
	case ir.ToFloat:
		return calling("float64", x.text)
	case ir.Min:
		return calling("min", x.text, y.text)
	case ir.Max:
		return calling("max", x.text, y.text)
	case ir.MulMod:
		return plain(calling("oathProduct", x.text, y.text, w.text(s.In[2])), ir.Mod, w.of(s.In[2]))
	case ir.Neg:
		if !s.Safe {
			x = calling("oathAtLeast", x.text, "-math.MaxInt64")
		}
		return expr{text: "-" + x.at(primary), prec: unary}
	}
	c, isConst := s.In[1].Int64()
	if a, ok := s.In[0].Int64(); ok && (s.Op == ir.Add || s.Op == ir.Mul) {
		x, y, c, isConst = y, x, a, true
	}
	switch {
	case s.Natural && (s.Op == ir.Div || s.Op == ir.Mod):
		if !isConst {
			y = calling("uint64", y.text)
		}
		return calling("int64", plain(calling("uint64", x.text), s.Op, y).text)
	case s.Safe || s.Op == ir.Mod || s.Op == ir.Div && isConst && c != -1:
		return plain(x, s.Op, y)
	case !isConst || s.Op == ir.Div || c == math.MinInt64 || s.Op == ir.Mul && c == -1:
		return calling(map[ir.Op]string{ir.Add: "oathAdd", ir.Sub: "oathSub", ir.Mul: "oathMul", ir.Div: "oathDiv"}[s.Op], x.text, y.text)
	case s.Op == ir.Mul:
		lo, hi := fmt.Sprint("math.MinInt64/", c), fmt.Sprint("math.MaxInt64/", c)
		if c < 0 {
			lo, hi = hi, lo
		}
		x = calling("oathWithin", x.text, lo, hi)
	case c > 0 == (s.Op == ir.Add):
		x = calling("oathAtMost", x.text, fmt.Sprint("math.MaxInt64-", max(c, -c)))
	default:
		x = calling("oathAtLeast", x.text, fmt.Sprint("math.MinInt64+", max(c, -c)))
	}
	return plain(x, s.Op, y)
}
