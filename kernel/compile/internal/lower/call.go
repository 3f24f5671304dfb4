package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/o1"
)

// apply gives the function f its arguments, one at a time.
func (b *builder) apply(f *value, args []*value) *value {
	for _, arg := range args {
		c := f.fn
		if c == nil {
			c = &closure{host: f.v}
		}
		f = b.partial(c, []*value{arg})
	}
	return f
}

// partial gives c more arguments, and calls it if it then has them all.
func (b *builder) partial(c *closure, args []*value) *value {
	c = &closure{c.fn, c.in, c.host, slices.Concat(c.args, args)}
	if c.host != nil {
		t := c.host.Type.After(len(c.args))
		if len(c.args) < len(c.host.Type.Args)-1 {
			return &value{typ: t, fn: c}
		}
		return whole(b.block.Do(ir.Apply, t, append([]*ir.Var{c.host}, b.boxAll(c.args)...)...))
	}
	if len(c.args) == len(c.fn.Params) {
		return b.call(c)
	}
	var rest []o1.Type
	for _, param := range c.fn.Params[len(c.args):] {
		rest = append(rest, param.Type)
	}
	return &value{typ: c.in.Of(o1.Arrow(rest, c.fn.Result)), fn: c}
}

// An origin says which function is being specialised, and for whom.
type origin struct {
	fn     *tree.Func
	in     *gotype.Instance
	parent *origin
}

// within returns the nearest origins that specialise fn, the innermost first.
func (o *origin) within(fn *tree.Func) (found []*origin) {
	for n := 0; o != nil && n < 64; o, n = o.parent, n+1 {
		if o.fn == fn {
			found = append(found, o)
		}
	}
	return found
}

func typeSize(in *gotype.Instance) (n int) {
	for _, t := range in.Args {
		n += t.Nodes
	}
	return n
}

func (b *builder) call(c *closure) *value {
	b.fund(c.fn, c.fn.Own)
	result := c.in.Of(c.fn.Result)
	if x := b.idiom(c, result); x != nil {
		return x
	}
	key, _ := b.describe(c, true, true)
	return b.once("call "+key.String(), func() *value {
		// Inlined, a function's result stays known, and a node can take the place of its caller's.
		gains := result.Kind == gotype.Func || result.IsNode() && b.origin != nil && b.origin.fn.Recursive
		small := c.fn.Size <= inlineSize || gains && c.fn.Size <= 7*inlineSize
		if !c.fn.Recursive && (small && b.steps < crowded || c.fn.Size <= 12) {
			return b.run(c)
		}
		outer := b.origin.within(c.fn)
		// A function that calls itself at ever larger types has no end of instances.
		if len(outer) > 2 && typeSize(c.in) > typeSize(outer[2].in) {
			return b.retry(result)
		}
		f, args := b.specialise(c, len(outer))
		return b.add(&ir.Stmt{Op: ir.Call, Func: f, In: args}, result)
	})
}

// A shape is what a specialised function knows of its arguments. Its text is
// the key to that function, and its leaves are what is left to pass.
type shape struct {
	strings.Builder
	*builder
	exact  bool // only describe the values, down to their variables
	nodes  int
	leaves []*ir.Var
	params []*ir.Var
}

// maxShape bounds the closures that a function is specialised to.
const maxShape = 24

// describe returns the shape of c's arguments, and c with parameters for leaves.
func (b *builder) describe(c *closure, exact, constants bool) (*shape, *closure) {
	s := &shape{builder: b, exact: exact}
	return s, s.closure(c, constants, true)
}

func (s *shape) closure(c *closure, constants, called bool) *closure {
	general := &closure{fn: c.fn, in: c.in}
	fmt.Fprintf(s, "(%p %p", c.fn, c.in)
	if c.host != nil {
		general.host = s.value(whole(c.host), "f", false).v
	}
	for i, arg := range c.args {
		var param tree.Param
		if c.fn != nil {
			param = c.fn.Params[i]
		}
		general.args = append(general.args, s.value(arg, param.Name, constants && (!called || param.Fixed || !c.fn.Recursive)))
	}
	s.WriteByte(')')
	return general
}

func (s *shape) value(x *value, name string, constants bool) *value {
	s.step()
	switch x = s.recall(x); {
	case x.typ.Bytes == 0:
		return x
	case s.exact && x.v != nil:
		fmt.Fprintf(s, " %p", x.v)
		return x
	case x.fn != nil && s.nodes < maxShape:
		s.nodes++
		return &value{typ: x.typ, fn: s.closure(x.fn, constants, false)}
	case isFlat(x.typ) || s.exact && x.parts != nil:
		general := &value{typ: x.typ}
		for i, m := range members(x.typ, 0) {
			general.parts = append(general.parts, s.value(s.member(x, i), name+"-"+m.Name, false))
		}
		return general
	case s.exact:
		fmt.Fprintf(s, " %p", x)
		return x
	case constants && x.typ.Kind != gotype.Str && x.typ.Kind != gotype.List && s.constant(x) != nil:
		fmt.Fprintf(s, " =%p", x.v)
		return x
	}
	fmt.Fprintf(s, " %p", x.typ)
	s.leaves, s.params = append(s.leaves, s.box(x)), append(s.params, &ir.Var{Type: x.typ, Name: name})
	return whole(s.params[len(s.params)-1])
}

// maxConstantCopies bounds the copies of a function for different constants.
const maxConstantCopies = 6

// specialise returns the function that runs c, and the arguments for it. The
// caller is within so many other copies of that function.
func (b *builder) specialise(c *closure, nested int) (*ir.Func, []*ir.Var) {
	s, general := b.describe(c, false, true)
	if f := b.specialised[s.String()]; f != nil {
		return f, s.leaves
	}
	if nested > 1 {
		// The closures grow with each call, so pass them as values.
		s = &shape{builder: b, nodes: maxShape}
		general = s.closure(c, false, true)
	} else if strings.Contains(s.String(), "=") {
		if b.constants[c.fn]++; b.constants[c.fn] > maxConstantCopies {
			s, general = b.describe(c, false, false)
		}
	}
	if b.specialised[s.String()] == nil {
		f := &ir.Func{Name: c.fn.Name, Params: s.params, Results: leafTypes(c.in.Of(c.fn.Result), nil), Structural: c.fn.Structural || !c.fn.Recursive}
		b.specialised[s.String()] = f
		b.define(f, &origin{c.fn, c.in, b.origin}, func(b *builder) []*ir.Var { return b.flatten(b.run(general), nil) })
	}
	return b.specialised[s.String()], s.leaves
}

// funcValue returns the known function x as a Go function value, which takes
// all of its arguments at once.
func (b *builder) funcValue(x *value) *ir.Var {
	s := &shape{builder: b, nodes: maxShape / 2}
	general := s.closure(x.fn, false, false)
	key := "value " + s.String()
	if b.specialised[key] == nil {
		last := len(x.typ.Args) - 1
		f := &ir.Func{Name: "func", Params: s.params, Results: x.typ.Args[last:], Structural: true, Boxed: true}
		var args []*value
		for _, t := range x.typ.Args[:last] {
			f.Params = append(f.Params, &ir.Var{Type: t})
			args = append(args, whole(f.Params[len(f.Params)-1]))
		}
		b.specialised[key] = f
		b.define(f, b.origin, func(b *builder) []*ir.Var { return []*ir.Var{b.box(b.apply(&value{fn: general}, args))} })
	}
	if worksEarly(x.fn, len(x.typ.Args)-1) {
		return b.retry(x.typ).v
	}
	return b.block.Add(&ir.Stmt{Op: ir.Closure, Func: b.specialised[key], In: s.leaves}, x.typ)[0]
}

// worksEarly reports whether c does something before it has had all n arguments
// that its type allows. A Go function value would put that off, and so lose its
// errors or repeat its work.
func worksEarly(c *closure, n int) bool { return c.fn != nil && len(c.fn.Params)-len(c.args) < n }
