package lower

import (
	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
	"github.com/oath/oath/kernel/compile/internal/tree"
)

// A frame holds the variables of one call that is being compiled.
type frame struct {
	in    *gotype.Instance
	slots []*value
}

// run compiles the body of c, which has all of its arguments.
func (b *builder) run(c *closure) *value {
	f := &frame{c.in, make([]*value, c.fn.Slots)}
	for i, param := range c.fn.Params {
		f.slots[param.Slot] = c.args[i]
		if v := c.args[i].v; v != nil && v.Const == nil && v.Name == "" {
			v.Name = param.Name
		}
	}
	return b.expr(f, c.fn.Body)
}

func (b *builder) exprs(f *frame, es []*tree.Expr) []*value {
	xs := make([]*value, len(es))
	for i, e := range es {
		xs[i] = b.expr(f, e)
	}
	return xs
}

func (b *builder) expr(f *frame, e *tree.Expr) *value {
	if e.Kind == tree.Const {
		return whole(b.Const(f.in.Of(e.Type), e.Const))
	}
	b.step()
	switch e.Kind {
	case tree.Local:
		return b.recall(f.slots[e.N])
	case tree.Let:
		f.slots[e.N] = b.expr(f, e.Args[0])
		return b.expr(f, e.Args[1])
	case tree.If:
		arm := func(i int) func() *value { return func() *value { return b.expr(f, e.Args[i]) } }
		return b.choose(b.expr(f, e.Args[0]), f.in.Of(e.Type), arm(1), arm(2))
	case tree.Match:
		return b.match(b.expr(f, e.Args[0]), f.in.Of(e.Type), func(ctor int, fields []*value) *value {
			copy(f.slots[e.Binds[ctor]:], fields)
			return b.expr(f, e.Args[1+ctor])
		})
	case tree.Apply:
		x := b.expr(f, e.Args[0])
		for _, arg := range e.Args[1:] {
			x = b.apply(x, []*value{b.expr(f, arg)})
		}
		return x
	}
	args, t := b.exprs(f, e.Args), f.in.Of(e.Type)
	switch e.Kind {
	case tree.Partial:
		return b.partial(&closure{fn: e.Func, in: b.Types.Instance(f.in.All(e.TypeArgs)...)}, args)
	case tree.Prim:
		return b.primitive(e.Op, t, args)
	case tree.Ctor:
		return b.construct(t, e.N, args)
	case tree.Record:
		return b.structure(t, args)
	case tree.Field:
		return b.member(args[0], e.N)
	case tree.Length:
		return b.length(args[0])
	case tree.Reverse:
		return whole(b.pure(ir.Reverse, t, b.box(args[0])))
	}
	return b.concat(t, b.boxAll(args))
}
