package eval

import (
	"fmt"

	"github.com/oath/oath/o1"
)

// A place says where the value of a term can be found. Nothing is copied until
// an instruction needs it, so variables, constants and the fields of a matched
// value cost no instruction of their own.
type place struct {
	slot  int32 // or inline
	field int32 // of the value in slot, or whole
	value Value // if inline
}

const whole = -1

func inSlot(slot int32) place { return place{slot: slot, field: whole} }

func known(v Value) place { return place{slot: inline, field: whole, value: v} }

// A variable is a place in the frame of the function that binds it.
type variable struct {
	place
	level int // of that function
}

// A builder writes the instructions of one code.
//
// Its methods take a term's depth, counted from the frame's caller, and free,
// the first slot that they may write. The place that they return is at or
// below free.
type builder struct {
	*unit
	*code
	level int // how many functions enclose it
	due   bill

	captured []place       // in the enclosing frame, one for each field of the closure
	fieldOf  map[int]int32 // by position in scope
}

// build compiles body, under c's parameters, into c. It returns what c's
// closure captures.
func (u *unit) build(c *code, body o1.Term) (captured []place) {
	b := &builder{unit: u, code: c, level: len(u.open)}
	outer, free := len(u.scope), c.arity
	if c.local {
		free++ // for the closure
		if parent := u.open[b.level-1]; parent.local {
			b.captured = []place{inSlot(parent.arity)}
		}
	}
	for i := range c.arity {
		b.bind(inSlot(i))
	}
	u.open = append(u.open, b)
	b.flow(body, 1, free, nil)
	u.scope, u.open = u.scope[:outer], u.open[:b.level]
	c.captures = int32(len(b.captured))
	return b.captured
}

func (b *builder) illTyped(what string) place {
	b.fail(fmt.Errorf("%w: %s", ErrIllTyped, what))
	return known(Value{})
}

func (b *builder) bind(p place) { b.scope = append(b.scope, variable{p, b.level}) }

// lookup returns the variable at a position in scope.
//
// A variable of an enclosing function is captured only by the lambda directly
// inside that. Lambdas further in reach it through their closure's first field,
// which is the enclosing closure, so that nesting costs no copies.
func (b *builder) lookup(position int, free int32) place {
	if position < 0 || position >= len(b.scope) {
		return b.illTyped("unbound variable")
	}
	v := b.scope[position]
	if v.level == b.level || v.slot == inline {
		return v.place
	}
	holder, closure := b.open[v.level+1], b.arity
	if holder != b {
		closure = b.assign(instr{op: opOuter, a: free, b: closure, c: int32(b.level - holder.level)}).slot
	}
	return place{slot: closure, field: holder.capture(position)}
}

// capture returns the field of b's closure that holds a variable.
func (b *builder) capture(position int) int32 {
	field, ok := b.fieldOf[position]
	if !ok {
		if b.fieldOf == nil {
			b.fieldOf = map[int]int32{}
		}
		field = int32(len(b.captured))
		b.fieldOf[position], b.captured = field, append(b.captured, b.scope[position].place)
	}
	return field
}

// enter bills the entry into a node at the given depth.
func (b *builder) enter(depth int32) {
	b.steps = append(b.steps, step{previous: b.due.last, depth: depth})
	b.due = bill{fuel: b.due.fuel + 1, reach: max(b.due.reach, depth), last: int32(len(b.steps) - 1)}
}

// application bills the application of a function, which has no depth.
func (b *builder) application() { b.enter(0) }

// emit appends in and returns its index.
func (b *builder) emit(in instr) int {
	in.due = b.due
	if in.op >= opJump {
		b.due = bill{}
	}
	b.instrs = append(b.instrs, in)
	return len(b.instrs) - 1
}

// assign emits an instruction that writes its slot A, and returns that.
func (b *builder) assign(in instr) place {
	b.slots = max(b.slots, in.a+1)
	b.emit(in)
	return inSlot(in.a)
}

// land makes the jump at the given index go to the next instruction.
func (b *builder) land(jump int) { b.instrs[jump].a = int32(len(b.instrs)) }

// note returns an index by which an instruction can name t.
func (b *builder) note(t o1.Term) int32 {
	b.terms = append(b.terms, t)
	return int32(len(b.terms) - 1)
}

// store puts the value at p into slot.
func (b *builder) store(p place, slot int32) place {
	switch {
	case p.field != whole:
		return b.assign(instr{op: opField, a: slot, b: p.slot, c: p.field})
	case p.slot != slot:
		return b.assign(instr{op: opMove, a: slot, c: p.slot, k: p.value})
	}
	return p
}

// storeAll puts the values at places into the slots from first on.
func (b *builder) storeAll(places []place, first int32) {
	for i, p := range places {
		b.store(p, first+int32(i))
	}
}

// direct returns p as a slot or a constant, which is what operand C can be.
func (b *builder) direct(p place, free int32) place {
	if p.field != whole {
		return b.store(p, free)
	}
	return p
}

// slotOf returns a slot that holds the value at p.
func (b *builder) slotOf(p place, free int32) int32 {
	if p.field != whole || p.slot == inline {
		return b.store(p, free).slot
	}
	return p.slot
}

// after returns the first slot that is free while p is still needed.
func after(p place, free int32) int32 { return max(free, p.slot+1) }
