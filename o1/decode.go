package o1

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
)

const unorderedFields = "record fields are not in strictly ascending order"

// Decode reads one canonical object. It is strict (SPEC §1.2, §1.3): whatever
// it accepts encodes back to the same bytes. It does not typecheck. The error
// is a [*FormatError] or a [*LimitError].
func Decode(b []byte) (Def, error) {
	if len(b) > MaxObjectBytes {
		return nil, errTooLarge()
	}
	d := decoder{buf: b}
	if string(d.take(len(magic))) != magic {
		return nil, &FormatError{Reason: `it does not start with "O1"`}
	}
	def := d.def()
	if d.pos < len(b) {
		d.fail("trailing bytes")
	}
	if d.err != nil {
		return nil, d.err
	}
	return def, nil
}

// A decoder keeps its first error, and reads only zeros once it has one.
type decoder struct {
	buf []byte
	pos int
	err error
}

func (d *decoder) fail(reason string) {
	if d.err == nil {
		d.err = &FormatError{Offset: d.pos, Reason: reason}
	}
}

func (d *decoder) unknownTag(of string, tag byte) {
	d.fail(fmt.Sprintf("unknown %s tag 0x%02X", of, tag))
}

// take returns the next n bytes, or nil after an error.
func (d *decoder) take(n int) []byte {
	if n > len(d.buf)-d.pos {
		d.fail("it ends early")
	}
	if d.err != nil {
		return nil
	}
	d.pos += n
	return d.buf[d.pos-n : d.pos]
}

func (d *decoder) u8() byte {
	var b [1]byte
	copy(b[:], d.take(1))
	return b[0]
}

func (d *decoder) u32() int {
	var b [4]byte
	copy(b[:], d.take(4))
	n := binary.BigEndian.Uint32(b[:])
	if n > maxCount {
		d.fail("count or index out of range")
		return 0
	}
	return int(n)
}

func (d *decoder) id() (id ID) {
	copy(id[:], d.take(len(id)))
	return id
}

func (d *decoder) str() string { return string(d.take(d.u32())) }

func (d *decoder) flag() bool {
	b := d.u8()
	if b > 1 {
		d.fail("a bool or sign byte is neither 0 nor 1")
	}
	return b == 1
}

func (d *decoder) bigint() *big.Int {
	negative := d.flag()
	magnitude := d.take(d.u32())
	switch {
	case len(magnitude) > MaxIntBits/8:
		d.err = errIntTooLarge()
	case len(magnitude) > 0 && magnitude[0] == 0:
		d.fail("an integer has a leading zero byte")
	case len(magnitude) == 0 && negative:
		d.fail("negative zero")
	}
	n := new(big.Int).SetBytes(magnitude)
	if negative {
		n.Neg(n)
	}
	return n
}

func (d *decoder) rat() *big.Rat {
	num, den := d.bigint(), d.bigint()
	if den.Sign() <= 0 {
		d.fail("a rational's denominator is not positive")
	}
	if d.err != nil {
		return nil
	}
	r := new(big.Rat).SetFrac(num, den)
	if r.Denom().Cmp(den) != 0 {
		d.fail("a rational is not in lowest terms")
	}
	return r
}

func (d *decoder) float() float64 {
	var b [8]byte
	copy(b[:], d.take(8))
	bits := binary.BigEndian.Uint64(b[:])
	f := math.Float64frombits(bits)
	if math.IsNaN(f) && bits != canonicalNaN {
		d.fail("a NaN is not the canonical one")
	}
	return f
}

// list reads a count and that many items. It allocates as it reads, so a false
// count costs nothing.
func list[X any](d *decoder, item func() X) []X {
	var xs []X
	for n := d.u32(); n > 0 && d.err == nil; n-- {
		xs = append(xs, item())
	}
	return xs
}

// fields reads a record's fields, each a name and what item reads.
func fields[X any](d *decoder, item func(name string) X) []X {
	first, last := true, ""
	return list(d, func() X {
		name := d.str()
		if !first && name <= last {
			d.fail(unorderedFields)
		}
		first, last = false, name
		return item(name)
	})
}

// tag reads the tag of a node at the given depth.
func (d *decoder) tag(depth int) byte {
	if depth > MaxDepth && d.err == nil {
		d.err = errTooDeep()
	}
	return d.u8()
}

// The composite literals below rely on Go calling functions left to right.

func (d *decoder) def() Def {
	switch tag := d.u8(); tag {
	case tagData:
		return &Data{TypeVars: d.u32(), Ctors: list(d, func() []Type { return d.types(1) })}
	case tagFunc:
		return &Func{TypeVars: d.u32(), Type: d.typ(1), Body: d.term(1), Props: list(d, func() Prop {
			return Prop{Binders: d.types(1), Body: d.term(1)}
		})}
	default:
		d.unknownTag("definition", tag)
		return nil
	}
}

func (d *decoder) types(depth int) []Type {
	return list(d, func() Type { return d.typ(depth) })
}

func (d *decoder) typ(depth int) Type {
	tag := d.tag(depth)
	depth++
	switch tag {
	case tagTypeVar:
		return TypeVar(d.u32())
	case tagFunType:
		return &FunType{Dom: d.typ(depth), Cod: d.typ(depth)}
	case tagDataType:
		return &DataType{ID: d.id(), Args: d.types(depth)}
	case tagRecType:
		return &RecType{Args: d.types(depth)}
	case tagRecordType:
		return &RecordType{Fields: fields(d, func(name string) FieldType {
			return FieldType{Name: name, Type: d.typ(depth)}
		})}
	}
	if !Basic(tag).valid() {
		d.unknownTag("type", tag)
	}
	return Basic(tag)
}

func (d *decoder) terms(depth int) []Term {
	return list(d, func() Term { return d.term(depth) })
}

func (d *decoder) term(depth int) Term {
	tag := d.tag(depth)
	depth++
	switch tag {
	case tagVar:
		return &Var{Index: d.u32()}
	case tagInt:
		return &Int{Value: d.bigint()}
	case tagRat:
		return &Rat{Value: d.rat()}
	case tagFloat:
		return &Float{Value: d.float()}
	case tagBool:
		return &Bool{Value: d.flag()}
	case tagLam:
		return &Lam{Param: d.typ(depth), Body: d.term(depth)}
	case tagApp:
		return &App{Fn: d.term(depth), Arg: d.term(depth)}
	case tagLet:
		return &Let{Type: d.typ(depth), Bound: d.term(depth), Body: d.term(depth)}
	case tagIf:
		return &If{Cond: d.term(depth), Then: d.term(depth), Else: d.term(depth)}
	case tagPrim:
		return &Prim{Op: Op(d.str()), Args: d.terms(depth)}
	case tagRef:
		return &Ref{ID: d.id(), TypeArgs: d.types(depth)}
	case tagSelf:
		return &Self{TypeArgs: d.types(depth)}
	case tagCtor:
		return &Ctor{Data: d.id(), Index: d.u32(), TypeArgs: d.types(depth), Args: d.terms(depth)}
	case tagMatch:
		return &Match{Data: d.id(), Scrutinee: d.term(depth), Arms: d.terms(depth)}
	case tagRecord:
		return &Record{Fields: fields(d, func(name string) FieldValue {
			return FieldValue{Name: name, Value: d.term(depth)}
		})}
	case tagField:
		return &Field{Record: d.term(depth), Name: d.str()}
	}
	d.unknownTag("term", tag)
	return nil
}
