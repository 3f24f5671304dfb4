package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/ir"
)

// A pruner finds what a program needs: its effects, and the results of its
// boxed functions.
type pruner struct {
	effects effects
	live    map[any]bool          // variables and statements
	parent  map[*ir.Stmt]*ir.Stmt // the branch that a statement is in
	calls   map[*ir.Func][]*ir.Stmt
	owner   map[*ir.Var]place // of a parameter
	pending []any
}

type place struct {
	f *ir.Func
	i int
}

// prune removes the statements, parameters and results of branches that nothing needs.
func prune(p *ir.Program) {
	r := &pruner{effects: effectsOf(p), live: map[any]bool{}, parent: map[*ir.Stmt]*ir.Stmt{}, calls: map[*ir.Func][]*ir.Stmt{}, owner: map[*ir.Var]place{}}
	funcs := p.Funcs()
	for _, f := range funcs {
		r.survey(f)
	}
	for len(r.pending) > 0 {
		next := r.pending[len(r.pending)-1]
		r.pending = r.pending[:len(r.pending)-1]
		if v, ok := next.(*ir.Var); ok {
			r.needVar(v)
		} else {
			r.needStmt(next.(*ir.Stmt))
		}
	}
	for _, f := range funcs {
		f.Body.EachBlock(r.sweep)
	}
	for _, f := range funcs {
		f.Params = keep(f.Params, f.Params, r.live)
	}
}

func (r *pruner) mark(x any) {
	if !r.live[x] {
		r.live[x], r.pending = true, append(r.pending, x)
	}
}

func (r *pruner) markAll(vars []*ir.Var) {
	for _, v := range vars {
		r.mark(v)
	}
}

func (r *pruner) survey(f *ir.Func) {
	for i, param := range f.Params {
		r.owner[param] = place{f, i}
	}
	if r.markAll(f.Body.Out); f.Boxed {
		r.markAll(f.Params)
	}
	f.Body.Each(func(s *ir.Stmt) {
		for _, arm := range s.Blocks {
			for _, inner := range arm.Stmts {
				r.parent[inner] = s
			}
		}
		if s.Op == ir.Call {
			r.calls[s.Func] = append(r.calls[s.Func], s)
		}
		if r.effects.own(s) != 0 {
			r.mark(s)
		}
	})
}

func (r *pruner) needVar(v *ir.Var) {
	if at, isParam := r.owner[v]; isParam {
		for _, call := range r.calls[at.f] {
			if r.live[call] {
				r.mark(call.In[at.i])
			}
		}
	} else if v.Def != nil && v.Const == nil {
		r.mark(v.Def)
		for _, arm := range v.Def.Blocks {
			r.mark(arm.Out[slices.Index(v.Def.Out, v)])
		}
	}
}

func (r *pruner) needStmt(s *ir.Stmt) {
	if r.parent[s] != nil {
		r.mark(r.parent[s])
	}
	for i, v := range s.In {
		if s.Op != ir.Call || r.live[s.Func.Params[i]] {
			r.mark(v)
		}
	}
}

// keep returns those of vars whose counterpart in by is live.
func keep(vars, by []*ir.Var, live map[any]bool) (kept []*ir.Var) {
	for i, v := range vars {
		if live[by[i]] {
			kept = append(kept, v)
		}
	}
	return kept
}

func (r *pruner) sweep(b *ir.Block) {
	b.Stmts = slices.DeleteFunc(b.Stmts, func(s *ir.Stmt) bool { return !r.live[s] })
	for _, s := range b.Stmts {
		if s.Op == ir.Call {
			s.In = keep(s.In, s.Func.Params, r.live)
		}
		for _, arm := range s.Blocks {
			arm.Out = keep(arm.Out, s.Out, r.live)
		}
		if s.Branches() || s.Op == ir.Retry {
			s.Out = keep(s.Out, s.Out, r.live)
		}
	}
}
