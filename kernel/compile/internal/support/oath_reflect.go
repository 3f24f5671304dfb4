package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"math/big"
	"reflect"
)

// oathArg returns x with its static type, even if that is an interface.
func oathArg[T any](x T) reflect.Value { return reflect.ValueOf(&x).Elem() }

// oathRerun gives the outcome of a call whose compiled code ended in the given
// panic, or that has none. Unless that carries an error, the interpreter runs
// function fn.
func oathRerun[R any](panicked any, p *oathProgram, ctors oathCtors, fn int, args ...reflect.Value) (R, error) {
	if failure, ok := panicked.(oathFailure); ok {
		return *new(R), failure.err
	}
	m := &oathMachine{oathProgram: p, ctors: ctors, keeps: panicked == nil}
	result, err := m.call(nil, fn, args, reflect.TypeFor[R]())
	var out R
	reflect.ValueOf(&out).Elem().Set(result)
	return out, err
}

// call applies f, or if that is nil function fn, to Go values.
func (m *oathMachine) call(f any, fn int, args []reflect.Value, t reflect.Type) (result reflect.Value, err error) {
	result = reflect.Zero(t)
	defer oathCatch(&err)
	values := make([]any, len(args))
	for i, arg := range args {
		oathValidate(arg)
		values[i] = oathLift(arg)
		if m.keeps {
			values[i] = oathLift(m.lower(values[i], arg.Type(), 0))
		}
	}
	if f == nil && m.funcs[fn].arity == 0 {
		f = m.execute(m.funcs[fn].code, nil)
	} else if f == nil {
		f = &oathPartial{fn: &m.funcs[fn]}
	}
	return m.lower(m.run(f, values), t, 0), nil
}

func (m *oathMachine) callHost(f reflect.Value, args []any) any {
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		in[i] = m.lower(arg, f.Type().In(i), 0)
	}
	m.made = nil
	out := f.Call(in)
	err, _ := out[1].Interface().(error)
	return oathLift(oathResult(out[0], err))
}

func oathIsForeign(t reflect.Type) bool {
	return t.Kind() != reflect.Slice && !oathIsSum(t) && oathFormOf(t).kind == oathForeign
}

func oathNil(v reflect.Value) oathFailure {
	return oathFail(ErrArgument, "a nil %v", v.Type())
}

// oathValidate checks as much of an argument as lies outside its lists and
// pointers. The rest is checked if it is read.
func oathValidate(v reflect.Value) {
	if x, ok := oathLift(v).(reflect.Value); ok && x.Kind() != reflect.Slice && !oathIsForeign(x.Type()) {
		for _, field := range oathOpen(x).fields {
			if field, ok := field.(reflect.Value); ok && x.Kind() == reflect.Struct {
				oathValidate(field)
			}
		}
	}
}

// oathLift gives a Go value to the interpreter, without looking into it.
func oathLift(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Func:
		if v.IsNil() {
			panic(oathNil(v))
		}
		return &oathPartial{host: v}
	case reflect.Int64, reflect.Bool, reflect.Float64, reflect.String, reflect.Pointer:
		switch x := v.Interface().(type) {
		case int64, bool, float64, string:
			return x
		case *big.Int:
			if x == nil {
				panic(oathNil(v))
			}
			return oathInteger(x)
		case *big.Rat:
			if x == nil {
				panic(oathNil(v))
			}
			return x
		}
	}
	return v
}

// oathOpen returns the outermost constructor of x.
func oathOpen(x any) *oathNode {
	switch x := x.(type) {
	case *oathNode:
		return x
	case string:
		if x == "" {
			return &oathNode{}
		}
		char, size := oathDecode(x)
		return oathCell(char, x[size:])
	}
	v := x.(reflect.Value)
	if v.Kind() == reflect.Slice {
		if v.Len() == 0 {
			return &oathNode{}
		}
		return oathCell(oathLift(v.Index(0)), v.Slice(1, v.Len()))
	}
	for ; v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer; v = v.Elem() {
		if v.IsNil() {
			panic(oathNil(v))
		}
	}
	switch form := oathFormOf(v.Type()); {
	case form.kind == oathEnum && uint64(v.Int()) >= uint64(len(form.names)):
		panic(oathFail(ErrArgument, "%d is no %v", v.Int(), v.Type()))
	case form.kind == oathEnum:
		return &oathNode{tag: int(v.Int())}
	case form.kind == oathOption && !v.Field(1).Bool():
		return &oathNode{}
	case form.kind == oathOption:
		return &oathNode{1, []any{oathLift(v.Field(0))}}
	case form.kind == oathOutcome && v.Field(2).Bool():
		return &oathNode{0, []any{oathLift(v.Field(0))}}
	case form.kind == oathOutcome:
		return &oathNode{1, []any{oathLift(v.Field(1))}}
	default:
		node := &oathNode{form.index, make([]any, v.NumField())}
		for i := range node.fields {
			node.fields[i] = oathLift(v.Field(i))
		}
		return node
	}
}

// An oathMade names a node that has been made a Go value.
type oathMade struct {
	node *oathNode
	typ  reflect.Type
}

// lower returns x as a Go value of type t. Of the arguments, it shares only the
// nodes of recursive types and what type parameters stand for.
func (m *oathMachine) lower(x any, t reflect.Type, depth int) (v reflect.Value) {
	if depth&oathStackFull != 0 {
		oathDeeper(depth, func(depth int) { v = m.lower(x, t, depth) })
		return v
	}
	switch x := x.(type) {
	case int64, *big.Int:
		if t.Kind() == reflect.Pointer {
			return reflect.ValueOf(new(big.Int).Set(oathBigOf(x)))
		} else if _, fits := x.(int64); !fits {
			panic(oathFail(ErrResult, "an integer does not fit in an int64"))
		}
		return reflect.ValueOf(x)
	case *big.Rat:
		return reflect.ValueOf(new(big.Rat).Set(x))
	case float64:
		return reflect.ValueOf(oathOneNaN(x))
	case bool, string:
		return reflect.ValueOf(x)
	case *oathPartial:
		return m.lowerFunc(x, t)
	case reflect.Value:
		if oathIsForeign(t) {
			return x
		}
		if pointer := reflect.ValueOf(x.Interface()); pointer.Kind() == reflect.Pointer && oathFormOf(pointer.Type()).recursive {
			return x
		}
	}
	switch t.Kind() {
	case reflect.String:
		return reflect.ValueOf(oathLowerText(x))
	case reflect.Slice:
		elements := oathElements(x)
		v = reflect.MakeSlice(t, len(elements), len(elements))
		for i, element := range elements {
			v.Index(i).Set(m.lower(element, t.Elem(), depth+1))
		}
		return v
	}
	return m.lowerNode(oathOpen(x), t, depth+1)
}

func oathLowerText(x any) string {
	var buf []byte
	for _, element := range oathElements(x) {
		char, ok := element.(int64)
		if ok {
			buf, ok = oathEncode(buf, char)
		}
		if !ok {
			panic(oathFail(ErrResult, "a string holds a number that is no character"))
		}
	}
	return string(buf)
}

func (m *oathMachine) lowerNode(node *oathNode, t reflect.Type, depth int) reflect.Value {
	if t.Kind() == reflect.Interface {
		if m.sums == nil {
			m.sums = map[reflect.Type][]reflect.Type{}
		}
		if m.sums[t] == nil {
			m.sums[t] = m.ctors.of(t)
		}
		t = m.sums[t][node.tag]
	}
	if t.Kind() == reflect.Pointer && len(node.fields) == 0 {
		return reflect.New(t.Elem())
	} else if t.Kind() == reflect.Pointer {
		v, made := m.made[oathMade{node, t}]
		if !made {
			v = m.lowerNode(node, t.Elem(), depth+1).Addr()
			if m.made == nil {
				m.made = map[oathMade]reflect.Value{}
			}
			m.made[oathMade{node, t}] = v
		}
		return v
	}
	v, first := reflect.New(t).Elem(), 0
	switch oathFormOf(t).kind {
	case oathEnum:
		v.SetInt(int64(node.tag))
	case oathOption:
		v.Field(1).SetBool(node.tag == 1)
	case oathOutcome:
		v.Field(2).SetBool(node.tag == 0)
		first = node.tag
	}
	for i, field := range node.fields {
		v.Field(first + i).Set(m.lower(field, v.Field(first+i).Type(), depth+1))
	}
	return v
}

// lowerFunc returns a Go function, each call of which has a machine of its own.
func (m *oathMachine) lowerFunc(f *oathPartial, t reflect.Type) reflect.Value {
	if f.fn == nil && len(f.args) == 0 {
		return f.host
	}
	program, ctors := m.oathProgram, m.ctors
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		m := &oathMachine{oathProgram: program, ctors: ctors, keeps: true}
		result, err := m.call(f, 0, args, t.Out(0))
		return []reflect.Value{result, oathArg(err)}
	})
}
