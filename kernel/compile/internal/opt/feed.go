package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// A rewriter streams within one function.
type rewriter struct {
	*streamer
	uses    map[*ir.Var]int
	results renaming
}

// A plan is how to feed a sequence: by its statement, which has been taken out
// of its block, or else as the finished value.
type plan struct {
	value *ir.Var
	def   *ir.Stmt
	parts []*plan
}

// take plans to feed v at the end of b, to a sink with the given effect.
func (w *rewriter) take(b *ir.Block, v *ir.Var, sink effect) *plan {
	const reach = 64
	p := &plan{value: v}
	if w.uses[v] != 1 || !w.isBuilt(v) || w.budget < 0 && v.Def.Op != ir.Concat {
		return p
	}
	near := max(len(b.Stmts)-reach, 0)
	i := near + slices.Index(b.Stmts[near:], v.Def)
	if i < near || !w.effects.of(v.Def).commutes(sink|w.effects.block(&ir.Block{Stmts: b.Stmts[i+1:]})) {
		return p
	}
	p.def, b.Stmts = v.Def, slices.Delete(b.Stmts, i, i+1)
	if p.def.Op == ir.Concat {
		p.parts = w.takeAll(b, p.def.In, v.Type, sink)
	}
	return p
}

// takeAll goes from the right, so that no part is checked against the next.
func (w *rewriter) takeAll(b *ir.Block, parts []*ir.Var, sequence *gotype.Type, sink effect) []*plan {
	plans := make([]*plan, len(parts))
	for i, part := range slices.Backward(parts) {
		plans[i] = &plan{value: part}
		if part.Type == sequence {
			plans[i] = w.take(b, part, sink)
		}
	}
	return plans
}

// feed adds to b the code that gives k the planned elements, and returns its state.
func (w *rewriter) feed(b *ir.Block, p *plan, k *sink, fixed, state []*ir.Var) []*ir.Var {
	switch {
	case p.def == nil && p.value.Type == k.sequence && p.value.IsEmpty():
		return state
	case p.def == nil && k.step == nil:
		if n := len(b.Stmts); n > 0 && b.Stmts[n-1] == state[0].Def && state[0].Def.Op == ir.Push {
			state[0].Def.In = append(state[0].Def.In, p.value)
			return state
		}
		return []*ir.Var{push(b, state[0], []*ir.Var{p.value})}
	case p.def == nil && p.value.Type != k.sequence:
		return call(b, k.step, fixed, state, []*ir.Var{p.value})
	case p.def == nil:
		return call(b, w.each(k), fixed, state, []*ir.Var{p.value})
	case p.def.Op == ir.Call:
		return call(b, w.variant(p.def.Func, k, fixed, state), p.def.In, fixed, state)
	case p.def.Op == ir.Concat:
		for _, part := range p.parts {
			state = w.feed(b, part, k, fixed, state)
		}
		return state
	}
	for _, arm := range p.def.Blocks {
		arm.Out = w.feed(arm, w.take(arm, arm.Out[0], k.effect), k, fixed, state)
	}
	p.def.Out = nil
	return b.Add(p.def, ir.Types(state)...)
}

func (w *rewriter) block(b *ir.Block) {
	w.fill(b)
	for i := len(b.Stmts) - 1; i >= 0; i-- {
		if s := b.Stmts[i]; (s.Op == ir.Call || s.Op == ir.Length) && slices.ContainsFunc(s.In, w.isFusable) {
			rest := slices.Clone(b.Stmts[i+1:])
			b.Stmts = b.Stmts[:i]
			if w.fuse(b, s) {
				i = len(b.Stmts) // what took its place may be a reader too
			} else {
				b.Stmts = append(b.Stmts, s)
			}
			b.Stmts = append(b.Stmts, rest...)
		}
	}
	for _, s := range b.Stmts {
		for _, arm := range s.Blocks {
			w.block(arm)
		}
	}
}

// fill builds the sequences of b in buffers, but for literals and plain conses.
func (w *rewriter) fill(b *ir.Block) {
	stmts := b.Stmts
	b.Stmts = nil
	for _, s := range stmts {
		var buf, tail *ir.Var
		var parts []*ir.Var
		switch {
		case s.Op == ir.Push:
			buf, parts = s.In[0], s.In[1:]
		case s.Op == ir.Finish && len(s.In) > 1:
			buf, tail = s.In[0], s.In[1]
		case s.Op == ir.Concat && (!isPlain(s) || w.endsFresh(s)):
			parts = s.In
			if front, last := splitTail(s.In, s.Out[0].Type); len(last) > 0 {
				parts, tail = front, last[0]
			}
		default:
			b.Stmts = append(b.Stmts, s)
			continue
		}
		t := s.Out[0].Type
		if s.Op == ir.Push {
			t = t.Args[0]
		}
		var last []*plan
		if tail != nil && w.uses[tail] == 1 && w.isFresh(tail) {
			last, tail = []*plan{w.take(b, tail, 0)}, nil
		}
		plans := append(w.takeAll(b, parts, t, 0), last...)
		if buf == nil && tail != nil && len(plans) == 1 && plans[0].def == nil && parts[0].Type == t {
			buf, plans = parts[0], nil
		} else if buf == nil {
			buf = newBuffer(b, t, plans)
		}
		state := []*ir.Var{buf}
		for _, p := range plans {
			state = w.feed(b, p, w.bufferSink(t), nil, state)
		}
		if s.Op == ir.Push {
			w.results[s.Out[0]] = state[0]
			continue
		} else if tail != nil {
			state = []*ir.Var{state[0], tail}
		}
		s.Op, s.In, b.Stmts = ir.Finish, state, append(b.Stmts, s)
	}
}

// newBuffer returns a buffer with room for those of plans that are finished.
func newBuffer(b *ir.Block, t *gotype.Type, plans []*plan) *ir.Var {
	s := &ir.Stmt{Op: ir.NewBuffer, Safe: true}
	for _, p := range plans {
		if p.def == nil && p.value.Type == t && p.value.Const == nil && len(s.In) < 8 {
			s.In = append(s.In, p.value)
		}
	}
	return b.Add(s, t.Buffer())[0]
}

// endsFresh reports whether the Concat s ends in what another function builds.
func (w *rewriter) endsFresh(s *ir.Stmt) bool {
	last := s.In[len(s.In)-1]
	return last.Type == s.Out[0].Type && w.uses[last] == 1 && w.isBuilt(last) && w.isFresh(last) && is(last, ir.Call)
}

// splitTail parts off the last of parts, if it is a sequence of unknown length.
func splitTail(parts []*ir.Var, t *gotype.Type) (front, tail []*ir.Var) {
	n := len(parts)
	if n > 0 && parts[n-1].Type == t && parts[n-1].Const == nil {
		n--
	}
	return parts[:n:n], parts[n:]
}

// isPlain reports whether the Concat s is a literal list, or a few elements
// before a tail.
func isPlain(s *ir.Stmt) bool {
	t := s.Out[0].Type
	isWhole := func(v *ir.Var) bool { return v.Type == t }
	return !slices.ContainsFunc(s.In[:len(s.In)-1], isWhole) && (len(s.In) <= 8 || t.Kind == gotype.List && !isWhole(s.In[len(s.In)-1]))
}
