package lower

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// equal is the language's ==: from left to right, up to the first difference.
func (b *builder) equal(x, y *value) *value {
	x, y = b.recall(x), b.recall(y)
	t := x.typ
	switch {
	case t.Kind == gotype.Func:
		return b.retry(b.Types.Bool)
	case t.Bytes == 0:
		return whole(b.Bool(true))
	case t.Kind == gotype.Struct && t.Bytes <= 64:
		return b.equalInside(x, y)
	case t.Kind == gotype.Struct || t.Kind == gotype.Sum || t.Kind == gotype.List:
		return b.equalData(x, y)
	case t.Kind == gotype.Bool:
		return b.equalBools(x, y)
	case b.constant(x) != nil && b.constant(y) != nil:
		return whole(b.Bool(x.v == y.v))
	case x.v == y.v && t.Kind != gotype.Param:
		return whole(b.Bool(true))
	case b.beyond(x) != 0 || b.beyond(y) != 0:
		return whole(b.Bool(false))
	case x.v.Const != nil:
		x, y = y, x
	}
	if y.v.IsEmpty() {
		return b.isEmpty(x.v)
	}
	return b.recall(whole(b.pure(ir.Eq, b.Types.Bool, x.v, y.v)))
}

// isMapKey reports whether Go's == on a type is the language's, where Int is int64.
func isMapKey(t *gotype.Type) bool {
	if t.Kind == gotype.Struct && (t.Data == nil || t.Ctors() == 1) {
		return !slices.ContainsFunc(members(t, 0), func(m gotype.Member) bool { return !isMapKey(m.Type) })
	}
	return t.Kind == gotype.Int || t.Kind == gotype.Bool || t.Kind == gotype.Str || t.Kind == gotype.Enum
}

func (b *builder) equalBools(x, y *value) *value {
	if x.v.Const != nil {
		x, y = y, x
	}
	switch {
	case x.v == y.v:
		return whole(b.Bool(true))
	case y.v.Const == true:
		return x
	case y.v.Const == false:
		return b.not(x)
	}
	return whole(b.pure(ir.Eq, x.typ, x.v, y.v))
}

func (b *builder) equalData(x, y *value) *value {
	t := x.typ
	if b.constant(x) != nil {
		x, y = y, x
	}
	ctor, bare := b.constant(y).(int)
	switch {
	case bare && t.Kind == gotype.List:
		return b.isEmpty(x.v)
	case bare && b.constant(x) == nil && x.parts == nil:
		return b.recall(whole(b.numbered(ir.Is, ctor, b.Types.Bool, x.v)))
	case bare:
		return whole(b.Bool(x.v == y.v))
	}
	f := b.equalities[t]
	if f == nil {
		f = &ir.Func{Name: "equal", Params: []*ir.Var{{Type: t, Name: "x"}, {Type: t, Name: "y"}}, Results: []*gotype.Type{b.Types.Bool}, Structural: true}
		b.equalities[t] = f
		b.fund(t.Data, len(t.Parts()))
		b.define(f, nil, func(b *builder) []*ir.Var {
			return []*ir.Var{b.box(b.equalInside(whole(f.Params[0]), whole(f.Params[1])))}
		})
	}
	return b.add(&ir.Stmt{Op: ir.Call, Func: f, In: []*ir.Var{b.box(x), b.box(y)}}, b.Types.Bool)
}

// equalInside compares the outermost constructors, and then their fields.
func (b *builder) equalInside(x, y *value) *value {
	no := func() *value { return whole(b.Bool(false)) }
	var all func(xs, ys []*value) *value
	all = func(xs, ys []*value) *value {
		switch len(xs) {
		case 0:
			return whole(b.Bool(true))
		case 1:
			return b.equal(xs[0], ys[0])
		}
		return b.choose(b.equal(xs[0], ys[0]), b.Types.Bool, func() *value { return all(xs[1:], ys[1:]) }, no)
	}
	if x.typ.Data == nil {
		var xs, ys []*value
		for i := range x.typ.Args {
			xs, ys = append(xs, b.member(x, i)), append(ys, b.member(y, i))
		}
		return all(xs, ys)
	}
	return b.match(x, b.Types.Bool, func(ctor int, xs []*value) *value {
		if x.typ.Kind != gotype.Sum || x.typ.Ctors() == 1 {
			return b.match(y, b.Types.Bool, func(other int, ys []*value) *value {
				if other != ctor {
					return no()
				}
				return all(xs, ys)
			})
		}
		// A full match in each arm would be quadratic in the constructors.
		same := whole(b.numbered(ir.Is, ctor, b.Types.Bool, y.v))
		if len(x.typ.Members(ctor)) == 0 {
			return same
		}
		return b.choose(same, b.Types.Bool, func() *value {
			return all(xs, b.fieldsOf(y, ctor, b.numbered(ir.As, ctor, y.typ.Cell(ctor), y.v)))
		}, no)
	})
}
