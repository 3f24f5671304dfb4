package o1

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
)

// A FormatError reports bytes that are no canonical object, or a tree that has
// no encoding.
type FormatError struct {
	Offset int // in the object's bytes
	Reason string
}

// Error reads like "malformed object at byte 7: negative zero".
func (e *FormatError) Error() string {
	return fmt.Sprintf("malformed object at byte %d: %s", e.Offset, e.Reason)
}

// Encode returns the canonical bytes of d (SPEC §1.1, §1.2), which [Decode]
// accepts. It does not typecheck. The error is a [*FormatError] for a missing
// node or unordered record fields, or a [*LimitError].
func Encode(d Def) ([]byte, error) {
	e := encoder{buf: append(make([]byte, 0, 512), magic...)}
	e.def(d)
	return e.finish()
}

// EncodeProp returns p as it stands inside an object: binders, then body.
func EncodeProp(p Prop) ([]byte, error) {
	var e encoder
	e.prop(p)
	return e.finish()
}

// EncodeType returns t as it stands inside an object. Equal types, and only
// those, have equal bytes.
func EncodeType(t Type) ([]byte, error) {
	var e encoder
	e.typ(t, 1)
	return e.finish()
}

// An encoder keeps its first error, and descends no further once it has one.
type encoder struct {
	buf []byte
	err error
}

func (e *encoder) finish() ([]byte, error) {
	if !e.enter(0) {
		return nil, e.err
	}
	return e.buf, nil
}

func (e *encoder) fail(reason string) {
	if e.err == nil {
		e.err = &FormatError{Offset: len(e.buf), Reason: reason}
	}
}

// enter reports whether a node at the given depth may be written. Checking the
// size here stops a small tree of shared nodes from unfolding without bound.
func (e *encoder) enter(depth int) bool {
	switch {
	case e.err != nil:
	case depth > MaxDepth:
		e.err = errTooDeep()
	case len(e.buf) > MaxObjectBytes:
		e.err = errTooLarge()
	}
	return e.err == nil
}

// open writes a node's tag, unless the node is a nil pointer.
func open[N any](e *encoder, node *N, tag byte) bool {
	if node == nil {
		e.fail("missing node")
		return false
	}
	e.buf = append(e.buf, tag)
	return true
}

func (e *encoder) u32(n int) {
	if n < 0 || n > maxCount {
		e.fail("count or index out of range")
	}
	e.buf = binary.BigEndian.AppendUint32(e.buf, uint32(n))
}

func (e *encoder) flag(b bool) {
	if b {
		e.buf = append(e.buf, 1)
	} else {
		e.buf = append(e.buf, 0)
	}
}

func (e *encoder) str(s string) {
	e.u32(len(s))
	e.buf = append(e.buf, s...)
}

func (e *encoder) id(id *ID) { e.buf = append(e.buf, id[:]...) }

func (e *encoder) bigint(n *big.Int) {
	if n == nil {
		e.fail("missing number")
		return
	}
	if n.BitLen() > MaxIntBits && e.err == nil {
		e.err = errIntTooLarge()
	}
	size := (n.BitLen() + 7) / 8
	e.flag(n.Sign() < 0)
	e.u32(size)
	e.buf = append(e.buf, make([]byte, size)...)
	n.FillBytes(e.buf[len(e.buf)-size:])
}

func (e *encoder) rat(r *big.Rat) {
	if r == nil {
		e.fail("missing number")
		return
	}
	e.bigint(r.Num())
	e.bigint(r.Denom())
}

func (e *encoder) float(f float64) {
	bits := math.Float64bits(f)
	if math.IsNaN(f) {
		bits = canonicalNaN
	}
	e.buf = binary.BigEndian.AppendUint64(e.buf, bits)
}

func (e *encoder) def(d Def) {
	switch d := d.(type) {
	case *Data:
		if open(e, d, tagData) {
			e.u32(d.TypeVars)
			e.u32(len(d.Ctors))
			for _, fields := range d.Ctors {
				e.types(fields, 1)
			}
		}
	case *Func:
		if open(e, d, tagFunc) {
			e.u32(d.TypeVars)
			e.typ(d.Type, 1)
			e.term(d.Body, 1)
			e.u32(len(d.Props))
			for _, p := range d.Props {
				e.prop(p)
			}
		}
	default:
		e.fail("missing definition")
	}
}

func (e *encoder) prop(p Prop) {
	e.types(p.Binders, 1)
	e.term(p.Body, 1)
}

func (e *encoder) types(ts []Type, depth int) {
	e.u32(len(ts))
	for _, t := range ts {
		e.typ(t, depth)
	}
}

func (e *encoder) typ(t Type, depth int) {
	if !e.enter(depth) {
		return
	}
	depth++
	switch t := t.(type) {
	case Basic:
		if !t.valid() {
			e.fail("unknown basic type")
		}
		e.buf = append(e.buf, byte(t))
	case TypeVar:
		e.buf = append(e.buf, tagTypeVar)
		e.u32(int(t))
	case *FunType:
		if open(e, t, tagFunType) {
			e.typ(t.Dom, depth)
			e.typ(t.Cod, depth)
		}
	case *DataType:
		if open(e, t, tagDataType) {
			e.id(&t.ID)
			e.types(t.Args, depth)
		}
	case *RecType:
		if open(e, t, tagRecType) {
			e.types(t.Args, depth)
		}
	case *RecordType:
		if open(e, t, tagRecordType) {
			e.u32(len(t.Fields))
			for i, f := range t.Fields {
				e.fieldName(f.Name, i == 0 || t.Fields[i-1].Name < f.Name)
				e.typ(f.Type, depth)
			}
		}
	default:
		e.fail("missing type")
	}
}

func (e *encoder) fieldName(name string, ascending bool) {
	if !ascending {
		e.fail(unorderedFields)
	}
	e.str(name)
}

func (e *encoder) terms(ts []Term, depth int) {
	e.u32(len(ts))
	for _, t := range ts {
		e.term(t, depth)
	}
}

func (e *encoder) term(t Term, depth int) {
	if !e.enter(depth) {
		return
	}
	depth++
	switch t := t.(type) {
	case *Var:
		if open(e, t, tagVar) {
			e.u32(t.Index)
		}
	case *Int:
		if open(e, t, tagInt) {
			e.bigint(t.Value)
		}
	case *Rat:
		if open(e, t, tagRat) {
			e.rat(t.Value)
		}
	case *Float:
		if open(e, t, tagFloat) {
			e.float(t.Value)
		}
	case *Bool:
		if open(e, t, tagBool) {
			e.flag(t.Value)
		}
	case *Lam:
		if open(e, t, tagLam) {
			e.typ(t.Param, depth)
			e.term(t.Body, depth)
		}
	case *App:
		if open(e, t, tagApp) {
			e.term(t.Fn, depth)
			e.term(t.Arg, depth)
		}
	case *Let:
		if open(e, t, tagLet) {
			e.typ(t.Type, depth)
			e.term(t.Bound, depth)
			e.term(t.Body, depth)
		}
	case *If:
		if open(e, t, tagIf) {
			e.term(t.Cond, depth)
			e.term(t.Then, depth)
			e.term(t.Else, depth)
		}
	case *Prim:
		if open(e, t, tagPrim) {
			e.str(string(t.Op))
			e.terms(t.Args, depth)
		}
	case *Ref:
		if open(e, t, tagRef) {
			e.id(&t.ID)
			e.types(t.TypeArgs, depth)
		}
	case *Self:
		if open(e, t, tagSelf) {
			e.types(t.TypeArgs, depth)
		}
	case *Ctor:
		if open(e, t, tagCtor) {
			e.id(&t.Data)
			e.u32(t.Index)
			e.types(t.TypeArgs, depth)
			e.terms(t.Args, depth)
		}
	case *Match:
		if open(e, t, tagMatch) {
			e.id(&t.Data)
			e.term(t.Scrutinee, depth)
			e.terms(t.Arms, depth)
		}
	case *Record:
		if open(e, t, tagRecord) {
			e.u32(len(t.Fields))
			for i, f := range t.Fields {
				e.fieldName(f.Name, i == 0 || t.Fields[i-1].Name < f.Name)
				e.term(f.Value, depth)
			}
		}
	case *Field:
		if open(e, t, tagField) {
			e.term(t.Record, depth)
			e.str(t.Name)
		}
	default:
		e.fail("missing term")
	}
}
