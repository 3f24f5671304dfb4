package explore

import (
	"fmt"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// Bounds on inputs.
const (
	maxShapes = 4096    // distinct types under one property's binders
	maxNodes  = 1 << 16 // in one input
)

type form uint8

const (
	intForm form = iota
	boolForm
	ratForm
	floatForm
	functionForm
	recordForm
	dataForm
	listForm // a datatype shaped like List or Str
)

// A shape is a concrete type, made ready to build values of. Equal types have
// one shape.
type shape struct {
	form   form
	serial int
	typ    o1.Type
	parts  []*shape // domain and codomain, record fields, or type arguments
	ctors  []ctor   // a record has one

	record *eval.RecordShape
	id     o1.ID
	data   *eval.Datatype
	elem   *shape // of a list
	cons   int    // which of a list's two constructors has the fields
	char   bool   // an Int that is a code point of a Str

	bounded     bool // its values cannot be arbitrarily large
	hasFunction bool
	leastSize   int // over maxNodes if it has no value that small
	leastCtor   int
	least       *node // see space.least
}

type ctor struct {
	fields    []*shape
	recursive []int // the fields that are declared with the datatype in them
}

func (s *shape) numeric() bool   { return s.form == intForm || s.form == ratForm || s.form == floatForm }
func (s *shape) inhabited() bool { return s.leastSize <= maxNodes }
func (s *shape) grows() bool     { return !s.bounded }

func (c ctor) grows() bool { return slices.ContainsFunc(c.fields, (*shape).grows) }

// leastSize is that of the smallest value that c builds.
func (c ctor) leastSize() int {
	size := 1
	for _, f := range c.fields {
		size = min(size+f.leastSize, maxNodes+1)
	}
	return size
}

// A space holds the shapes of one property's inputs, and builds their values.
type space struct {
	root     *shape // a record with a field for each binder
	shapes   []*shape
	complete int // how many of them know all about themselves
	byKey    map[string]*shape
	hasText  bool // some shape is that of a Str

	// Since the last run began:
	calls []call // to function inputs
	built int64  // the parts that have been put together, which is work
}

func newSpace(defs o1.Defs, binders []o1.Type) (*space, error) {
	sp := &space{byKey: map[string]*shape{}}
	all := &o1.RecordType{}
	for i, t := range binders {
		all.Fields = append(all.Fields, o1.FieldType{Name: fmt.Sprintf("%09d", i), Type: t})
	}
	shapes, err := sp.add(defs, all)
	if err != nil {
		return nil, err
	}
	sp.root = shapes[0]
	return sp, nil
}

// add returns the shapes of closed types.
func (sp *space) add(defs o1.Defs, types ...o1.Type) (shapes []*shape, err error) {
	for _, t := range types {
		shapes = append(shapes, sp.shapeOf(t, nil))
	}
	for i := sp.complete; i < len(sp.shapes); i++ {
		if len(sp.shapes) > maxShapes {
			return nil, &o1.LimitError{What: "the number of types in a property's inputs", Max: maxShapes, Unit: "types"}
		}
		if s := sp.shapes[i]; s.form == dataForm && s.ctors == nil {
			def, err := o1.LookupData(defs, s.id)
			if err != nil {
				return nil, err
			}
			sp.declare(s, def)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, s := range slices.Backward(sp.shapes[sp.complete:]) {
			changed = s.update() || changed
		}
	}
	sp.complete = len(sp.shapes)
	return shapes, nil
}

// shapeOf returns the shape of t, which may be a field type of the datatype self.
func (sp *space) shapeOf(t o1.Type, self *shape) *shape {
	switch t := t.(type) {
	case o1.TypeVar:
		return self.parts[t] // the gate keeps type variables out of binders
	case *o1.RecType:
		return self
	}
	s := &shape{}
	var types []o1.Type
	for _, part := range o1.TypeChildren(t) {
		s.parts = append(s.parts, sp.shapeOf(part, self))
		types = append(types, s.parts[len(s.parts)-1].typ)
	}
	s.typ = o1.RebuildType(t, types)
	var names []string
	switch t := t.(type) {
	case o1.Basic:
		s.form = form(slices.Index([]o1.Basic{o1.IntType, o1.BoolType, o1.RatType, o1.FloatType}, t))
	case *o1.FunType:
		s.form = functionForm
	case *o1.DataType:
		s.form, s.id, s.data = dataForm, t.ID, eval.NewDatatype(t.ID)
	case *o1.RecordType:
		for _, f := range t.Fields {
			names = append(names, f.Name)
		}
		s.form, s.record, s.ctors = recordForm, eval.NewRecordShape(names...), []ctor{{fields: s.parts}}
	}
	return sp.intern(s, names)
}

// intern returns the one shape that is like s, whose fields have those names.
func (sp *space) intern(s *shape, names []string) *shape {
	key := fmt.Appendf(nil, "%d %t %s %q", s.form, s.char, s.id[:], names)
	for _, part := range s.parts {
		key = fmt.Append(key, " ", part.serial)
	}
	if old, ok := sp.byKey[string(key)]; ok {
		return old
	}
	s.serial, s.leastSize = len(sp.shapes), maxNodes+1
	sp.shapes, sp.byKey[string(key)] = append(sp.shapes, s), s
	return s
}

// declare gives the datatype s its constructors, and notices a list.
func (sp *space) declare(s *shape, def *o1.Data) {
	for _, declared := range def.Ctors {
		var c ctor
		for i, t := range declared {
			c.fields = append(c.fields, sp.shapeOf(t, s))
			if hasRec(t) {
				c.recursive = append(c.recursive, i)
			}
		}
		s.ctors = append(s.ctors, c)
	}
	for i, c := range s.ctors {
		if len(s.ctors) == 2 && len(s.ctors[1-i].fields) == 0 && len(c.fields) == 2 && c.fields[0] != s && c.fields[1] == s {
			s.form, s.cons, s.elem = listForm, i, c.fields[0]
		}
	}
	if s.form == listForm && def.TypeVars == 0 && s.cons == 1 && s.elem.form == intForm {
		s.elem = sp.intern(&shape{form: intForm, typ: o1.IntType, char: true}, nil)
		sp.hasText = true
	}
}

func hasRec(t o1.Type) bool {
	_, isRec := t.(*o1.RecType)
	return isRec || slices.ContainsFunc(o1.TypeChildren(t), hasRec)
}

// update brings what s knows of itself up to date with what its parts know,
// and reports whether that changed anything.
func (s *shape) update() bool {
	size, bounded, hasFunction := s.leastSize, true, s.form == functionForm
	switch {
	case s.form == functionForm:
		size = ctor{fields: s.parts[1:]}.leastSize()
	case s.ctors == nil:
		size = 1
	}
	for i, c := range s.ctors {
		if c.leastSize() < size {
			size, s.leastCtor = c.leastSize(), i
		}
		bounded = bounded && !c.grows()
		hasFunction = hasFunction || slices.ContainsFunc(c.fields, func(f *shape) bool { return f.hasFunction })
	}
	changed := size != s.leastSize || bounded != s.bounded || hasFunction != s.hasFunction
	s.leastSize, s.bounded, s.hasFunction = size, bounded, hasFunction
	return changed
}
