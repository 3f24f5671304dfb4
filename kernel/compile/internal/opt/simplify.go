package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// simplify finds minima and maxima and, if it joins, makes one sequence of nested ones.
func simplify(p *ir.Program, f *ir.Func, joins bool) {
	unwrap(f.Body)
	uses := f.Body.Uses()
	f.Body.Each(func(s *ir.Stmt) {
		switch {
		case s.Op == ir.Concat && joins:
			var parts []*ir.Var
			for _, v := range s.In {
				if v.Type == s.Out[0].Type && is(v, ir.Concat) && uses[v] == 1 && len(v.Def.In) <= 64 && !isConstant(v.Def) {
					parts = append(parts, v.Def.In...)
				} else if v.Type == s.Out[0].Type && is(v, ir.Concat) && len(v.Def.In) <= 4 && isConstant(v.Def) {
					parts = append(parts, v.Def.In...)
				} else {
					parts = append(parts, v)
				}
			}
			s.In = parts
		case s.Op == ir.If && len(s.Out) == 1 && s.Out[0].Type == p.Types.Int && !p.Types.Big:
			extreme(s)
		}
	})
}

// unwrap passes a constant in place of its variable, wherever it is only handed on.
func unwrap(b *ir.Block) {
	bare := func(vars []*ir.Var) []*ir.Var {
		vars = slices.Clone(vars)
		for i, v := range vars {
			if is(v, ir.Value) {
				vars[i] = v.Def.In[0]
			}
		}
		return vars
	}
	b.EachBlock(func(b *ir.Block) {
		for _, s := range b.Stmts {
			if s.Op == ir.Concat || s.Op == ir.Push || s.Op == ir.Call || s.Op == ir.Make || s.Op == ir.New {
				s.In = bare(s.In)
			}
		}
		b.Out = bare(b.Out)
	})
}

func extreme(s *ir.Stmt) {
	if !is(s.In[0], ir.Less) && !is(s.In[0], ir.LessEq) || len(s.Blocks[0].Stmts)+len(s.Blocks[1].Stmts) > 0 {
		return
	}
	operands, a, b := s.In[0].Def.In, s.Blocks[0].Out[0], s.Blocks[1].Out[0]
	if a == operands[0] && b == operands[1] {
		s.Op, s.In, s.Blocks = ir.Min, []*ir.Var{a, b}, nil
	} else if a == operands[1] && b == operands[0] {
		s.Op, s.In, s.Blocks = ir.Max, []*ir.Var{b, a}, nil
	}
}

// postpone moves each statement that has no effect into the one arm that needs
// it, if there is such an arm. That is what lets and and or stop early.
func postpone(b *ir.Block, effects effects) {
	needs := map[*ir.Var]*ir.Block{} // the arm that reads a variable, or else b
	note := func(vars []*ir.Var, in *ir.Block) {
		for _, v := range vars {
			if needs[v] != nil && needs[v] != in {
				needs[v] = b
			} else {
				needs[v] = in
			}
		}
	}
	noteAll := func(within, in *ir.Block) {
		within.EachBlock(func(inner *ir.Block) {
			note(inner.Out, in)
			for _, s := range inner.Stmts {
				note(s.In, in)
			}
		})
	}
	note(b.Out, b)
	var kept []*ir.Stmt
	for _, s := range slices.Backward(b.Stmts) {
		var to *ir.Block
		for _, v := range s.Out {
			if to == nil {
				to = needs[v]
			} else if needs[v] != nil && needs[v] != to {
				to = b
			}
		}
		if to != nil && to != b && effects.of(s) == 0 {
			to.Stmts = slices.Insert(to.Stmts, 0, s)
			noteAll(&ir.Block{Stmts: []*ir.Stmt{s}}, to)
			continue
		}
		kept = append(kept, s)
		note(s.In, b)
		for _, arm := range s.Blocks {
			noteAll(arm, arm)
		}
	}
	slices.Reverse(kept)
	b.Stmts = kept
	for _, s := range kept {
		for _, arm := range s.Blocks {
			postpone(arm, effects)
		}
	}
}

// inline puts a function in the place of its call, if it is small or has no other.
func inline(p *ir.Program) {
	const small, large = 24, 400
	funcs, sites, groups := p.Funcs(), map[*ir.Func]int{}, map[*ir.Func]int{}
	for i, group := range p.Groups() {
		for _, f := range group {
			groups[f] = i
		}
	}
	for _, f := range funcs {
		f.Body.Each(func(s *ir.Stmt) { sites[s.Func]++ })
	}
	for _, f := range funcs {
		room := 4*large - f.Body.Size()
		expand(f.Body, func(s *ir.Stmt) bool {
			size := s.Func.Body.Size()
			if s.Func == f || size > room || size > small && (sites[s.Func] > 1 || size > large) || len(selfCalls(s.Func)) > 0 {
				return false
			}
			room -= size
			f.Structural = f.Structural && (s.Func.Structural || groups[s.Func] != groups[f])
			return true
		})
	}
}

// expand replaces the chosen calls within b by the bodies of their functions.
func expand(b *ir.Block, chosen func(*ir.Stmt) bool) {
	results := renaming{}
	var blocks []*ir.Block
	b.EachBlock(func(b *ir.Block) { blocks = append(blocks, b) })
	for _, b := range blocks {
		stmts := b.Stmts
		b.Stmts = nil
		for _, s := range stmts {
			if s.Op != ir.Call || !chosen(s) {
				b.Stmts = append(b.Stmts, s)
				continue
			}
			args := renaming{}
			args.bind(b, s.Func.Params, s.In)
			body := args.clone(s.Func.Body)
			b.Stmts = append(b.Stmts, body.Stmts...)
			results.bind(b, s.Out, body.Out)
		}
	}
	results.apply(b)
}

func isSequence(t *gotype.Type) bool { return t.Kind == gotype.List || t.Kind == gotype.Str }
