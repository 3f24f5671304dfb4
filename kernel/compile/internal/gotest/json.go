package gotest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/internal/boundary"
)

var (
	errUnfit  = errors.New("the value does not fit its Go type")
	errNoJSON = errors.New("the value is too large or odd for a test")
)

// A jsonWriter writes the evaluator's values as generated code marshals them,
// and a function as the object of its calls.
type jsonWriter struct {
	*strings.Builder
	tables map[eval.Value]*table
	err    error // the first
}

func (w *jsonWriter) scalar(x any) {
	text, err := json.Marshal(x)
	w.Write(text)
	w.err = cmp.Or(w.err, err)
}

func (w *jsonWriter) list(values []eval.Value, types []*gotype.Type) {
	for i, v := range values {
		if i > 0 {
			w.WriteByte(',')
		}
		w.value(v, types[min(i, len(types)-1)])
	}
}

func (w *jsonWriter) object(keys []string, value func(i int)) {
	w.WriteByte('{')
	for i, key := range keys {
		if i > 0 {
			w.WriteByte(',')
		}
		w.scalar(key)
		w.WriteByte(':')
		value(i)
	}
	w.WriteByte('}')
}

func elements(list eval.Value) (values []eval.Value) {
	for fields := list.Fields(); len(fields) == 2; fields = fields[1].Fields() {
		values = append(values, fields[0])
	}
	return values
}

func (w *jsonWriter) value(v eval.Value, t *gotype.Type) {
	if w.Len() > maxCaseBytes {
		w.err = cmp.Or(w.err, errNoJSON)
		return
	}
	switch t.Kind {
	case gotype.Int:
		if _, fits := v.Int64(); !fits && !t.IsPointer() {
			w.err = cmp.Or(w.err, errUnfit)
		}
		w.scalar(v.BigInt())
	case gotype.Bool:
		w.scalar(v.Bool())
	case gotype.Rat:
		w.scalar(v.Rat())
	case gotype.Float:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			w.scalar(fmt.Sprint(f))
		} else {
			w.scalar(f)
		}
	case gotype.Str:
		w.text(v)
	case gotype.List:
		w.WriteByte('[')
		w.list(elements(v), t.Args)
		w.WriteByte(']')
	case gotype.Func:
		calls := w.tables[v]
		w.object(calls.keys, func(i int) { w.value(calls.results[calls.keys[i]], t.Args[len(t.Args)-1]) })
	default:
		w.data(v, t)
	}
}

func (w *jsonWriter) text(v eval.Value) {
	var text []rune
	for _, char := range elements(v) {
		n, fits := char.Int64()
		if fits && 0xDC80 <= n && n <= 0xDCFF {
			w.err = cmp.Or(w.err, errNoJSON)
		} else if !fits || n != int64(rune(n)) || !utf8.ValidRune(rune(n)) {
			w.err = cmp.Or(w.err, errUnfit)
		}
		text = append(text, rune(n))
	}
	w.scalar(string(text))
}

func (w *jsonWriter) data(v eval.Value, t *gotype.Type) {
	_, ctor := v.Ctor()
	fields, types := v.Fields(), fieldTypes(v, t)
	switch {
	case t.Is(boundary.Option) && ctor == 0:
		w.WriteString("null")
	case t.Is(boundary.Option) && !types[0].Is(boundary.Option), t.Is(boundary.Struct) && t.Data.Inline(0):
		w.value(fields[0], types[0])
	case t.Data == nil || t.Ctors() == 1:
		var keys []string
		for _, m := range t.Members(0) {
			keys = append(keys, m.Key)
		}
		w.object(keys, func(i int) { w.value(fields[i], types[i]) })
	case len(fields) == 0:
		w.scalar(t.Data.CtorNames[ctor])
	case len(fields) == 1:
		w.object(t.Data.CtorNames[ctor:ctor+1], func(int) { w.value(fields[0], types[0]) })
	default:
		w.object(t.Data.CtorNames[ctor:ctor+1], func(int) {
			w.WriteByte('[')
			w.list(fields, types)
			w.WriteByte(']')
		})
	}
}
