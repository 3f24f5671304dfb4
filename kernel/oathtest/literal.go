package oathtest

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strings"
)

// maxLiteral is the length at which a literal is cut.
const maxLiteral = 4000

// literal returns Go source for v, which has come from an Oath value or stands for one.
func literal(v reflect.Value) string {
	var w literalWriter
	w.value(v, false)
	if w.Len() > maxLiteral {
		return strings.ToValidUTF8(w.String()[:maxLiteral], "") + "…"
	}
	return w.String()
}

type literalWriter struct{ strings.Builder }

// importPath matches what reflect puts before the package in a type argument.
var importPath = regexp.MustCompile(`[\w.\-~]+/`)

func typeName(t reflect.Type) string { return importPath.ReplaceAllString(t.String(), "") }

// value writes v. A struct or slice that is an element leaves out its type.
func (w *literalWriter) value(v reflect.Value, isElement bool) {
	if w.Len() > maxLiteral {
		return
	}
	kind := v.Kind()
	if (kind == reflect.Struct || kind == reflect.Slice && v.Len() > 0) && !isElement {
		w.WriteString(typeName(v.Type()))
	}
	switch {
	case (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Func) && v.IsNil(), kind == reflect.Slice && v.Len() == 0:
		w.WriteString("nil")
	case kind == reflect.Interface:
		w.value(v.Elem(), false)
	case kind == reflect.Pointer:
		w.pointer(v)
	case kind == reflect.Func:
		w.WriteString("/* a function */")
	case kind == reflect.Slice:
		w.WriteString("{")
		for i := 0; i < v.Len() && w.Len() <= maxLiteral; i++ {
			w.WriteString(strings.Repeat(", ", min(i, 1)))
			w.value(v.Index(i), true)
		}
		w.WriteString("}")
	case kind == reflect.Struct:
		w.fields(v)
	case v.CanFloat():
		w.WriteString(floatLiteral(v.Float()))
	case v.CanUint():
		fmt.Fprint(w, v.Uint())
	default:
		fmt.Fprintf(w, "%#v", v)
	}
}

func (w *literalWriter) fields(v reflect.Value) {
	w.WriteString("{")
	separator := ""
	for field, value := range v.Fields() {
		if field.IsExported() && !value.IsZero() || value.CanFloat() && math.Signbit(value.Float()) {
			w.WriteString(separator + field.Name + ": ")
			w.value(value, false)
			separator = ", "
		}
	}
	w.WriteString("}")
}

func (w *literalWriter) pointer(v reflect.Value) {
	const parsed = "func() *big.%s { n, _ := new(big.%[1]s).SetString(%s); return n }()"
	switch n := v.Interface().(type) {
	case *big.Int:
		if n.IsInt64() {
			fmt.Fprintf(w, "big.NewInt(%v)", n)
		} else {
			fmt.Fprintf(w, parsed, "Int", `"`+n.String()+`", 10`)
		}
	case *big.Rat:
		if n.Num().IsInt64() && n.Denom().IsInt64() {
			fmt.Fprintf(w, "big.NewRat(%v, %v)", n.Num(), n.Denom())
		} else {
			fmt.Fprintf(w, parsed, "Rat", `"`+n.String()+`"`)
		}
	default:
		if v.Elem().Kind() == reflect.Struct {
			w.WriteString("&")
			w.value(v.Elem(), false)
			return
		}
		w.WriteString("new(" + typeName(v.Elem().Type()) + "(")
		w.value(v.Elem(), false)
		w.WriteString("))")
	}
}

func floatLiteral(x float64) string {
	switch {
	case math.IsNaN(x):
		return "math.NaN()"
	case math.IsInf(x, 0):
		return fmt.Sprintf("math.Inf(%v)", math.Copysign(1, x))
	case x == 0 && math.Signbit(x):
		return "math.Copysign(0, -1)"
	}
	return fmt.Sprint(x)
}
