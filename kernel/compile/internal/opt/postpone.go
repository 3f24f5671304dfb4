package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/ir"
)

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
