package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// fuse adds to b what the call s does, if s is a loop over a sequence that need
// not be made. It reports whether it did.
func (w *rewriter) fuse(b *ir.Block, s *ir.Stmt) bool {
	for i, v := range s.In {
		if !w.isFusable(v) {
			continue
		}
		loop, start, args := w.loopOf(s)
		k := w.sinkOf(loop, i)
		if k == nil {
			continue
		}
		p := w.take(b, v, k.effect)
		if p.def == nil {
			continue
		}
		b.Stmts = append(b.Stmts, start...)
		w.resize(b, p)
		var fixed, state []*ir.Var
		for _, j := range k.fixed {
			fixed = append(fixed, args[j])
		}
		if k.stops {
			state = append(state, w.Bool(false))
		}
		for _, j := range k.varying {
			state = append(state, args[j])
		}
		if k.stops {
			state = append(state, w.zeros(loop.Results)...)
		}
		state = w.feed(b, p, k, fixed, state)
		// The results keep their variables, which later statements read.
		s.Op, s.Func, s.In = ir.Call, k.finish, slices.Concat(fixed, state)
		b.Stmts = append(b.Stmts, s)
		return true
	}
	return false
}

// isFusable reports whether v is worth a copy of the loop that reads it.
func (w *rewriter) isFusable(v *ir.Var) bool {
	return isSequence(v.Type) && w.uses[v] == 1 && w.isBuilt(v) && !(is(v, ir.Concat) && isConstant(v.Def)) && w.budget > 0
}

// resize has the buffers that the planned sequence would have sized go by what
// that is made from.
func (w *rewriter) resize(b *ir.Block, p *plan) {
	for _, s := range b.Stmts {
		if s.Op != ir.NewBuffer || !slices.Contains(s.In, p.value) {
			continue
		}
		s.In, s.Safe = nil, false
		if i := slices.IndexFunc(p.def.In, func(v *ir.Var) bool { return isSequence(v.Type) && v.Const == nil }); i >= 0 && p.def.Op == ir.Call {
			s.In = p.def.In[i : i+1]
		}
	}
}

func (t *streamer) zeros(types []*gotype.Type) (vars []*ir.Var) {
	for _, typ := range types {
		vars = append(vars, t.Zero(typ))
	}
	return vars
}

// loopOf returns the loop that s comes down to, with its arguments and the
// statements that make them.
func (w *rewriter) loopOf(s *ir.Stmt) (loop *ir.Func, start []*ir.Stmt, args []*ir.Var) {
	if s.Op == ir.Length {
		return w.counter(s.In[0].Type), nil, []*ir.Var{s.In[0], w.Int(0)}
	}
	if w.rewrite(s.Func); w.loops[s.Func] == nil {
		return s.Func, nil, s.In
	}
	r := renaming{}
	for i, param := range s.Func.Params {
		r[param] = s.In[i]
	}
	body := r.clone(s.Func.Body)
	return w.loops[s.Func], body.Stmts[:len(body.Stmts)-1], body.Tail().In
}

// counter returns a loop that adds the length of a sequence to a number.
func (t *streamer) counter(sequence *gotype.Type) *ir.Func {
	n := &ir.Var{Type: t.Types.Int, Name: "count"}
	f := &ir.Func{Name: "length", Params: []*ir.Var{{Type: sequence}, n}, Results: []*gotype.Type{n.Type}, Structural: true, Body: &ir.Block{}}
	more := &ir.Block{}
	_, rest := t.uncons(more, f.Params[0])
	more.Out = call(more, f, []*ir.Var{rest, more.Do(ir.Add, n.Type, n, t.Int(1))})
	branch(f.Body, f.Body.Do(ir.IsEmpty, t.Types.Bool, f.Params[0]), &ir.Block{Out: []*ir.Var{n}}, more)
	t.effects[f], t.ready[f] = 0, true
	return f
}

func (t *streamer) uncons(b *ir.Block, xs *ir.Var) (head, tail *ir.Var) {
	if xs.Type.Kind == gotype.Str {
		out := b.Add(&ir.Stmt{Op: ir.Uncons, In: []*ir.Var{xs}}, t.Types.Int, xs.Type)
		return out[0], out[1]
	}
	return b.Do(ir.Head, xs.Type.Elem(), xs), b.Do(ir.Tail, xs.Type, xs)
}

// readsOnce reports whether f is a loop that takes one element of parameter i
// at each turn, and does nothing else with it.
func readsOnce(f *ir.Func, i int) bool {
	xs, loops, uses := f.Params[i], f.Loops(), f.Body.Uses()
	for _, s := range loops {
		if uses[s.In[i]]--; tailOf(s.In[i]) != xs {
			return false
		}
	}
	once := len(loops) > 0 && len(loops) == len(selfCalls(f))
	f.Body.Each(func(s *ir.Stmt) {
		if s.Op >= ir.IsEmpty && s.Op <= ir.Uncons && s.In[0] == xs {
			uses[xs]--
			rest := s.Out[len(s.Out)-1]
			once = once && (tailOf(rest) != xs || uses[rest] == 0)
		}
	})
	return once && uses[xs] == 0
}

// sinkOf returns the loop f as a sink for its parameter i, or nil.
func (t *streamer) sinkOf(f *ir.Func, i int) *sink {
	if k, known := t.sinks[place{f, i}]; known || !t.ready[f] {
		return k
	}
	if t.sinks[place{f, i}] = nil; !readsOnce(f, i) {
		return nil
	}
	k := &sink{sequence: f.Params[i].Type, effect: t.effects[f], variants: map[*ir.Func]*ir.Func{}}
	for j, param := range f.Params {
		if !slices.ContainsFunc(f.Loops(), func(s *ir.Stmt) bool { return s.In[j] != param }) {
			k.fixed = append(k.fixed, j)
		} else if j != i {
			k.varying = append(k.varying, j)
		}
	}
	element := &ir.Var{Type: k.sequence.Elem(), Name: "x"}
	k.step, k.finish = t.given(f, i, element), t.given(f, i, nil)
	k.stops = slices.ContainsFunc(k.step.Body.Ends(), func(end *ir.Block) bool { return !end.Tail().Calls(f) })
	reyield(k.step.Body, func(end *ir.Block) {
		varying, results, done := t.zeros(ir.Types(pick(f.Params, k.varying))), end.Out, true
		if again := end.Tail(); again.Calls(f) {
			varying, results, done = pick(again.In, k.varying), t.zeros(f.Results), false
			end.Stmts = end.Stmts[:len(end.Stmts)-1]
		}
		end.Out = varying
		if k.stops {
			end.Out = slices.Concat([]*ir.Var{t.Bool(done)}, varying, results)
		}
	})
	k.step.Results = ir.Types(k.step.Body.Out)
	for _, g := range []*ir.Func{k.step, k.finish} {
		state := pick(g.Params, k.varying)
		if k.stops {
			results := unshared(t.zeros(f.Results))
			state = slices.Concat([]*ir.Var{{Type: t.Types.Bool, Name: "done"}}, state, results)
			going := g.Body
			g.Body = &ir.Block{}
			if g == k.step {
				results = state
			}
			branch(g.Body, state[0], &ir.Block{Out: results}, going)
		}
		g.Params, g.Structural = append(pick(g.Params, k.fixed), state...), true
		t.effects[g], t.begun[g] = k.effect, true
		dropUnused(g.Body, t.effects)
	}
	k.step.Params = append(k.step.Params, element)
	t.sinks[place{f, i}], t.budget = k, t.budget-f.Body.Size()
	return k
}

func pick(vars []*ir.Var, indexes []int) (picked []*ir.Var) {
	for _, i := range indexes {
		picked = append(picked, vars[i])
	}
	return picked
}

// given returns a copy of f for when parameter i starts with head or, if that is
// nil, is empty.
func (t *streamer) given(f *ir.Func, i int, head *ir.Var) *ir.Func {
	g, r, arm := cloneFunc(f), renaming{}, 0
	if head != nil {
		arm = 1
	}
	xs, empty := g.Params[i], map[*ir.Var]bool{}
	var visit func(to *ir.Block, stmts []*ir.Stmt)
	visit = func(to *ir.Block, stmts []*ir.Stmt) {
		for _, s := range stmts {
			switch {
			case s.Op == ir.If && empty[s.In[0]]:
				visit(to, s.Blocks[arm].Stmts)
				r.bind(to, s.Out, s.Blocks[arm].Out)
			case s.Op == ir.IsEmpty && s.In[0] == xs:
				empty[s.Out[0]], s.Op, s.In = true, ir.Value, []*ir.Var{t.Bool(head == nil)}
				to.Stmts = append(to.Stmts, s)
			case s.Op >= ir.Head && s.Op <= ir.Uncons && s.In[0] == xs:
				if s.Op != ir.Tail {
					r[s.Out[0]] = head
				}
			default:
				for _, inner := range s.Blocks {
					stmts := inner.Stmts
					inner.Stmts = nil
					visit(inner, stmts)
				}
				to.Stmts = append(to.Stmts, s)
			}
		}
	}
	stmts := g.Body.Stmts
	g.Body.Stmts = nil
	visit(g.Body, stmts)
	r.apply(g.Body)
	return g
}

// each returns the loop that gives k the elements of a finished sequence.
func (t *streamer) each(k *sink) *ir.Func {
	if k.each != nil {
		return k.each
	}
	last := len(k.step.Params) - 1
	f := &ir.Func{Name: k.step.Name, Params: append(unshared(k.step.Params[:last]), &ir.Var{Type: k.sequence}), Results: k.step.Results, Structural: true, Body: &ir.Block{}}
	fixed, state, xs := f.Params[:len(k.fixed)], f.Params[len(k.fixed):last], f.Params[last]
	more := &ir.Block{}
	head, tail := t.uncons(more, xs)
	more.Out = call(more, f, fixed, call(more, k.step, fixed, state, []*ir.Var{head}), []*ir.Var{tail})
	if k.stops {
		going := more
		more = &ir.Block{}
		branch(more, state[0], &ir.Block{Out: slices.Clone(state)}, going)
	}
	branch(f.Body, f.Body.Do(ir.IsEmpty, t.Types.Bool, xs), &ir.Block{Out: slices.Clone(state)}, more)
	k.each, t.effects[f], t.begun[f], t.ready[f] = f, k.effect, true, true
	return f
}
