package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"crypto/hmac"
	"math/big"
)

func oathCell(head, tail any) *oathNode {
	cell := &struct {
		oathNode
		room [2]any
	}{room: [2]any{head, tail}}
	cell.tag, cell.fields = 1, cell.room[:]
	return &cell.oathNode
}

func (m *oathMachine) prepend(elements []any, list any) any {
	for i := len(elements) - 1; i >= 0; i-- {
		list = oathCell(elements[i], list)
		m.watch.turn()
	}
	return list
}

func oathElements(list any) (elements []any) {
	for cell := oathOpen(list); cell.tag == 1; cell = oathOpen(cell.fields[1]) {
		elements = append(elements, cell.fields[0])
	}
	return elements
}

func oathInteger(n *big.Int) any {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

func oathBigOf(x any) *big.Int {
	if n, ok := x.(int64); ok {
		return big.NewInt(n)
	}
	return x.(*big.Int)
}

func (m *oathMachine) unary(op int32, x any) any {
	switch op {
	case oathNot:
		return !x.(bool)
	case oathLength:
		return int64(len(oathElements(x)))
	case oathBackwards:
		return m.prepend(oathReverseOwn(oathElements(x)), &oathNode{})
	}
	switch x := x.(type) {
	case float64:
		if op == oathNeg {
			return -x
		} else if op == oathToRat {
			return oathRatOfFloat(x)
		}
		return oathInteger(oathFloorBig(x))
	case *big.Rat:
		if op == oathNeg {
			return new(big.Rat).Neg(x)
		} else if op == oathToFloat {
			return oathFloatOf(x)
		}
		return oathInteger(oathFloorRat(x))
	}
	if op == oathNeg {
		return m.binary(oathMinus, int64(0), x)
	} else if op == oathToFloat {
		return oathFloatOf(oathBigOf(x))
	}
	return new(big.Rat).SetInt(oathBigOf(x))
}

func (m *oathMachine) binary(op int32, x, y any) any {
	switch op {
	case oathEquals:
		return oathEqual(x, y)
	case oathFloatEq:
		return x.(float64) == y.(float64)
	case oathAnd:
		return x.(bool) && y.(bool)
	case oathOr:
		return x.(bool) || y.(bool)
	case oathAppend:
		return m.prepend(oathElements(x), y)
	case oathMAC, oathBytesEq:
		return oathCrypto(op, oathByteList(x), oathByteList(y))
	}
	small := func(v any) (int64, bool) {
		n, ok := v.(int64)
		return n, ok && int64(int32(n)) == n
	}
	if a, ok := small(x); ok {
		if b, ok := small(y); ok && (b != 0 || op != oathOver && op != oathModulo) {
			if op == oathModulo {
				return a % b
			}
			return oathArith(op, a, b)
		}
	}
	switch x := x.(type) {
	case float64:
		return oathArith(op, x, y.(float64))
	case *big.Rat:
		if op >= oathLess {
			return oathArith(op, int64(x.Cmp(y.(*big.Rat))), 0)
		}
		return oathRat(x, "+-*/"[op], y.(*big.Rat))
	}
	if op >= oathLess {
		return oathArith(op, int64(oathBigOf(x).Cmp(oathBigOf(y))), 0)
	}
	return oathInteger(oathBig(oathBigOf(x), "+-*/%"[op], oathBigOf(y)))
}

func oathArith[N int64 | float64](op int32, x, y N) any {
	switch op {
	case oathPlus:
		return x + y
	case oathMinus:
		return x - y
	case oathTimes:
		return x * y
	case oathOver:
		return x / y
	case oathLess:
		return x < y
	}
	return x <= y
}

func oathByteList(list any) (out []byte) {
	for _, x := range oathElements(list) {
		n, ok := x.(int64)
		if !ok || n != int64(byte(n)) {
			panic(oathFault("byte list element out of range 0..255"))
		}
		out = append(out, byte(n))
	}
	return out
}

func oathCrypto(op int32, x, y []byte) any {
	if op == oathBytesEq {
		return hmac.Equal(x, y)
	}
	var list any = &oathNode{}
	for _, b := range oathReverseOwn(oathHMAC(x, y)) {
		list = oathCell(b, list)
	}
	return list
}
