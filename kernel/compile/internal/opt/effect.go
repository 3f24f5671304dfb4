package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// An effect is what running some code can do, apart from giving its results.
// Overflow is none, since the language's integers have no bounds.
type effect uint8

const (
	faults   effect = 1 << iota // it may raise a runtime error
	diverges                    // it may never end
)

// commutes reports whether code with effect e may be put off until after code
// with the effect of later.
func (e effect) commutes(later effect) bool { return e&faults == 0 || later&diverges == 0 }

// effects has the effect of calling each function.
type effects map[*ir.Func]effect

// effectsOf also marks the functions that it finds to be Structural.
func effectsOf(p *ir.Program) effects {
	all := effects{}
	for _, group := range p.Groups() {
		var e effect
		for _, f := range group {
			all[f], f.Structural = 0, f.Structural || len(group) == 1 && len(selfCalls(f)) > 0 && descends(f)
		}
		for _, f := range group {
			if e |= all.block(f.Body); !f.Structural && (len(group) > 1 || len(selfCalls(f)) > 0 && !counts(f)) {
				e |= diverges
			}
		}
		for _, f := range group {
			all[f] = e
		}
	}
	return all
}

func (all effects) block(b *ir.Block) (e effect) {
	b.Each(func(s *ir.Stmt) { e |= all.own(s) })
	return e
}

// of returns the effect of s and of the blocks in it.
func (all effects) of(s *ir.Stmt) effect { return all.block(&ir.Block{Stmts: []*ir.Stmt{s}}) }

func (all effects) own(s *ir.Stmt) effect {
	var fails bool
	switch s.Op {
	case ir.Call:
		if e, known := all[s.Func]; known {
			return e
		}
		return faults | diverges
	case ir.Apply:
		return faults | diverges
	case ir.Retry, ir.Check, ir.HMAC, ir.BytesEq:
		fails = true
	case ir.Div, ir.Mod, ir.MulMod:
		divisor := s.In[len(s.In)-1]
		sign, isConst := divisor.Const.(interface{ Sign() int })
		fails = divisor.Type.Kind != gotype.Float && !s.Natural && (!isConst || sign.Sign() == 0)
	case ir.ToRat, ir.Floor:
		fails = s.In[0].Type.Kind == gotype.Float
	case ir.Eq:
		fails = s.In[0].Type.Kind == gotype.Param
	}
	if fails {
		return faults
	}
	return 0
}

// descends reports whether f ends because each call of itself takes a part of one
// parameter. That shows more than the source does, where a match on a Pair hides it.
func descends(f *ir.Func) bool {
	wholes := renaming{}
	f.Body.Each(func(s *ir.Stmt) {
		for _, arm := range s.Blocks {
			if arm.Cell != nil {
				wholes[arm.Cell] = s.In[0]
			}
		}
		for _, v := range s.Out {
			if tailOf(v) != nil || s.Op == ir.Load {
				wholes[v] = s.In[0]
			}
		}
	})
	calls := selfCalls(f)
	for i, param := range f.Params {
		if !slices.ContainsFunc(calls, func(s *ir.Stmt) bool { return s.In[i] == param || wholes.all(s.In[i : i+1])[0] != param }) {
			return true
		}
	}
	return false
}

// counts reports whether f ends because, at each call of itself, one integer
// parameter has moved towards a fixed bound that it has not yet passed.
func counts(f *ir.Func) bool {
	fixed := map[*ir.Var]bool{}
	for _, param := range f.Params {
		fixed[param] = true
	}
	f.Body.Each(func(s *ir.Stmt) {
		for i := 0; s.Calls(f) && i < len(s.In); i++ {
			fixed[f.Params[i]] = fixed[f.Params[i]] && s.In[i] == f.Params[i]
		}
	})
	for i, param := range f.Params {
		if param.Type.Kind == gotype.Int && (counter{f, i, fixed}).ends(f.Body, bounded{}) {
			return true
		}
	}
	return false
}

type counter struct {
	f     *ir.Func
	param int
	fixed map[*ir.Var]bool
}

// bounded says on which sides the branches taken have bounded a counter.
type bounded struct{ below, above bool }

func (c counter) ends(b *ir.Block, known bounded) bool {
	return c.moves(b, known, -1) || c.moves(b, known, 1)
}

// moves reports whether each call in b steps the counter in the direction of
// sign, where it is bounded on that side.
func (c counter) moves(b *ir.Block, known bounded, sign int64) bool {
	n := c.f.Params[c.param]
	for _, s := range b.Stmts {
		if s.Calls(c.f) {
			step := s.In[c.param].Def
			if step == nil || step.Op != ir.Add && step.Op != ir.Sub || step.In[0] != n {
				return false
			}
			by, _ := step.In[1].Int64()
			if by <= 0 || step.Op == ir.Add != (sign > 0) || sign > 0 && !known.above || sign < 0 && !known.below {
				return false
			}
		}
		for i, arm := range s.Blocks {
			inner := known
			if test := s.In[0].Def; test != nil && (test.Op == ir.Less || test.Op == ir.LessEq) {
				low, high := test.In[i], test.In[1-i]
				inner.above = inner.above || low == n && (high.Const != nil || c.fixed[high])
				inner.below = inner.below || high == n && (low.Const != nil || c.fixed[low])
			}
			if !c.moves(arm, inner, sign) {
				return false
			}
		}
	}
	return true
}
