package lower

import (
	"math/big"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
	"github.com/oath/oath/kernel/compile/internal/tree"
)

// A value is what is known of an Oath value while compiling.
type value struct {
	typ   *gotype.Type
	v     *ir.Var  // the Go value; nil for a Struct or function that is not built yet
	parts []*value // the members of a Struct, or of the constructor ctor of a Sum
	ctor  int
	fn    *closure
}

// A closure is a known function, with fewer arguments than it takes.
type closure struct {
	fn   *tree.Func
	in   *gotype.Instance
	host *ir.Var // a Go function value, in place of fn
	args []*value
}

func whole(v *ir.Var) *value { return &value{typ: v.Type, v: v} }

// maxFlat is the size in bytes of the largest struct that travels as its members.
const maxFlat = 320

func isFlat(t *gotype.Type) bool {
	return t.Kind == gotype.Struct && t.Bytes <= maxFlat
}

func members(t *gotype.Type, ctor int) []gotype.Member {
	if t.Curried() {
		panic(unsupported{})
	}
	return t.Members(ctor)
}

// leafTypes appends the types of the variables in which a t travels.
func leafTypes(t *gotype.Type, to []*gotype.Type) []*gotype.Type {
	if !isFlat(t) {
		return append(to, t)
	}
	for _, m := range members(t, 0) {
		if m.Type.Bytes > 0 {
			to = leafTypes(m.Type, to)
		}
	}
	return to
}

// flatten appends the variables in which x travels.
func (b *builder) flatten(x *value, to []*ir.Var) []*ir.Var {
	if !isFlat(x.typ) {
		return append(to, b.box(x))
	}
	for i, m := range members(x.typ, 0) {
		if m.Type.Bytes > 0 {
			to = b.flatten(b.member(x, i), to)
		}
	}
	return to
}

// unflatten undoes flatten, taking what it needs from the front of leaves.
func unflatten(t *gotype.Type, leaves *[]*ir.Var) *value {
	if !isFlat(t) {
		x := whole((*leaves)[0])
		*leaves = (*leaves)[1:]
		return x
	}
	x := &value{typ: t}
	if t.Bytes > 0 {
		for _, m := range members(t, 0) {
			x.parts = append(x.parts, unflatten(m.Type, leaves))
		}
	}
	return x
}

// member returns member i of the Struct x.
func (b *builder) member(x *value, i int) *value {
	m := members(x.typ, 0)[i]
	switch {
	case m.Type.Bytes == 0:
		return &value{typ: m.Type}
	case x.parts != nil:
		return b.recall(x.parts[i])
	case x.v.Const != nil:
		return b.zero(m.Type)
	}
	field := b.numbered(ir.Field, i, m.Type, x.v)
	field.Name = m.Name
	return b.recall(whole(field))
}

func (b *builder) zero(t *gotype.Type) *value { return whole(b.Zero(t)) }

// box returns x as one Go value.
func (b *builder) box(x *value) *ir.Var {
	x = b.recall(x)
	switch {
	case x.v != nil:
		if n, ok := x.v.Const.(*big.Int); ok && !n.IsInt64() && !b.Types.Big {
			return b.retry(x.typ).v
		}
		return x.v
	case x.fn != nil:
		return b.funcValue(x)
	case x.typ.Bytes == 0:
		return b.Zero(x.typ)
	}
	return b.pure(ir.Make, x.typ, b.boxAll(x.parts)...)
}

func (b *builder) boxAll(xs []*value) []*ir.Var {
	vars := make([]*ir.Var, len(xs))
	for i, x := range xs {
		vars[i] = b.box(x)
	}
	return vars
}

// constant returns what x is known to be, or nil.
func (b *builder) constant(x *value) any {
	x = b.recall(x)
	if x.v != nil && x.v.Const != (ir.Zero{}) {
		return x.v.Const
	}
	return nil
}
