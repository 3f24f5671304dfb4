package lower

import (
	"fmt"
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// A builder writes the body of one function.
type builder struct {
	*Lowerer
	origin *origin
	block  *ir.Block
	steps  int
	depth  int // of branches

	// known has, for a variable, what the enclosing branches have shown of it,
	// and for the description of a computation, its result.
	known  map[any]*value
	learnt []any // the keys of known, in order
}

func (b *builder) step() {
	b.steps++
	if b.budget--; b.steps > maxSteps || b.budget < 0 {
		panic(unsupported{})
	}
}

func (b *builder) learn(key any, x *value) {
	if b.known[key] == nil {
		b.known[key], b.learnt = x, append(b.learnt, key)
	}
}

// recall returns x with all that is known of it here.
func (b *builder) recall(x *value) *value {
	if x.v != nil && b.known[x.v] != nil {
		return b.known[x.v]
	}
	return x
}

// once returns what compute gave for key on the way here, or else calls it.
func (b *builder) once(key string, compute func() *value) *value {
	if b.known[key] == nil {
		b.learn(key, compute())
	}
	return b.recall(b.known[key])
}

func (b *builder) pure(op ir.Op, t *gotype.Type, in ...*ir.Var) *ir.Var {
	return b.numbered(op, 0, t, in...)
}

// numbered adds a statement with one result, unless an equal one is in scope.
func (b *builder) numbered(op ir.Op, n int, t *gotype.Type, in ...*ir.Var) *ir.Var {
	b.step()
	key := fmt.Appendf(nil, "%d %d %p", op, n, t)
	for _, v := range in {
		key = fmt.Appendf(key, "%p", v)
	}
	if b.known[string(key)] == nil {
		b.learn(string(key), whole(b.block.Add(&ir.Stmt{Op: op, N: n, In: in}, t)[0]))
	}
	return b.known[string(key)].v
}

// add adds a statement whose results are the leaves of a t.
func (b *builder) add(s *ir.Stmt, t *gotype.Type) *value {
	leaves := b.block.Add(s, leafTypes(t, nil)...)
	return unflatten(t, &leaves)
}

func (b *builder) retry(t *gotype.Type) *value { return b.add(&ir.Stmt{Op: ir.Retry}, t) }

// branch adds an If or a Switch on x, with n arms that each give a t.
func (b *builder) branch(op ir.Op, x *ir.Var, n int, t *gotype.Type, arm func(i int) *value) *value {
	if b.depth >= maxBranching {
		return b.retry(t)
	}
	s, outer, learnt := &ir.Stmt{Op: op, In: []*ir.Var{x}}, b.block, len(b.learnt)
	b.depth++
	for i := range n {
		b.block = &ir.Block{}
		s.Blocks = append(s.Blocks, b.block)
		s.Blocks[i].Out = b.flatten(arm(i), nil)
		for _, key := range b.learnt[learnt:] {
			delete(b.known, key)
		}
		b.learnt = b.learnt[:learnt]
	}
	b.block, b.depth = outer, b.depth-1
	return b.add(s, t)
}

// choose gives one of two values, by cond.
func (b *builder) choose(cond *value, t *gotype.Type, then, otherwise func() *value) *value {
	arms := []func() *value{then, otherwise}
	c := b.box(cond)
	if c.Const == true {
		return then()
	} else if c.Const == false {
		return otherwise()
	} else if c.Def != nil && c.Def.Op == ir.Not {
		slices.Reverse(arms)
		return b.choose(whole(c.Def.In[0]), t, arms[0], arms[1])
	}
	return b.branch(ir.If, c, 2, t, func(i int) *value {
		b.learn(c, whole(b.Bool(i == 0)))
		return arms[i]()
	})
}

// check gives up on an argument that has a nil or a bad Enum outside its lists
// and pointers.
func (b *builder) check(x *value) {
	switch t := x.typ; {
	case t.Bytes == 0:
	case t.Kind == gotype.Sum, t.Kind == gotype.Enum, t.Kind == gotype.Func, t.IsPointer():
		b.block.Add(&ir.Stmt{Op: ir.Check, In: []*ir.Var{b.box(x)}})
	case t.Kind == gotype.Struct && t.Data == nil:
		for i := range t.Args {
			b.check(b.member(x, i))
		}
	case t.Kind == gotype.Struct:
		b.match(x, b.Types.Bool, func(_ int, fields []*value) *value {
			for _, field := range fields {
				b.check(field)
			}
			return whole(b.Bool(true))
		})
	}
}
