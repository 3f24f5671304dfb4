package eval

import (
	"context"

	"github.com/oath/oath/o1"
)

// run runs until the first frame returns. On an error the bill of the current
// instruction is unpaid.
func (m *Machine) run(ctx context.Context) (Value, error) {
	for {
		m.runFast()
		in, slots := &m.code.instrs[m.pc], m.stack[m.base:]
		if in.op >= opJump {
			err := m.refuel(ctx, in.due)
			if err != nil {
				return Value{}, err
			}
		}
		if in.op == opReturn && len(m.callers) == 0 {
			m.pay(in)
			return in.right(slots), nil
		}
		err := m.step(ctx, in, slots)
		if err == nil && m.memory.allowance < 0 {
			err = m.checkMemory(ctx)
		}
		if err != nil {
			return Value{}, err
		}
	}
}

// refuel makes sure that a bill can be paid.
func (m *Machine) refuel(ctx context.Context, due bill) error {
	if m.fuel >= int64(due.fuel) && m.room >= int64(due.reach) {
		return nil
	}
	left := m.fuel + m.reserve
	if err := m.code.exhausted(due, left, m.room); err != nil {
		return err
	}
	m.fuel = min(left, int64(due.fuel)+ration)
	m.reserve = left - m.fuel
	return ctx.Err()
}

// step carries out the instruction at which runFast stopped, or else removes
// what stopped it, so that it can try again.
func (m *Machine) step(ctx context.Context, in *instr, slots []Value) error {
	switch in.op {
	case opJump, opReturn:
		return nil // only fuel was lacking
	case opCall, opTailCall:
		m.makeRoom(in.a + in.callee.slots)
		return nil
	case opApply:
		return m.apply(in, slots)
	case opObserve:
		m.pay(in)
		m.observe(in, slots)
	case opSelect:
		record := slots[in.b].obj
		name := m.code.terms[in.c].(*o1.Field).Name
		slots[in.a] = record.fields[record.head.(*RecordShape).index(name)]
	case opNew:
		slots[in.a] = Value{m.new(in.k.obj.head, slots[in.a:in.a+in.b]), in.k.word}
	case opPair:
		slots[in.a] = Value{m.new(in.k.obj.head, []Value{slots[in.b], slots[in.c]}), in.k.word}
	default:
		return m.operate(ctx, in, slots)
	}
	m.pc++
	return nil
}

// operate carries out an instruction that applies a primitive.
func (m *Machine) operate(ctx context.Context, in *instr, slots []Value) error {
	var op o1.Op
	var x, y Value
	if in.op == opPrim {
		t := m.code.terms[in.c].(*o1.Prim)
		op = t.Op
		x, y = operandsOf(t, slots[in.a:])
	} else {
		op, x, y = operators[in.op], slots[in.b], in.right(slots)
	}
	// A primitive costs no fuel, however large its operands are.
	if err := ctx.Err(); err != nil {
		return err
	}
	result, err := m.primitive(op, x, y)
	if err != nil {
		return err
	}
	m.memory.allowance -= result.bitLen() / 8
	m.pc++
	if in.op < opIf {
		slots[in.a] = result
	} else if result.Bool() == in.when {
		m.pc = in.a
	}
	return nil
}

func operandsOf(t *o1.Prim, slots []Value) (x, y Value) {
	if len(t.Args) == 1 {
		return slots[0], Value{}
	}
	return slots[0], slots[1]
}

// apply carries out an application that starts no frame.
func (m *Machine) apply(in *instr, slots []Value) error {
	f, arg := slots[in.b], slots[in.a+1]
	callee, isClosure := f.obj.head.(*code)
	switch {
	case !isClosure:
		result, err := m.applyNative(f, arg)
		if err != nil {
			return err
		}
		slots[in.a] = result
		m.memory.allowance -= result.bitLen() / 8
	case callee.lacks(f) == 1:
		m.makeRoom(in.a + callee.slots)
		return nil
	default:
		// The closure's body is its next lambda: one more step, a level down.
		if int64(in.c) >= m.room {
			return ErrDepth
		}
		held := append(append(make([]Value, 0, 8), f.obj.fields...), arg)
		slots[in.a] = Value{obj: m.new(callee, held)}
		m.fuel-- // if there was none, the next bill fails
	}
	m.fuel -= int64(in.due.fuel)
	m.pc++
	return nil
}

func (m *Machine) observe(in *instr, slots []Value) {
	if m.Observer == nil {
		return
	}
	t := m.code.terms[in.c]
	prim, ok := t.(*o1.Prim)
	if !ok {
		m.Observer.Branch(t, int(in.b))
		return
	}
	x, y := operandsOf(prim, slots[in.a:])
	if !x.bare() {
		m.arena.lend()
	}
	m.Observer.Operands(prim, x, y)
}
