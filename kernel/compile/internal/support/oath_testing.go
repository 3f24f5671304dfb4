package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
)

// An oathT is a *testing.T.
type oathT interface {
	Helper()
	Errorf(format string, args ...any)
	Skip(args ...any)
}

// An oathCase is a call that the evaluator answered: a JSON array of arguments,
// and the JSON of the result or else the start of an error.
type oathCase struct{ args, want string }

// oathTest runs the exported function f, and the interpreter's function fn for
// it, on each case.
func oathTest(t oathT, f any, p *oathProgram, ctors oathCtors, fn int, cases []oathCase) {
	t.Helper()
	compiled := reflect.ValueOf(f)
	r := oathReader{ctors: ctors}
	r.fn = r.readTable
	for _, c := range cases {
		args := make([]reflect.Value, compiled.Type().NumIn())
		for i, tree := range oathParseJSON([]byte(c.args)).([]any) {
			args[i] = reflect.New(compiled.Type().In(i)).Elem()
			r.read(tree, args[i])
		}
		check := func(engine string, result reflect.Value, err error) {
			t.Helper()
			if err != nil && !strings.HasPrefix("error: "+err.Error(), c.want) {
				t.Errorf("%s on %s: got error %v, want %s", engine, c.args, err, c.want)
			} else if err == nil && oathShow(result) != c.want {
				t.Errorf("%s on %s: got %s, want %s", engine, c.args, oathShow(result), c.want)
			}
		}
		out := compiled.Call(args)
		err, _ := out[1].Interface().(error)
		check("compiled code", out[0], err)
		// This second run also shows that the first left its arguments alone.
		result, err := (&oathMachine{oathProgram: p, ctors: ctors}).call(nil, fn, args, out[0].Type())
		check("the interpreter", result, err)
	}
}

func oathShow(values ...reflect.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		var err error
		func() {
			defer oathCatch(&err)
			texts[i] = string(oathWriteJSON(nil, v, 0))
		}()
		if err != nil {
			texts[i] = fmt.Sprintf("%#v", v)
		}
	}
	return strings.Join(texts, ",")
}

// readTable reads a function as an object, from arguments to results.
func (r *oathReader) readTable(tree any, v reflect.Value) {
	v.Set(reflect.MakeFunc(v.Type(), func(args []reflect.Value) []reflect.Value {
		result, err := reflect.New(v.Type().Out(0)).Elem(), error(nil)
		if row, ok := tree.(map[string]any)[oathShow(args...)]; ok {
			r.read(row, result)
		} else {
			err = fmt.Errorf("the evaluator made no call on %s", oathShow(args...))
		}
		return []reflect.Value{result, oathArg(err)}
	}))
}

// oathShipped lets a property call an exported function.
func oathShipped(f any) any { return &oathPartial{host: reflect.ValueOf(f)} }

// oathFuzz checks property fn on values made from data, one for each parameter
// of the function type Binders.
func oathFuzz[Binders any](t oathT, p *oathProgram, ctors oathCtors, fn int, data []byte) {
	t.Helper()
	var args []reflect.Value
	holds, err := func() (holds reflect.Value, err error) {
		defer oathCatch(&err)
		g, binders := oathGenerator{data: data, ctors: ctors}, reflect.TypeFor[Binders]()
		for i := range binders.NumIn() {
			args = append(args, g.value(binders.In(i), 0))
		}
		return (&oathMachine{oathProgram: p, ctors: ctors}).call(nil, fn, args, reflect.TypeFor[bool]())
	}()
	switch {
	case errors.Is(err, ErrResult) || errors.Is(err, ErrLimit):
		t.Skip(err)
	case err != nil:
		t.Errorf("on %s: %v", oathShow(args...), err)
	case !holds.Bool():
		t.Errorf("false on %s", oathShow(args...))
	}
}

// An oathGenerator makes values from a fuzzer's bytes. Past their end it makes
// the smallest that it can find.
type oathGenerator struct {
	data  []byte
	ctors oathCtors
}

func (g *oathGenerator) byte() (b byte) {
	if len(g.data) > 0 {
		b, g.data = g.data[0], g.data[1:]
	}
	return b
}

// int64 mostly gives small numbers, and now and then one of any size.
func (g *oathGenerator) int64() (n int64) {
	b := g.byte()
	if b < 0xF8 {
		return int64(b>>1) ^ -int64(b&1)
	}
	for range b - 0xF7 {
		n = n<<8 | int64(g.byte())
	}
	return n
}

func (g *oathGenerator) value(t reflect.Type, depth int) reflect.Value {
	if depth > 1000 {
		panic(oathFail(ErrLimit, "found no value of %v", t))
	}
	v := reflect.New(t).Elem()
	switch p := v.Addr().Interface().(type) {
	case *int64:
		*p = g.int64()
	case **big.Int:
		*p = big.NewInt(g.int64())
	case **big.Rat:
		*p = big.NewRat(g.int64(), int64(g.byte())+1)
	case *bool:
		*p = g.byte()&1 == 1
	case *float64:
		if n := g.int64(); n == int64(int32(n)) {
			*p = float64(n) / 4
		} else {
			*p = math.Float64frombits(uint64(n))
		}
	case *string:
		for range g.byte() % 16 {
			*p += string(rune(g.byte()))
		}
	default:
		g.compound(v, depth+1)
	}
	return v
}

func (g *oathGenerator) compound(v reflect.Value, depth int) {
	switch t := v.Type(); t.Kind() {
	case reflect.Int:
		v.SetInt(int64(g.byte()) % int64(len(oathFormOf(t).names)))
	case reflect.Slice:
		for range g.byte() % 8 {
			v.Set(reflect.Append(v, g.value(t.Elem(), depth)))
		}
	case reflect.Pointer:
		v.Set(g.value(t.Elem(), depth).Addr())
	case reflect.Interface:
		ctors := g.ctors.of(t)
		ctor := ctors[int(g.byte())%len(ctors)]
		for _, other := range ctors {
			if len(g.data) == 0 && oathWeight(other.Elem()) < oathWeight(ctor.Elem()) {
				ctor = other
			}
		}
		v.Set(g.value(ctor, depth))
	case reflect.Func:
		seed, ctors := g.byte(), g.ctors
		v.Set(reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
			state := seed
			for _, b := range []byte(oathShow(args...)) {
				state = state*31 + b
			}
			answer := oathGenerator{[]byte{state & 0x7F, state >> 1, state >> 2, seed & 0x7F}, ctors}
			return []reflect.Value{answer.value(t.Out(0), 0), oathArg[error](nil)}
		}))
	default:
		if oathFormOf(t).kind == oathOption && g.byte()&1 == 0 {
			return
		}
		for i := range t.NumField() {
			v.Field(i).Set(g.value(t.Field(i).Type, depth))
		}
		if oathFormOf(t).kind == oathOption {
			v.Field(1).SetBool(true)
		}
	}
}

// oathWeight counts the interfaces that a value of type t must have.
func oathWeight(t reflect.Type) (n int) {
	if t.Kind() == reflect.Interface {
		return 1
	}
	for i := 0; t.Kind() == reflect.Struct && oathFormOf(t).kind != oathOption && i < t.NumField(); i++ {
		n += oathWeight(t.Field(i).Type)
	}
	return n
}
