package eval_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// A walker is SPEC §3 written down as plainly as possible, as the oracle for
// the machine. It shares no code with it. Its values are *big.Int, *big.Rat,
// float64, bool and the types below. An error is a panic with an eval.Error,
// and any other panic means that the program got stuck.
type walker struct {
	defs        o1.Defs
	fuel, depth int64 // the bounds
	spent       int64
	deepest     int64
	trace       []string // what an observer is told, if tracing
	tracing     bool
}

type (
	data struct {
		id     o1.ID
		index  int
		fields []any
	}
	record struct {
		names  []string
		fields []any
	}
	closure struct {
		env  []any
		body o1.Term
		self o1.Term
	}
	native struct {
		text  string
		apply func(any) any
	}
)

// tooBig ends a walk whose numbers have grown past what a test can wait for.
const tooBig eval.Error = "too big for the walker"

func (w *walker) run(t o1.Term, env []any, self o1.Term) (v any, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case eval.Error:
			err = cause
		default:
			err = fmt.Errorf("stuck: %v", cause)
		}
	}()
	return w.eval(t, env, self, 1), nil
}

func (w *walker) burn() {
	if w.spent == w.fuel {
		panic(eval.ErrFuel)
	}
	w.spent++
}

func (w *walker) eval(t o1.Term, env []any, self o1.Term, depth int64) any {
	if depth > w.depth {
		panic(eval.ErrDepth)
	}
	w.burn()
	w.deepest = max(w.deepest, depth)
	sub := func(t o1.Term, bound ...any) any {
		return w.eval(t, append(slices.Clip(env), bound...), self, depth+1)
	}
	children := func() (values []any) {
		for _, kid := range o1.Children(t) {
			values = append(values, sub(kid))
		}
		return values
	}
	switch t := t.(type) {
	case *o1.Var:
		return env[len(env)-1-t.Index]
	case *o1.Int:
		return t.Value
	case *o1.Rat:
		return t.Value
	case *o1.Float:
		return t.Value
	case *o1.Bool:
		return t.Value
	case *o1.Lam:
		return closure{env, t.Body, self}
	case *o1.App:
		both := children()
		w.burn()
		if f, ok := both[0].(closure); ok {
			return w.eval(f.body, append(slices.Clip(f.env), both[1]), f.self, depth+1)
		}
		return both[0].(native).apply(both[1])
	case *o1.Let:
		return sub(t.Body, sub(t.Bound))
	case *o1.If:
		if sub(t.Cond).(bool) {
			w.note("%p 0", t)
			return sub(t.Then)
		}
		w.note("%p 1", t)
		return sub(t.Else)
	case *o1.Match:
		scrutinee := sub(t.Scrutinee).(data)
		w.note("%p %d", t, scrutinee.index)
		return sub(t.Arms[scrutinee.index], scrutinee.fields...)
	case *o1.Prim:
		args := children()
		if w.tracing && t.Op != o1.OpAnd && t.Op != o1.OpOr && t.Op != o1.OpNot {
			w.note("%p %s", t, show(args...))
		}
		return primitive(t.Op, args)
	case *o1.Ref:
		f, err := o1.LookupFunc(w.defs, t.ID)
		if err != nil {
			panic(err)
		}
		return w.eval(f.Body, nil, f.Body, depth+1)
	case *o1.Self:
		return w.eval(self, nil, self, depth+1)
	case *o1.Ctor:
		return data{t.Data, t.Index, children()}
	case *o1.Record:
		r := record{fields: children()}
		for _, f := range t.Fields {
			r.names = append(r.names, f.Name)
		}
		return r
	case *o1.Field:
		r := sub(t.Record).(record)
		return r.fields[slices.Index(r.names, t.Name)]
	}
	panic("unknown term")
}

func (w *walker) note(format string, args ...any) {
	if w.tracing {
		w.trace = append(w.trace, fmt.Sprintf(format, args...))
	}
}

func primitive(op o1.Op, args []any) any {
	x, y := args[0], args[len(args)-1]
	switch op {
	case o1.OpEq:
		return equal(x, y)
	case o1.OpAnd:
		return x.(bool) && y.(bool)
	case o1.OpOr:
		return x.(bool) || y.(bool)
	case o1.OpNot:
		return !x.(bool)
	case o1.OpBytesEqCT:
		return slices.Equal(bytesOf(x), bytesOf(y))
	case o1.OpHMAC:
		mac := hmac.New(sha256.New, bytesOf(x))
		mac.Write(bytesOf(y))
		list := data{id: x.(data).id}
		for _, b := range slices.Backward(mac.Sum(nil)) {
			list = data{list.id, 1, []any{big.NewInt(int64(b)), list}}
		}
		return list
	}
	switch x := x.(type) {
	case *big.Int:
		return onInts(op, x, y.(*big.Int))
	case *big.Rat:
		return onRats(op, x, y.(*big.Rat))
	}
	return onFloats(op, x.(float64), y.(float64))
}

func check(ok bool, otherwise eval.Error) {
	if !ok {
		panic(otherwise)
	}
}

func onInts(op o1.Op, x, y *big.Int) any {
	check(x.BitLen() < 1<<13, tooBig)
	switch z := new(big.Int); op {
	case o1.OpAdd:
		return z.Add(x, y)
	case o1.OpSub:
		return z.Sub(x, y)
	case o1.OpMul:
		return z.Mul(x, y)
	case o1.OpDiv:
		check(y.Sign() != 0, eval.ErrDivideByZero)
		return z.Quo(x, y)
	case o1.OpMod:
		check(y.Sign() != 0, eval.ErrModuloByZero)
		return z.Rem(x, y)
	case o1.OpNeg:
		return z.Neg(x)
	case o1.OpToRat:
		return new(big.Rat).SetInt(x)
	}
	return onRats(op, new(big.Rat).SetInt(x), new(big.Rat).SetInt(y))
}

func onRats(op o1.Op, x, y *big.Rat) any {
	check(x.Num().BitLen()+x.Denom().BitLen() < 1<<13, tooBig)
	switch z := new(big.Rat); op {
	case o1.OpAdd:
		return z.Add(x, y)
	case o1.OpSub:
		return z.Sub(x, y)
	case o1.OpMul:
		return z.Mul(x, y)
	case o1.OpDiv:
		check(y.Sign() != 0, eval.ErrDivideByZero)
		return z.Quo(x, y)
	case o1.OpNeg:
		return z.Neg(x)
	case o1.OpLess:
		return x.Cmp(y) < 0
	case o1.OpLessEq:
		return x.Cmp(y) <= 0
	case o1.OpToFloat:
		f, _ := x.Float64()
		return f
	case o1.OpFloor:
		return new(big.Int).Div(x.Num(), x.Denom())
	}
	panic("not on rationals: " + op)
}

func onFloats(op o1.Op, x, y float64) any {
	finite := !math.IsNaN(x) && !math.IsInf(x, 0)
	switch op {
	case o1.OpAdd:
		return x + y
	case o1.OpSub:
		return x - y
	case o1.OpMul:
		return x * y
	case o1.OpDiv:
		return x / y
	case o1.OpNeg:
		return -x
	case o1.OpLess:
		return x < y
	case o1.OpLessEq:
		return x <= y
	case o1.OpFloatEq:
		return x == y
	case o1.OpToRat:
		check(finite, eval.ErrRatOfFloat)
		return new(big.Rat).SetFloat64(x)
	case o1.OpFloor:
		check(finite, eval.ErrFloorOfFloat)
		n, _ := big.NewFloat(math.Floor(x)).Int(nil)
		return n
	}
	panic("not on floats: " + op)
}

func bytesOf(list any) (bytes []byte) {
	for cell := list.(data); cell.index == 1; cell = cell.fields[1].(data) {
		n := cell.fields[0].(*big.Int)
		check(n.Sign() >= 0 && n.BitLen() <= 8, eval.ErrByteRange)
		bytes = append(bytes, byte(n.Int64()))
	}
	return bytes
}

func equal(x, y any) bool {
	switch x := x.(type) {
	case data:
		return x.index == y.(data).index && slices.EqualFunc(x.fields, y.(data).fields, equal)
	case record:
		return slices.EqualFunc(x.fields, y.(record).fields, equal)
	case closure, native:
		check(fmt.Sprintf("%T", x) != fmt.Sprintf("%T", y), eval.ErrFunctionEqual)
		return false
	}
	return show(x) == show(y) // a number has one printed form
}

// show prints values as eval.Format does when it has no constructor names.
func show(values ...any) string { return showAll(values, ", ") }

func showAll(values []any, between string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = showOne(v)
	}
	return strings.Join(texts, between)
}

func showOne(v any) string {
	switch v := v.(type) {
	case *big.Rat:
		return v.RatString()
	case float64:
		text := strconv.FormatFloat(v, 'g', -1, 64)
		return strings.ToLower(strings.TrimPrefix(text, "+")) + "f"
	case data:
		name := fmt.Sprintf("#%s.%d", v.id.Short(), v.index)
		if len(v.fields) == 0 {
			return name
		}
		return "(" + name + " " + showAll(v.fields, " ") + ")"
	case record:
		var pairs []any
		for i, name := range v.names {
			pairs = append(pairs, name, v.fields[i])
		}
		return "{" + showAll(pairs, " ") + "}"
	case closure:
		return "<fn>"
	case native:
		return v.text
	}
	return fmt.Sprint(v)
}

// plain turns generated values into the walker's.
func plain(values ...eval.Value) (converted []any) {
	for _, v := range values {
		converted = append(converted, plainOne(v))
	}
	return converted
}

func plainOne(v eval.Value) any {
	switch v.Kind() {
	case eval.IntKind:
		return v.BigInt()
	case eval.BoolKind:
		return v.Bool()
	case eval.RatKind:
		return v.Rat()
	case eval.FloatKind:
		return v.Float()
	case eval.DataKind:
		id, index := v.Ctor()
		return data{id, index, plain(v.Fields()...)}
	case eval.RecordKind:
		return record{v.FieldNames(), plain(v.Fields()...)}
	}
	return native{v.String(), func(x any) any {
		if a, b, ok := v.Affine(); ok {
			product := new(big.Int).Mul(big.NewInt(a), x.(*big.Int))
			return product.Add(product, big.NewInt(b))
		}
		entries, otherwise, _ := v.Table()
		for _, e := range entries {
			if matches(plainOne(e.Key), x) {
				return plainOne(e.Result)
			}
		}
		return plainOne(otherwise)
	}}
}

// matches is equal, with an error counting as no match.
func matches(key, x any) bool {
	defer func() {
		if cause := recover(); cause != nil && cause != eval.ErrFunctionEqual {
			panic(cause)
		}
	}()
	return equal(key, x)
}
