package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// An accumulator turns recursion into a loop, where all that happens after the
// call is to put something in front of a result, or to add to or multiply it.
// That work is done on the way down instead, in new parameters.
//
// The results may be an Option or a Result, so long as a failure is passed up
// as it is. A list that is never empty may also have something put in front of
// its first element, which is how text is split.
type accumulator struct {
	*ir.Program
	effects effects
	f, loop *ir.Func

	ops     []ir.Op // for each result: Concat, Add, Mul, or Value if it is passed up
	nested  []bool  // its first element grows too
	tag     int     // the result that tells of failure, or -1
	success bool
	untried bool // some result is changed with no look at the tag

	turns   map[*ir.Block]*turn
	carried [][]*ir.Var     // the new parameters, for each result
	fronts  map[int]*ir.Var // the parameter of which a result is just the front
}

// A turn is a block that ends by going round the loop.
type turn struct {
	args    []*ir.Var
	changes []change // for each result
}

// A change is what a turn does to a result.
type change struct {
	op    ir.Op
	parts []*ir.Var // to put in front, or the other operand
	inner []*ir.Var // to put in front of the first element, after parts
}

// accumulate makes f a call of a new loop, and returns that, or else nil.
func accumulate(p *ir.Program, effects effects, f *ir.Func) *ir.Func {
	if f.Boxed || len(selfCalls(f)) == len(f.Loops()) || f.Body.Size() > 2000 {
		return nil
	}
	a := &accumulator{
		Program: p, effects: effects, f: f, loop: cloneFunc(f), tag: -1, turns: map[*ir.Block]*turn{}, fronts: map[int]*ir.Var{},
		ops: slices.Repeat([]ir.Op{ir.Value}, len(f.Results)), nested: make([]bool, len(f.Results)),
	}
	a.distribute(a.loop.Body)
	unwrap(a.loop.Body)
	if !a.findTurns(a.loop.Body) || !a.consistent() {
		return nil
	}
	start := &ir.Block{}
	var initial []*ir.Var
	for j := range f.Results {
		initial = append(initial, a.carry(start, j)...)
	}
	for _, end := range a.loop.Body.Ends() {
		if t := a.turns[end]; t != nil {
			a.goRound(end, t)
		} else if !a.fails(end) {
			a.finish(end)
		}
	}
	a.loop.Params = append(a.loop.Params, slices.Concat(a.carried...)...)
	start.Out = call(start, a.loop, f.Params, initial)
	f.Body = start
	return a.loop
}

// distribute copies a short end of a block into the arms of a branch that recurs.
func (a *accumulator) distribute(b *ir.Block) {
	for i, s := range slices.Backward(b.Stmts) {
		recurs := false
		(&ir.Block{Stmts: []*ir.Stmt{s}}).Each(func(s *ir.Stmt) { recurs = recurs || s.Calls(a.f) })
		if rest := (&ir.Block{Stmts: b.Stmts[i+1:], Out: b.Out}); recurs && s.Branches() && s != b.Tail() && rest.Size() <= 4 {
			for _, arm := range s.Blocks {
				r := renaming{}
				r.bind(arm, s.Out, arm.Out)
				copied := r.clone(rest)
				arm.Stmts, arm.Out = append(arm.Stmts, copied.Stmts...), copied.Out
			}
			s.Out, b.Stmts = nil, b.Stmts[:i]
			b.Out = b.Add(s, a.f.Results...)
		}
		if recurs {
			break
		}
	}
	if tail := b.Tail(); tail.Branches() {
		for _, arm := range tail.Blocks {
			a.distribute(arm)
		}
	}
}

// findTurns rewrites each last call within b whose sequel it understands. It
// reports whether any changes a result.
func (a *accumulator) findTurns(b *ir.Block) (found bool) {
	for i, s := range slices.Backward(b.Stmts) {
		if !s.Calls(a.f) {
			continue
		}
		q := &sequel{accumulator: a, call: s, waits: map[*ir.Var]bool{}, turns: map[*ir.Block]*turn{}, tag: -1}
		for _, v := range s.Out {
			q.waits[v] = true
		}
		early := &ir.Block{Stmts: slices.Clone(b.Stmts[:i])}
		if rest := (renaming{}).clone(&ir.Block{Stmts: b.Stmts[i+1:], Out: b.Out}); q.hoist(early, rest, false) && q.agrees() {
			b.Stmts, b.Out = early.Stmts, early.Out
			for end, t := range q.turns {
				if end == early {
					end = b
				}
				a.turns[end] = t
				found = found || slices.ContainsFunc(t.changes, func(c change) bool { return c.op != ir.Value })
			}
			return found || q.tag >= 0
		}
		break
	}
	if tail := b.Tail(); tail.Branches() {
		for _, arm := range tail.Blocks {
			found = a.findTurns(arm) || found
		}
	}
	return found
}

func (a *accumulator) fails(end *ir.Block) bool {
	return end.Tail() != nil && end.Tail().Op == ir.Retry || a.tag >= 0 && end.Out[a.tag].Const == !a.success
}

// consistent reports whether the ways out of the loop suit the turns.
func (a *accumulator) consistent() bool {
	for _, end := range a.loop.Body.Ends() {
		if a.turns[end] != nil || a.fails(end) {
			continue
		}
		if a.tag >= 0 && end.Out[a.tag].Const != a.success {
			return false
		}
		for j, v := range end.Out {
			if v.Const == (ir.Zero{}) && a.ops[j] != ir.Value || a.nested[j] && (!is(v, ir.Concat) || v.Def.In[0].Type == v.Type) {
				return false
			}
		}
	}
	for _, t := range a.turns {
		for j, c := range t.changes {
			if a.nested[j] && len(c.parts) > 0 && c.parts[0].Type == a.f.Results[j] {
				return false
			}
		}
	}
	return a.tag < 0 || !a.untried
}

// carry adds the parameters for result j, and returns their first values.
func (a *accumulator) carry(start *ir.Block, j int) (initial []*ir.Var) {
	t := a.f.Results[j]
	switch {
	case a.ops[j] == ir.Add:
		initial = append(initial, a.Int(0))
	case a.ops[j] == ir.Mul:
		initial = append(initial, a.Int(1))
	case a.nested[j]:
		inner := start.Do(ir.NewBuffer, t.Elem().Buffer())
		if inner.Type.Args[0].Kind == gotype.Str {
			a.reserve(inner.Def, j)
		}
		initial = append(initial, start.Do(ir.NewBuffer, t.Buffer()), inner)
	case a.ops[j] == ir.Concat && a.copied(j) >= 0:
		i := a.copied(j)
		a.ops[j], a.fronts[j], initial = ir.Prefix, a.loop.Params[i], append(initial, a.f.Params[i])
	case a.ops[j] == ir.Concat:
		initial = append(initial, start.Do(ir.NewBuffer, t.Buffer()))
		a.reserve(initial[0].Def, j)
	}
	var params []*ir.Var
	for _, v := range initial {
		params = append(params, &ir.Var{Type: v.Type, Name: map[ir.Op]string{ir.Add: "sum", ir.Mul: "product", ir.Prefix: "whole"}[a.ops[j]]})
	}
	a.carried = append(a.carried, params)
	return initial
}

// copied returns the parameter of which result j is just the front, or -1.
func (a *accumulator) copied(j int) int {
	return slices.IndexFunc(a.loop.Params, func(param *ir.Var) bool {
		i := slices.Index(a.loop.Params, param)
		return param.Type == a.f.Results[j] && !slices.ContainsFunc(a.loop.Body.Ends(), func(end *ir.Block) bool {
			if t := a.turns[end]; t != nil {
				parts := t.changes[j].parts
				return len(parts) != 1 || headOf(parts[0]) != param || tailOf(t.args[i]) != param
			}
			return !a.fails(end) && !end.Out[j].IsEmpty()
		})
	})
}

// reserve sizes the buffer for result j by the sequences that the loop reads,
// if it goes on to the end of one.
func (a *accumulator) reserve(buffer *ir.Stmt, j int) {
	if !a.exhausts(a.loop.Body) {
		return
	}
	for i, param := range a.loop.Params {
		most, sometimes, always, steady := 1, false, true, true
		for _, t := range a.turns {
			whole, read := suffixOf(t.args[i])
			if whole != param {
				read = 0
			}
			written := len(t.changes[j].parts)
			sometimes, always, steady = sometimes || read > 0, always && read > 0, steady && written >= read
			most = max(most, (written+read-1)/max(read, 1))
		}
		if always {
			buffer.In = nil
		}
		if sometimes && (steady || buffer.Out[0].Type.Args[0].Elem().Bytes <= 16) {
			buffer.In, buffer.N = append(buffer.In, a.f.Params[i]), min(most, 4)
		}
		if always {
			if most == 1 && slices.ContainsFunc(a.loop.Body.Ends(), func(end *ir.Block) bool { return a.turns[end] == nil && end.Out[j].Const == nil }) {
				buffer.N = 0 // the last turn adds something too
			}
			// Unless it must be read to its end, a long input could be sized for again and again.
			buffer.Safe = steady && a.tag < 0 && !a.nested[j] && a.sequences() == 1
			return
		}
	}
	buffer.Merges = len(buffer.In) > 1 && len(buffer.In) == a.sequences() && a.tag < 0 && !a.nested[j]
}

// sequences counts the parameters whose end the loop looks for.
func (a *accumulator) sequences() int {
	tested := map[*ir.Var]bool{}
	a.loop.Body.Each(func(s *ir.Stmt) {
		if s.Op == ir.IsEmpty {
			whole, _ := suffixOf(s.In[0])
			tested[whole] = true
		}
	})
	return len(tested)
}

// exhausts reports whether b leaves the loop only on failure or at the end of a parameter.
func (a *accumulator) exhausts(b *ir.Block) bool {
	tail := b.Tail()
	if a.turns[b] != nil || !tail.Branches() {
		return a.turns[b] != nil || a.fails(b)
	}
	arms := tail.Blocks
	if is(tail.In[0], ir.IsEmpty) {
		if whole, _ := suffixOf(tail.In[0].Def.In[0]); whole.Def == nil {
			arms = arms[1:]
		}
	}
	return !slices.ContainsFunc(arms, func(arm *ir.Block) bool { return !a.exhausts(arm) })
}

func push(b *ir.Block, buf *ir.Var, parts []*ir.Var) *ir.Var {
	if len(parts) == 0 {
		return buf
	}
	return b.Do(ir.Push, buf.Type, append([]*ir.Var{buf}, parts...)...)
}

// seal returns the sequence in buf, followed by last.
func seal(b *ir.Block, buf, last *ir.Var) (sequence, full *ir.Var) {
	parts := []*ir.Var{last}
	if last.IsEmpty() {
		parts = nil
	} else if is(last, ir.Concat) {
		parts = last.Def.In
	}
	front, tail := splitTail(parts, last.Type)
	full = push(b, buf, front)
	sequence = b.Do(ir.Finish, last.Type, append([]*ir.Var{full}, tail...)...)
	if len(tail) > 0 {
		full = nil
	}
	return sequence, full
}

func (a *accumulator) goRound(b *ir.Block, t *turn) {
	args := slices.Clone(t.args)
	for j, c := range t.changes {
		next := slices.Clone(a.carried[j])
		switch {
		case c.op == ir.Value || a.ops[j] == ir.Prefix:
		case a.nested[j]:
			if len(c.parts) > 0 {
				first, full := seal(b, next[1], c.parts[0])
				next[0] = push(b, next[0], append([]*ir.Var{first}, c.parts[1:]...))
				if first.Type.Kind == gotype.Str && full != nil {
					next[1] = b.Do(ir.Restart, full.Type, full)
				} else {
					next[1] = b.Do(ir.NewBuffer, next[1].Type)
				}
			}
			next[1] = push(b, next[1], c.inner)
		case c.op == ir.Concat:
			next[0] = push(b, next[0], c.parts)
		default:
			for _, operand := range c.parts {
				next[0] = b.Do(c.op, next[0].Type, next[0], operand)
			}
		}
		args = append(args, next...)
	}
	b.Out = call(b, a.loop, args)
}

func (a *accumulator) finish(b *ir.Block) {
	for j, v := range b.Out {
		switch carried := a.carried[j]; {
		case a.ops[j] == ir.Prefix:
			b.Out[j] = b.Do(ir.Prefix, v.Type, carried[0], a.fronts[j])
		case a.nested[j]:
			first, _ := seal(b, carried[1], v.Def.In[0])
			b.Out[j], _ = seal(b, carried[0], b.Do(ir.Concat, v.Type, append([]*ir.Var{first}, v.Def.In[1:]...)...))
		case a.ops[j] == ir.Concat:
			b.Out[j], _ = seal(b, carried[0], v)
		case a.ops[j] == ir.Add && v == a.Int(0), a.ops[j] == ir.Mul && v == a.Int(1):
			b.Out[j] = carried[0]
		case a.ops[j] == ir.Mul && v == a.Int(0):
		case a.ops[j] != ir.Value:
			b.Out[j] = b.Do(a.ops[j], v.Type, carried[0], v)
		}
	}
}
