package lower

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/kernel/internal/boundary"
)

// structure returns the Struct of the given members.
func (b *builder) structure(t *gotype.Type, parts []*value) *value {
	members(t, 0)
	x := &value{typ: t, parts: parts}
	if !isFlat(t) {
		x.v = b.box(x)
	}
	return x
}

// construct applies a constructor, other than that of a list with a head.
func (b *builder) construct(t *gotype.Type, ctor int, fields []*value) *value {
	switch {
	case t.Kind == gotype.List || t.Kind == gotype.Str:
		return whole(b.Empty(t))
	case t.Is(boundary.Option) && ctor == 0:
		return b.structure(t, []*value{b.zero(t.Args[0]), whole(b.Bool(false))})
	case t.Is(boundary.Option):
		return b.structure(t, []*value{fields[0], whole(b.Bool(true))})
	case t.Is(boundary.Result):
		parts := []*value{b.zero(t.Args[0]), b.zero(t.Args[1]), whole(b.Bool(ctor == 0))}
		parts[ctor] = fields[0]
		return b.structure(t, parts)
	case t.Kind == gotype.Enum:
		return whole(b.Const(t, ctor))
	}
	if t.Data.Inline(ctor) {
		record := fields[0]
		fields = make([]*value, len(record.typ.Args))
		for i := range fields {
			fields[i] = b.member(record, i)
		}
	}
	if t.Kind == gotype.Struct {
		return b.structure(t, fields)
	}
	if len(members(t, ctor)) == 0 {
		return whole(b.Const(t, ctor))
	}
	return &value{typ: t, v: b.numbered(ir.New, ctor, t, b.boxAll(fields)...), parts: fields, ctor: ctor}
}

// match gives the value of type t that arm makes for the constructor of x.
func (b *builder) match(x *value, t *gotype.Type, arm func(ctor int, fields []*value) *value) *value {
	x = b.recall(x)
	with := func(ctor int, parts ...*value) *value { return arm(ctor, asFields(x.typ, ctor, parts)) }
	switch {
	case x.typ.Kind == gotype.List || x.typ.Kind == gotype.Str:
		empty := func() *value {
			b.learn(x.v, whole(b.Empty(x.typ)))
			return arm(0, nil)
		}
		return b.choose(b.isEmpty(x.v), t, empty, func() *value { return arm(1, b.uncons(x.v)) })
	case x.typ.Is(boundary.Option):
		return b.choose(b.member(x, 1), t, func() *value { return with(1, b.member(x, 0)) }, func() *value { return with(0) })
	case x.typ.Is(boundary.Result):
		return b.choose(b.member(x, 2), t, func() *value { return with(0, b.member(x, 0)) }, func() *value { return with(1, b.member(x, 1)) })
	case x.typ.Kind == gotype.Struct:
		parts := make([]*value, len(members(x.typ, 0)))
		for i := range parts {
			parts[i] = b.member(x, i)
		}
		return with(0, parts...)
	case x.parts != nil:
		return with(x.ctor, x.parts...)
	case x.v.Const == ir.Zero{}:
		return b.retry(t)
	}
	if ctor, ok := x.v.Const.(int); ok {
		return with(ctor)
	}
	return b.branch(ir.Switch, x.v, x.typ.Ctors(), t, func(ctor int) *value {
		if x.typ.Kind == gotype.Enum || len(members(x.typ, ctor)) == 0 {
			b.learn(x.v, whole(b.Const(x.typ, ctor)))
			return with(ctor)
		}
		b.block.Cell = &ir.Var{Type: x.typ.Cell(ctor), Name: x.typ.Data.CtorNames[ctor]}
		return arm(ctor, b.fieldsOf(x, ctor, b.block.Cell))
	})
}

// fieldsOf returns the fields of the Sum x, which is the given cell.
func (b *builder) fieldsOf(x *value, ctor int, cell *ir.Var) (parts []*value) {
	for i, m := range members(x.typ, ctor) {
		parts = append(parts, whole(b.numbered(ir.Load, i, m.Type, cell)))
		parts[i].v.Name = m.Name
	}
	b.learn(x.v, &value{typ: x.typ, v: x.v, parts: parts, ctor: ctor})
	return asFields(x.typ, ctor, parts)
}

// asFields returns the fields of a constructor, given the members of its struct.
func asFields(t *gotype.Type, ctor int, parts []*value) []*value {
	if t.Data.Inline(ctor) {
		return []*value{{typ: t.Fields(ctor)[0], parts: parts}}
	}
	return parts
}

// partsOf returns the parts of the sequence v, if it was made here and starts
// with an element.
func partsOf(v *ir.Var) []*ir.Var {
	if v.Def != nil && v.Def.Op == ir.Concat && v.Def.In[0].Type != v.Type {
		return v.Def.In
	}
	return nil
}

func (b *builder) isEmpty(v *ir.Var) *value {
	if v.Const != nil || partsOf(v) != nil {
		return whole(b.Bool(v.IsEmpty() || v.Const == ir.Zero{}))
	}
	return b.recall(whole(b.pure(ir.IsEmpty, b.Types.Bool, v)))
}

// uncons returns the head and tail of a sequence that is not empty.
func (b *builder) uncons(v *ir.Var) []*value {
	if text, ok := v.Const.(string); ok {
		char, size := utf8.DecodeRuneInString(text)
		return []*value{whole(b.Int(int64(char))), whole(b.Const(v.Type, text[size:]))}
	}
	if parts := partsOf(v); parts != nil && len(parts) <= 8 {
		return []*value{whole(parts[0]), b.concat(v.Type, parts[1:])}
	}
	if v.Type.Kind == gotype.List {
		head, tail := b.pure(ir.Head, v.Type.Elem(), v), b.pure(ir.Tail, v.Type, v)
		tail.Name = "rest"
		return []*value{whole(head), whole(tail)}
	}
	return b.once(fmt.Sprintf("uncons %p", v), func() *value {
		out := b.block.Add(&ir.Stmt{Op: ir.Uncons, In: []*ir.Var{v}}, b.Types.Int, v.Type)
		out[0].Name, out[1].Name = "char", "rest"
		return &value{parts: []*value{whole(out[0]), whole(out[1])}}
	}).parts
}

// concat returns the sequence of parts. Constant characters join up as text.
func (b *builder) concat(t *gotype.Type, parts []*ir.Var) *value {
	var kept []*ir.Var
	for _, part := range parts {
		if part.Type != t || !part.IsEmpty() {
			kept = append(kept, part)
		}
	}
	switch {
	case len(kept) == 0:
		return whole(b.Empty(t))
	case len(kept) == 1 && kept[0].Type == t:
		return whole(kept[0])
	case t.Kind == gotype.Str && !slices.ContainsFunc(kept, func(v *ir.Var) bool { return textOf(v) == "" }):
		var text []byte
		for _, part := range kept {
			text = append(text, textOf(part)...)
		}
		if len(text) <= 256 {
			return whole(b.Const(t, string(text)))
		}
	}
	return whole(b.pure(ir.Concat, t, kept...))
}

// textOf returns the text of a constant string or character, or else "".
func textOf(v *ir.Var) string {
	if n, ok := v.Int64(); ok && n == int64(rune(n)) && utf8.ValidRune(rune(n)) {
		return string(rune(n))
	}
	text, _ := v.Const.(string)
	return text
}

// idiom returns what the call c gives, if Go has a direct way to it, or else nil.
func (b *builder) idiom(c *closure, result *gotype.Type) *value {
	switch idiom := c.fn.Idiom; {
	case idiom == 0 || b.Types.Big:
	case idiom == tree.StartsWith && c.args[0].typ.Kind == gotype.Str && c.args[1].typ.Kind == gotype.Str:
		return whole(b.pure(ir.HasPrefix, result, b.boxAll(c.args)...))
	case idiom == tree.Dedupe && result.Kind == gotype.List && result == c.args[0].typ && isMapKey(result.Elem()):
		return whole(b.pure(ir.Dedupe, result, b.box(c.args[0])))
	case (idiom == tree.Take || idiom == tree.Drop) && result.Kind == gotype.List && result == c.args[1].typ:
		xs := b.box(c.args[1])
		rest := b.pure(ir.Drop, result, xs, b.box(c.args[0]))
		if idiom == tree.Take {
			return whole(b.pure(ir.Prefix, result, xs, rest))
		}
		return whole(rest)
	}
	return nil
}

func (b *builder) length(x *value) *value {
	v := b.box(x)
	if text, ok := v.Const.(string); ok || v.IsEmpty() {
		return whole(b.Int(int64(utf8.RuneCountInString(text))))
	}
	return whole(b.pure(ir.Length, b.Types.Int, v))
}
