package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// simplify finds minima, maxima and the members of structs that are made only
// to be taken apart and, if it joins, makes one sequence of nested ones.
func simplify(p *ir.Program, f *ir.Func, joins bool) {
	unwrap(f.Body)
	uses, members := f.Body.Uses(), renaming{}
	defer members.apply(f.Body)
	f.Body.Each(func(s *ir.Stmt) {
		switch {
		case s.Op == ir.Field && is(s.In[0], ir.Make) && s.In[0].Def.In[s.N].Const == nil:
			members[s.Out[0]] = s.In[0].Def.In[s.N]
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

func isSequence(t *gotype.Type) bool { return t.Kind == gotype.List || t.Kind == gotype.Str }
