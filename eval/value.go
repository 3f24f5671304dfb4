package eval

import (
	"math"
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
)

// A Value is an immutable runtime value (SPEC §3.2), which goroutines may
// share. The zero Value is the integer 0. Compare values with [Same], not ==.
//
// Numbers that fit in a word are always held in one, so each has one form.
type Value struct {
	obj *object // nil for an integer that fits in word
	// word is that integer, 0 or 1 for a Bool, the bits of a Float, a small
	// rational's two halves, or a constructor's index. Otherwise it is 0.
	word int64
}

// An object is the part of a value that does not fit in a word.
type object struct {
	// head is a Kind if the word is the whole value. Otherwise it is a
	// *big.Int, *big.Rat, *Datatype, *RecordShape, *code, native, *hostFunc
	// or, within a run, *estimate.
	head   any
	fields []Value
}

// A Kind says which sort of value a [Value] is.
type Kind uint8

// The kinds of value.
const (
	IntKind Kind = iota
	BoolKind
	RatKind
	FloatKind
	DataKind
	RecordKind
	ClosureKind // a function written in the language
	NativeKind  // a generated or host function
)

// The objects that mark a word as something other than an integer.
var (
	boolMark  = object{head: BoolKind}
	ratMark   = object{head: RatKind}
	floatMark = object{head: FloatKind}
)

// canonicalNaN is the only NaN that a value holds (SPEC §1.3).
const canonicalNaN = 0x7FF8000000000000

// Int returns an integer.
func Int(n int64) Value { return Value{word: n} }

// BigInt returns an integer. It keeps n, which must not change afterwards.
func BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return Value{obj: &object{head: n}}
}

// Bool returns a boolean.
func Bool(b bool) Value {
	var word int64
	if b {
		word = 1
	}
	return Value{&boolMark, word}
}

// Float returns a float. Every NaN becomes the canonical one.
func Float(f float64) Value {
	if f != f {
		return Value{&floatMark, canonicalNaN}
	}
	return Value{&floatMark, int64(math.Float64bits(f))}
}

// Kind returns the sort of value that v is.
func (v Value) Kind() Kind {
	switch head := v.head().(type) {
	case Kind:
		return head
	case *big.Int:
		return IntKind
	case *big.Rat:
		return RatKind
	case *Datatype:
		return DataKind
	case *RecordShape:
		return RecordKind
	case *code:
		return ClosureKind
	}
	return NativeKind
}

func (v Value) head() any {
	if v.obj == nil {
		return IntKind
	}
	return v.obj.head
}

// bare reports whether v is all in its word.
func (v Value) bare() bool {
	_, ok := v.head().(Kind)
	return ok
}

// Int64 returns v if it is an integer that fits in 64 bits.
func (v Value) Int64() (n int64, ok bool) { return v.word, v.obj == nil }

// BigInt returns the integer v, which the caller must not change.
func (v Value) BigInt() *big.Int {
	if n, ok := v.head().(*big.Int); ok {
		return n
	}
	return big.NewInt(v.word)
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v == Bool(true) }

// Float returns the float v.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.word)) }

// Ctor returns the datatype and constructor index of the data value v.
func (v Value) Ctor() (data o1.ID, index int) {
	if d, ok := v.head().(*Datatype); ok {
		return d.id, int(v.word)
	}
	return o1.ID{}, 0
}

// Fields returns the fields of a data value or a record, and nil for any other
// value. The caller must not change them.
func (v Value) Fields() []Value {
	if kind := v.Kind(); kind == DataKind || kind == RecordKind {
		return slices.Clip(v.obj.fields)
	}
	return nil
}

// FieldNames returns the names of the record v's [Value.Fields]. The caller
// must not change them.
func (v Value) FieldNames() []string {
	if shape, ok := v.head().(*RecordShape); ok {
		return shape.names
	}
	return nil
}

// WithFields returns the data value or record v with other fields.
func (v Value) WithFields(fields ...Value) Value {
	return Value{newObject(v.head(), fields), v.word}
}

// A Datatype builds the values of one datatype.
type Datatype struct {
	id    o1.ID
	empty object // shared by the constructors that have no fields
}

// NewDatatype returns a builder for the datatype with the given identity.
func NewDatatype(id o1.ID) *Datatype {
	d := &Datatype{id: id}
	d.empty.head = d
	return d
}

// New applies constructor number index to a copy of fields.
func (d *Datatype) New(index int, fields ...Value) Value {
	if len(fields) == 0 {
		return Value{&d.empty, int64(index)}
	}
	return Value{newObject(d, fields), int64(index)}
}

// A RecordShape builds the records that have one list of field names.
type RecordShape struct{ names []string }

// NewRecordShape returns a builder for records with the given field names,
// which must be in ascending order.
func NewRecordShape(names ...string) *RecordShape {
	return &RecordShape{names: slices.Clone(names)}
}

// New returns the record with a copy of fields, one for each name.
func (s *RecordShape) New(fields ...Value) Value { return Value{obj: newObject(s, fields)} }

// index returns the position of the named field.
func (s *RecordShape) index(name string) int {
	const short = 8 // up to here a scan beats a search
	if len(s.names) <= short {
		return slices.Index(s.names, name)
	}
	i, _ := slices.BinarySearch(s.names, name)
	return i
}

// newObject copies fields into a new object. Most objects are list cells or
// smaller, and those take one allocation.
func newObject(head any, fields []Value) *object {
	const small = 2
	if len(fields) > small {
		return &object{head, append(make([]Value, 0, len(fields)), fields...)}
	}
	cell := new(struct {
		object
		room [small]Value
	})
	cell.head = head
	cell.fields = cell.room[:copy(cell.room[:], fields)]
	return &cell.object
}
