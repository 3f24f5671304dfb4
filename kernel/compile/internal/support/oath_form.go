package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"reflect"
	"slices"
	"sync"
)

// An oathType is a Go type that stands for a datatype or a record.
type oathType interface{ form() oathForm }

// An oathForm describes an oathType.
type oathForm struct {
	kind      oathKind
	names     []string // of the constructors
	index     int      // of this constructor
	inline    bool     // the constructor has one field, a record, spread out
	recursive bool
}

type oathKind uint8

const (
	oathForeign oathKind = iota // what a type parameter stands for
	oathEnum
	oathStruct
	oathCtor
	oathOption
	oathOutcome
)

// oathFormOf returns the form of t, or of what t points to.
func oathFormOf(t reflect.Type) *oathForm {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if form, ok := oathForms.Load(t); ok {
		return form.(*oathForm)
	}
	form := new(oathForm)
	// A caller's struct gets the method too, if it embeds one of ours.
	if x, ok := reflect.Zero(t).Interface().(oathType); ok && (t.Kind() != reflect.Struct || !oathEmbeds(t)) {
		*form = x.form()
	}
	oathForms.Store(t, form)
	return form
}

var oathForms sync.Map

func oathEmbeds(t reflect.Type) bool {
	return slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous })
}

func oathIsSum(t reflect.Type) bool {
	return t.Kind() == reflect.Interface && t.Implements(reflect.TypeFor[oathType]())
}

// oathCtors lists constructors, each as a pointer to its struct. Reflection has
// no other way to get from an interface to them.
type oathCtors []oathType

// of returns the constructors of the sum type t, in order.
func (all oathCtors) of(t reflect.Type) (ctors []reflect.Type) {
	for _, x := range all {
		if reflect.TypeOf(x).Implements(t) {
			if ctors == nil {
				ctors = make([]reflect.Type, len(x.form().names))
			}
			ctors[x.form().index] = reflect.TypeOf(x)
		}
	}
	return ctors
}

func (all oathCtors) with(more ...oathType) oathCtors { return slices.Concat(all, more) }
