package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

func oathUnmarshal[T any](data []byte, out *T, ctors oathCtors) (err error) {
	defer oathCatch(&err)
	var x T
	r := oathReader{ctors: ctors}
	r.read(oathParseJSON(data), reflect.ValueOf(&x).Elem())
	*out = x
	return nil
}

func oathParseJSON(data []byte) (tree any) {
	var whole json.RawMessage
	oathResult(whole, json.Unmarshal(data, &whole))
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return oathNextJSON(decoder)
}

// oathNextJSON is Decode into an interface, but that it refuses a repeated key.
func oathNextJSON(decoder *json.Decoder) any {
	switch token := oathResult(decoder.Token()); token {
	case json.Delim('['):
		array := []any{}
		for decoder.More() {
			array = append(array, oathNextJSON(decoder))
		}
		oathResult(decoder.Token())
		return array
	case json.Delim('{'):
		object := map[string]any{}
		for decoder.More() {
			key := oathResult(decoder.Token()).(string)
			if _, repeated := object[key]; repeated {
				panic(oathFail(ErrArgument, "the field %q is repeated", key))
			}
			object[key] = oathNextJSON(decoder)
		}
		oathResult(decoder.Token())
		return object
	default:
		return token
	}
}

func oathEnumParse[T oathType](text []byte, out *T) (err error) {
	defer oathCatch(&err)
	new(oathReader).read(string(text), reflect.ValueOf(out).Elem())
	return nil
}

// An oathReader fills Go values from parsed JSON.
type oathReader struct {
	ctors oathCtors
	path  []string
	fn    func(tree any, v reflect.Value) // reads a function, in tests
}

func (r *oathReader) need(ok bool, format string, args ...any) {
	if !ok {
		place := strings.TrimPrefix(strings.Join(r.path, "")+": ", ".")
		panic(oathFail(ErrArgument, "%s%s", strings.TrimPrefix(place, ": "), fmt.Sprintf(format, args...)))
	}
}

func (r *oathReader) readAt(step string, tree any, v reflect.Value) {
	r.path = append(r.path, step)
	r.read(tree, v)
	r.path = r.path[:len(r.path)-1]
}

func (r *oathReader) read(tree any, v reflect.Value) {
	number, isNumber := tree.(json.Number)
	text, isText := tree.(string)
	var err error
	switch p := v.Addr().Interface().(type) {
	case *int64:
		*p, err = number.Int64()
		r.need(err == nil, "want an integer of 64 bits")
	case **big.Int:
		*p, isNumber = new(big.Int).SetString(string(number), 10)
		r.need(isNumber, "want an integer")
	case **big.Rat:
		*p, isNumber = new(big.Rat).SetString(string(number) + text)
		r.need(isNumber, `want a number or a fraction such as "3/4"`)
	case *float64:
		*p, err = strconv.ParseFloat(string(number)+text, 64)
		r.need(err == nil && (isNumber || text == "NaN" || text == "+Inf" || text == "-Inf"), "want a number")
	case *string:
		*p = text
		r.need(isText, "want a string")
	case *bool:
		*p = tree == true
		r.need(*p || tree == false, "want true or false")
	default:
		r.readOther(tree, v)
	}
}

func (r *oathReader) readOther(tree any, v reflect.Value) {
	switch t, form := v.Type(), oathFormOf(v.Type()); {
	case t.Kind() == reflect.Slice:
		array, ok := tree.([]any)
		r.need(ok || tree == nil, "want an array")
		v.Set(reflect.MakeSlice(t, len(array), len(array)))
		r.readArray(array, v.Index)
	case t.Kind() == reflect.Func && r.fn != nil:
		r.fn(tree, v)
	case oathIsSum(t):
		ctors := r.ctors.of(t)
		r.need(ctors != nil, "a %v can be read only by its own Unmarshal function", t)
		tag, _ := r.choose(tree, oathFormOf(ctors[0]).names)
		ctor := reflect.New(ctors[tag].Elem())
		r.read(tree, ctor.Elem())
		v.Set(ctor)
	case form.kind == oathForeign:
		err := json.Unmarshal(oathResult(json.Marshal(tree)), v.Addr().Interface())
		r.need(err == nil, "%v", err)
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		r.read(tree, v.Elem())
	case form.kind == oathStruct:
		r.readObject(tree, v)
	case form.kind != oathOption:
		r.readCtor(tree, v, form)
	case tree != nil:
		if oathFormOf(t.Field(0).Type).kind == oathOption {
			_, tree = r.choose(tree, []string{"Some"})
		}
		v.Field(1).SetBool(true)
		r.read(tree, v.Field(0))
	}
}

// choose reads "Name" or {"Name": fields}.
func (r *oathReader) choose(tree any, names []string) (tag int, fields any) {
	name, ok := tree.(string)
	if object, _ := tree.(map[string]any); len(object) == 1 {
		for name, fields = range object {
			ok = true
		}
	}
	tag = slices.Index(names, name)
	r.need(ok && tag >= 0, "want one of %q", names)
	return tag, fields
}

func (r *oathReader) readCtor(tree any, v reflect.Value, form *oathForm) {
	tag, fields := r.choose(tree, form.names)
	_, bare := tree.(string)
	name := form.names[tag]
	r.need(form.kind != oathCtor || tag == form.index, "want %q", form.names[form.index])
	r.need(bare == (form.kind == oathEnum || v.NumField() == 0 && !form.inline), "%q has the wrong number of fields", name)
	r.path = append(r.path, "."+name)
	switch {
	case form.kind == oathEnum:
		v.SetInt(int64(tag))
	case form.kind == oathOutcome:
		v.Field(2).SetBool(tag == 0)
		r.read(fields, v.Field(tag))
	case form.inline:
		r.readObject(fields, v)
	case v.NumField() == 1:
		r.read(fields, v.Field(0))
	default:
		array, _ := fields.([]any)
		r.need(len(array) == v.NumField(), "want an array of %d fields", v.NumField())
		r.readArray(array, v.Field)
	}
	r.path = r.path[:len(r.path)-1]
}

func (r *oathReader) readArray(array []any, element func(int) reflect.Value) {
	for i, tree := range array {
		r.readAt("["+strconv.Itoa(i)+"]", tree, element(i))
	}
}

func (r *oathReader) readObject(tree any, v reflect.Value) {
	object, ok := tree.(map[string]any)
	r.need(ok, "want an object")
	known := map[string]bool{}
	for i := range v.NumField() {
		key := oathKey(v.Type().Field(i))
		field, found := object[key]
		r.need(found || oathFormOf(v.Field(i).Type()).kind == oathOption, "the field %q is missing", key)
		r.readAt("."+key, field, v.Field(i))
		known[key] = true
	}
	var unknown []string
	for key := range object {
		if !known[key] {
			unknown = append(unknown, key)
		}
	}
	slices.Sort(unknown)
	r.need(unknown == nil, "unknown fields %q", unknown)
}
