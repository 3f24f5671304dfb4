package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/ir"
)

// A renaming maps variables to those that take their place.
type renaming map[*ir.Var]*ir.Var

func (r renaming) all(vars []*ir.Var) []*ir.Var {
	vars = slices.Clone(vars)
	for i := range vars {
		for r[vars[i]] != nil {
			vars[i] = r[vars[i]]
		}
	}
	return vars
}

// apply renames what b reads.
func (r renaming) apply(b *ir.Block) {
	b.EachBlock(func(b *ir.Block) {
		for _, s := range b.Stmts {
			s.In = r.all(s.In)
		}
		b.Out = r.all(b.Out)
	})
}

// fresh returns new variables in place of vars.
func (r renaming) fresh(vars []*ir.Var, def *ir.Stmt) []*ir.Var {
	for _, v := range vars {
		r[v] = &ir.Var{Type: v.Type, Name: v.Name, Def: def}
	}
	return r.all(vars)
}

// bind renames vars to values. A constant is first put in a variable of b, since
// Go refuses some operations on constants that lower would have folded.
func (r renaming) bind(b *ir.Block, vars, values []*ir.Var) {
	for i, v := range values {
		if v.Const != nil {
			v = b.Do(ir.Value, v.Type, v)
			v.Name = vars[i].Name
		}
		r[vars[i]] = v
	}
}

func (r renaming) cloneStmt(s *ir.Stmt) *ir.Stmt {
	clone := *s
	clone.In, clone.Blocks = r.all(s.In), nil
	for _, arm := range s.Blocks {
		clone.Blocks = append(clone.Blocks, r.clone(arm))
	}
	clone.Out = r.fresh(s.Out, &clone)
	return &clone
}

func (r renaming) clone(b *ir.Block) *ir.Block {
	clone := &ir.Block{}
	if b.Cell != nil {
		clone.Cell = r.fresh([]*ir.Var{b.Cell}, nil)[0]
	}
	for _, s := range b.Stmts {
		clone.Stmts = append(clone.Stmts, r.cloneStmt(s))
	}
	clone.Out = r.all(b.Out)
	return clone
}

// cloneFunc returns a copy of f. Its calls of itself still go to f.
func cloneFunc(f *ir.Func) *ir.Func {
	r, clone := renaming{}, *f
	clone.Params = r.fresh(f.Params, nil)
	clone.Body = r.clone(f.Body)
	return &clone
}

func call(b *ir.Block, f *ir.Func, args ...[]*ir.Var) []*ir.Var {
	return b.Add(&ir.Stmt{Op: ir.Call, Func: f, In: slices.Concat(args...)}, f.Results...)
}

// branch ends b with an If.
func branch(b *ir.Block, cond *ir.Var, then, otherwise *ir.Block) {
	b.Out = b.Add(&ir.Stmt{Op: ir.If, In: []*ir.Var{cond}, Blocks: []*ir.Block{then, otherwise}}, ir.Types(then.Out)...)
}

// reyield has end give each block at which b ends new results, of any types.
func reyield(b *ir.Block, end func(*ir.Block)) {
	tail := b.Tail()
	if !tail.Branches() {
		end(b)
		return
	}
	for _, arm := range tail.Blocks {
		reyield(arm, end)
	}
	tail.Out, b.Stmts = nil, b.Stmts[:len(b.Stmts)-1]
	b.Out = b.Add(tail, ir.Types(tail.Blocks[0].Out)...)
}

func selfCalls(f *ir.Func) (calls []*ir.Stmt) {
	f.Body.Each(func(s *ir.Stmt) {
		if s.Calls(f) {
			calls = append(calls, s)
		}
	})
	return calls
}

// is reports whether v is the result of the given operation.
func is(v *ir.Var, op ir.Op) bool { return v.Def != nil && v.Def.Op == op }

// headOf returns the sequence of which v is the first element, or nil.
func headOf(v *ir.Var) *ir.Var {
	if is(v, ir.Head) || is(v, ir.Uncons) && v == v.Def.Out[0] {
		return v.Def.In[0]
	}
	return nil
}

// tailOf returns the sequence of which v is all but the first element, or nil.
func tailOf(v *ir.Var) *ir.Var {
	if is(v, ir.Tail) || is(v, ir.Uncons) && v == v.Def.Out[1] {
		return v.Def.In[0]
	}
	return nil
}

// suffixOf returns the sequence of which v is all but the first n elements.
func suffixOf(v *ir.Var) (whole *ir.Var, n int) {
	for ; tailOf(v) != nil; n++ {
		v = tailOf(v)
	}
	return v, n
}
