package opt

import (
	"github.com/oath/oath/kernel/compile/internal/ir"
)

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
