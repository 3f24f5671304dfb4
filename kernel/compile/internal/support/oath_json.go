package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
)

// oathMaxJSON is the nesting that package json allows.
const oathMaxJSON = 10000

func oathMarshal[T any](x T) (data []byte, err error) {
	defer oathCatch(&err)
	return oathWriteJSON(nil, oathArg(x), 0), nil
}

func oathWriteJSON(buf []byte, v reflect.Value, depth int) []byte {
	if depth > oathMaxJSON {
		panic(oathFail(ErrLimit, "JSON nested more than %d deep", oathMaxJSON))
	}
	switch x := oathLift(v).(type) {
	case float64:
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Appendf(buf, `"%v"`, x)
		}
	case reflect.Value:
		if v.Kind() == reflect.Slice {
			return oathWriteArray(buf, v.Len(), v.Index, depth)
		} else if !oathIsForeign(v.Type()) {
			return oathWriteData(buf, v, depth)
		}
	}
	return append(buf, oathResult(json.Marshal(v.Interface()))...)
}

func oathWriteArray(buf []byte, n int, element func(int) reflect.Value, depth int) []byte {
	buf = append(buf, '[')
	for i := range n {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = oathWriteJSON(buf, element(i), depth+1)
	}
	return append(buf, ']')
}

func oathWriteName(buf []byte, before, name, after string) []byte {
	return append(append(append(buf, before...), oathResult(json.Marshal(name))...), after...)
}

func oathWriteData(buf []byte, v reflect.Value, depth int) []byte {
	tag := oathOpen(v).tag
	for v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	form := oathFormOf(v.Type())
	switch {
	case form.kind == oathStruct:
		return oathWriteObject(buf, v, depth)
	case form.kind == oathOption && tag == 0:
		return append(buf, "null"...)
	case form.kind == oathOption && oathFormOf(v.Field(0).Type()).kind != oathOption:
		return oathWriteJSON(buf, v.Field(0), depth)
	case form.kind == oathOption:
		return append(oathWriteJSON(append(buf, `{"Some":`...), v.Field(0), depth+1), '}')
	case form.kind == oathEnum || v.NumField() == 0 && !form.inline:
		return oathWriteName(buf, "", form.names[tag], "")
	}
	buf = oathWriteName(buf, "{", form.names[tag], ":")
	switch {
	case form.kind == oathOutcome:
		buf = oathWriteJSON(buf, v.Field(tag), depth+1)
	case form.inline:
		buf = oathWriteObject(buf, v, depth+1)
	case v.NumField() == 1:
		buf = oathWriteJSON(buf, v.Field(0), depth+1)
	default:
		buf = oathWriteArray(buf, v.NumField(), v.Field, depth+1)
	}
	return append(buf, '}')
}

func oathWriteObject(buf []byte, v reflect.Value, depth int) []byte {
	buf = append(buf, '{')
	for i := range v.NumField() {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = oathWriteJSON(oathWriteName(buf, "", oathKey(v.Type().Field(i)), ":"), v.Field(i), depth+1)
	}
	return append(buf, '}')
}

// oathKey returns a field's name in JSON. One that package json would not
// take has a tag of its own.
func oathKey(field reflect.StructField) string {
	if key, ok := field.Tag.Lookup("oath"); ok {
		return key
	}
	return field.Tag.Get("json")
}

func oathEnumString(x oathType, n int) string {
	if names := x.form().names; 0 <= n && n < len(names) {
		return names[n]
	}
	return reflect.TypeOf(x).Name() + "(" + strconv.Itoa(n) + ")"
}

func oathEnumText(x oathType) (text []byte, err error) {
	defer oathCatch(&err)
	return []byte(x.form().names[oathOpen(reflect.ValueOf(x)).tag]), nil
}
