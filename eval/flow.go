package eval

import "github.com/oath/oath/o1"

// A join is where the paths through a term meet again, with its value in slot.
type join struct {
	slot  int32
	jumps []int
}

// joined compiles a let, if or match whose value is needed afterwards.
func (b *builder) joined(t o1.Term, depth, free int32) place {
	end := join{slot: free}
	b.flow(t, depth, free, &end)
	for _, jump := range end.jumps {
		b.land(jump)
	}
	return inSlot(free)
}

// flow compiles t so that every path through it takes its value to end, or
// returns it if end is nil.
func (b *builder) flow(t o1.Term, depth, free int32, end *join) {
	switch t := t.(type) {
	case *o1.Let:
		b.enter(depth)
		bound := b.value(t.Bound, depth+1, free)
		b.bind(bound)
		b.flow(t.Body, depth+1, after(bound, free), end)
		b.scope = b.scope[:len(b.scope)-1]
	case *o1.If:
		b.enter(depth)
		b.conditional(t, depth, free, end)
	case *o1.Match:
		b.enter(depth)
		b.match(t, depth, free, end)
	default:
		b.leave(t, depth, free, end)
	}
}

// leave ends a path with the value of t.
func (b *builder) leave(t o1.Term, depth, free int32, end *join) {
	start := len(b.instrs)
	result := b.value(t, depth, free)
	if end != nil {
		b.store(result, end.slot)
		end.jumps = append(end.jumps, b.emit(instr{op: opJump}))
		return
	}
	result = b.direct(result, free)
	if last := len(b.instrs) - 1; last >= start && b.instrs[last].op == opCall {
		b.instrs[last].op = opTailCall
	}
	b.emit(instr{op: opReturn, c: result.slot, k: result.value})
}

// branch starts branch number arm of t, where the path owes due.
func (b *builder) branch(t o1.Term, arm int, due bill) {
	b.due = due
	if b.observed {
		b.emit(instr{op: opObserve, b: int32(arm), c: b.note(t)})
	}
}

func (b *builder) conditional(t *o1.If, depth, free int32, end *join) {
	toElse := b.jumpIf(t.Cond, false, depth+1, free)
	due := b.due
	b.branch(t, 0, due)
	b.flow(t.Then, depth+1, free, end)
	b.land(toElse)
	b.branch(t, 1, due)
	b.flow(t.Else, depth+1, free, end)
}

// jumpIf compiles a jump that is taken if cond has the value when.
func (b *builder) jumpIf(cond o1.Term, when bool, depth, free int32) int {
	if t, ok := cond.(*o1.Prim); ok && !b.observed && len(t.Args) == t.Op.Arity() {
		if t.Op == o1.OpNot {
			b.enter(depth)
			return b.jumpIf(t.Args[0], !when, depth+1, free)
		}
		for op := opIfEq; op <= opIfLessEq; op++ {
			if operators[op] == t.Op {
				b.enter(depth)
				args := b.operands(make([]place, 0, 2), t.Args, depth, free)
				in := b.binary(op, args[0], args[1], free)
				in.when = when
				return b.emit(in)
			}
		}
	}
	return b.emit(instr{op: opIf, when: when, b: b.slotOf(b.value(cond, depth, free), free)})
}

func (b *builder) match(t *o1.Match, depth, free int32, end *join) {
	ctors := b.datatype(t.Data).ctors
	if len(ctors) == 0 || len(ctors) != len(t.Arms) {
		b.illTyped("match without one arm for each constructor")
		return
	}
	scrutinee := b.slotOf(b.value(t.Scrutinee, depth+1, free), free)
	first := b.dispatch(scrutinee, len(ctors))
	due, outer := b.due, len(b.scope)
	for arm, fields := range ctors {
		if len(ctors) > 1 {
			b.land(first + arm)
		}
		b.branch(t, arm, due)
		for i := range fields {
			b.bind(place{slot: scrutinee, field: int32(i)})
		}
		b.flow(t.Arms[arm], depth+1, after(inSlot(scrutinee), free), end)
		b.scope = b.scope[:outer]
	}
}

// dispatch emits a jump for each arm, if there is more than one, and returns
// the index of the first.
func (b *builder) dispatch(scrutinee int32, arms int) (first int) {
	if arms > 1 {
		b.emit(instr{op: opSwitch, b: scrutinee})
		first = len(b.instrs)
		b.instrs = append(b.instrs, make([]instr, arms)...)
	}
	return first
}
