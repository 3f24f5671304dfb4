package call

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// planVariable takes a type variable to be the Oath type that its Go type suggests.
func (p *Planner) planVariable(t *oathType, goType reflect.Type) (*Plan, error) {
	if earlier := p.variables[t.variable]; earlier != nil && earlier != goType {
		return nil, fmt.Errorf("%s is %v here, and %v elsewhere", t.text, goType, earlier)
	}
	p.variables[t.variable] = goType
	inferred, err := p.infer(goType)
	if err != nil {
		return nil, err
	}
	return p.plan(inferred, goType)
}

var errNotInferred = errors.New("a type variable takes numbers, strings, and slices, pointers and exported fields of them")

// infer returns an Oath type for a Go one. A generic function cannot look inside
// its values, so any datatype of the right shape will do.
func (p *Planner) infer(goType reflect.Type) (t *oathType, err error) {
	if known := p.inferred[goType]; known != nil {
		return known, nil
	}
	t = &oathType{text: goType.String()}
	p.inferred[goType] = t
	data := eval.NewDatatype(o1.ID{})
	for _, t.kind = range []Kind{Int, Bool, Rat, Float, Str, List} {
		if forms[t.kind].fits(goType) {
			break
		}
	}
	c := &ctor{index: 1, data: data}
	t.ctors = []*ctor{{data: data}, c}
	var parts []reflect.Type
	switch kind := goType.Kind(); {
	case t.kind != List:
	case kind == reflect.Slice:
		parts = append(parts, goType.Elem())
	case kind == reflect.Pointer:
		t.kind, parts = Option, append(parts, goType.Elem())
	case kind == reflect.Struct:
		t.kind, t.ctors, c.index = Struct, t.ctors[1:], 0
		for f := range goType.Fields() {
			if !f.IsExported() {
				return nil, fmt.Errorf("%w, not %v", errNotInferred, goType)
			}
			parts, c.members = append(parts, f.Type), append(c.members, boundary.Field{Name: f.Name, Key: "." + f.Name})
		}
	default:
		return nil, fmt.Errorf("%w, not %v", errNotInferred, goType)
	}
	for _, part := range parts {
		inferred, err := p.infer(part)
		if err != nil {
			return nil, err
		}
		c.types = append(c.types, inferred)
	}
	return t, nil
}
