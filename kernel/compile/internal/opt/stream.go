package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// A streamer does away with sequences that are made only to be read once. The
// code that would make one hands each element to a sink instead: to a buffer,
// or to one step of the loop that would have read it.
type streamer struct {
	*ir.Program
	effects   effects
	producers map[*ir.Func]*ir.Func // those that build a sequence, as first written
	fresh     map[*ir.Func]bool     // its result shares no tail
	begun     map[*ir.Func]bool
	ready     map[*ir.Func]bool     // its rewriting is over
	loops     map[*ir.Func]*ir.Func // what a function is now a call of
	buffers   map[*gotype.Type]*sink
	sinks     map[place]*sink
	budget    int // statements that may still be copied
}

// A sink takes the elements of a sequence, one by one.
type sink struct {
	sequence *gotype.Type
	step     *ir.Func // from the fixed values, the state and an element, to the state; nil for a buffer
	finish   *ir.Func // from the fixed values and the state, to the loop's results
	each     *ir.Func // step, for a whole sequence
	fixed    []int    // which of the loop's parameters stay the same
	varying  []int
	stops    bool // the state starts with whether the loop has ended, and ends with its results
	effect   effect
	variants map[*ir.Func]*ir.Func // of producers
}

func stream(p *ir.Program) {
	t := &streamer{
		Program: p, effects: effectsOf(p), producers: map[*ir.Func]*ir.Func{}, fresh: map[*ir.Func]bool{}, begun: map[*ir.Func]bool{}, ready: map[*ir.Func]bool{},
		loops: map[*ir.Func]*ir.Func{}, buffers: map[*gotype.Type]*sink{}, sinks: map[place]*sink{}, budget: 2000,
	}
	funcs := p.Funcs()
	for _, f := range funcs {
		t.budget += 6 * f.Body.Size()
		t.survey(f)
	}
	for _, f := range funcs {
		t.rewrite(f)
	}
}

// survey notes whether f is a producer.
func (t *streamer) survey(f *ir.Func) {
	if f.Boxed || len(f.Results) != 1 || !isSequence(f.Results[0]) {
		return
	}
	passed := map[*ir.Var]int{}
	f.Body.EachBlock(func(b *ir.Block) {
		for _, s := range b.Stmts {
			for i := 0; s.Op == ir.Concat && i < len(s.In); i++ {
				passed[s.In[i]]++
			}
		}
		for _, v := range b.Out {
			passed[v]++
		}
	})
	uses := f.Body.Uses()
	if slices.ContainsFunc(selfCalls(f), func(s *ir.Stmt) bool { return uses[s.Out[0]] != 1 || passed[s.Out[0]] != 1 }) {
		return
	}
	t.fresh[f] = true
	t.fresh[f] = !slices.ContainsFunc(f.Body.Ends(), func(end *ir.Block) bool { return !t.isFresh(end.Out[0]) })
	if slices.ContainsFunc(f.Body.Ends(), func(end *ir.Block) bool { return t.isBuilt(end.Out[0]) }) {
		t.producers[f] = cloneFunc(f)
	}
}

// isBuilt reports whether feeding v to a sink could save making it.
func (t *streamer) isBuilt(v *ir.Var) bool {
	if v.Def.Branches() && len(v.Def.Out) == 1 {
		return slices.ContainsFunc(v.Def.Blocks, func(arm *ir.Block) bool { return t.isBuilt(arm.Out[0]) })
	}
	return is(v, ir.Concat) && (len(v.Def.In) <= 8 || !isConstant(v.Def)) || is(v, ir.Call) && t.producers[v.Def.Func] != nil
}

// isFresh reports whether making v costs as much as copying it.
func (t *streamer) isFresh(v *ir.Var) bool {
	switch {
	case v.Def.Branches() && len(v.Def.Out) == 1:
		return !slices.ContainsFunc(v.Def.Blocks, func(arm *ir.Block) bool { return !t.isFresh(arm.Out[0]) })
	case is(v, ir.Concat):
		last := v.Def.In[len(v.Def.In)-1]
		return last.Type != v.Type || t.isFresh(last)
	}
	return v.Const != nil || is(v, ir.Call) && t.fresh[v.Def.Func]
}

// rewrite streams all that it can within f.
func (t *streamer) rewrite(f *ir.Func) {
	if t.begun[f] {
		return
	}
	t.begun[f] = true
	if loop := accumulate(t.Program, t.effects, f); loop != nil {
		t.begun[loop], t.effects[loop], t.loops[f] = true, t.effects[f], loop
		f = loop
	}
	w := &rewriter{streamer: t, results: renaming{}}
	dropUnused(f.Body, t.effects)
	w.uses = f.Body.Uses()
	w.block(f.Body)
	w.results.apply(f.Body)
	dropUnused(f.Body, t.effects)
	t.ready[f] = true
}

// dropUnused removes the statements without blocks that nothing needs.
func dropUnused(b *ir.Block, effects effects) {
	uses := b.Uses()
	var visit func(*ir.Block)
	visit = func(b *ir.Block) {
		var kept []*ir.Stmt
		for _, s := range slices.Backward(b.Stmts) {
			for _, arm := range s.Blocks {
				visit(arm)
			}
			if s.Branches() || effects.own(s) != 0 || slices.ContainsFunc(s.Out, func(v *ir.Var) bool { return uses[v] > 0 }) {
				kept = append(kept, s)
				continue
			}
			for _, v := range s.In {
				uses[v]--
			}
		}
		slices.Reverse(kept)
		b.Stmts = kept
	}
	visit(b)
}

func (t *streamer) bufferSink(sequence *gotype.Type) *sink {
	if t.buffers[sequence] == nil {
		t.buffers[sequence] = &sink{sequence: sequence, variants: map[*ir.Func]*ir.Func{}}
	}
	return t.buffers[sequence]
}

// variant returns the function that feeds k what the producer f would return.
func (t *streamer) variant(f *ir.Func, k *sink, fixed, state []*ir.Var) *ir.Func {
	if k.variants[f] != nil {
		return k.variants[f]
	}
	v := cloneFunc(t.producers[f])
	t.budget -= v.Body.Size()
	fixed, state = unshared(fixed), unshared(state)
	v.Params, v.Results = slices.Concat(v.Params, fixed, state), ir.Types(state)
	k.variants[f], t.effects[v] = v, t.effects[f]|k.effect
	w := &rewriter{streamer: t, uses: v.Body.Uses()}
	reyield(v.Body, func(end *ir.Block) {
		end.Out = w.feed(end, w.take(end, end.Out[0], 0), k, fixed, state)
	})
	if k.stops && t.effects[f] == 0 {
		rest := v.Body
		v.Body = &ir.Block{}
		branch(v.Body, state[0], &ir.Block{Out: state}, rest)
	}
	t.rewrite(v)
	return v
}

// unshared returns a different variable of each type of vars, with its name.
func unshared(vars []*ir.Var) []*ir.Var {
	copies := make([]*ir.Var, len(vars))
	for i, v := range vars {
		copies[i] = &ir.Var{Type: v.Type, Name: v.Name}
	}
	return copies
}
