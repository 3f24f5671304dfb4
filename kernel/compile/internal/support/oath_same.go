package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"math/big"
	"reflect"
)

// oathEqual is the language's ==. It goes from left to right, and stops at the
// first difference.
func oathEqual(x, y any) bool {
	var seen map[[2]*oathNode]bool
	for pending, opened := [][2]any{{x, y}}, 0; len(pending) > 0; opened++ {
		x, y := pending[len(pending)-1][0], pending[len(pending)-1][1]
		pending = pending[:len(pending)-1]
		if equal, decided := oathEqualLeaves(x, y); decided {
			if !equal {
				return false
			}
			continue
		}
		a, b := oathOpen(x), oathOpen(y)
		if a.tag != b.tag {
			return false
		}
		// Values that share their nodes could unfold to any size.
		if opened > 1<<14 && x == any(a) && y == any(b) {
			if seen == nil {
				seen = map[[2]*oathNode]bool{}
			}
			if seen[[2]*oathNode{a, b}] {
				continue
			}
			seen[[2]*oathNode{a, b}] = true
		}
		for i := len(a.fields) - 1; i >= 0; i-- {
			pending = append(pending, [2]any{a.fields[i], b.fields[i]})
		}
	}
	return true
}

func oathEqualLeaves(x, y any) (equal, decided bool) {
	switch x := x.(type) {
	case int64, bool:
		return x == y, true
	case *big.Int:
		return x.Cmp(oathBigOf(y)) == 0, true
	case *big.Rat:
		return x.Cmp(y.(*big.Rat)) == 0, true
	case float64:
		return oathSameFloat(x, y.(float64)), true
	case *oathPartial:
		if (x.fn == nil) == (y.(*oathPartial).fn == nil) {
			panic(oathFault("equality is not defined on function values"))
		}
		return false, true
	case reflect.Value:
		if oathIsForeign(x.Type()) {
			return reflect.DeepEqual(x.Interface(), y.(reflect.Value).Interface()), true
		}
	}
	return false, false
}

// oathSame is == on a type parameter.
func oathSame[T any](x, y T) bool {
	switch x := any(&x).(type) {
	case *int64:
		return *x == *any(&y).(*int64)
	case *int:
		return *x == *any(&y).(*int)
	case *string:
		return *x == *any(&y).(*string)
	}
	return oathEqual(oathLift(oathArg(x)), oathLift(oathArg(y)))
}
