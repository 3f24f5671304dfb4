package eval

// runFast runs instructions for as long as each takes its usual course: small
// integers, fuel at hand, room on the stack and in the arena. It stops before
// the first that does not, and leaves that to [Machine.step].
//
// It is one function, and calls none that is not inlined, so that its state
// stays in registers.
func (m *Machine) runFast() {
	instrs, pc, slots := m.code.instrs, int(m.pc), m.stack[m.base:]
loop:
	for {
		in := &instrs[pc]
		switch in.op {
		case opMove:
			slots[in.a] = in.right(slots)
		case opField:
			slots[in.a] = slots[in.b].obj.fields[in.c]
		case opOuter:
			closure := slots[in.b]
			for range in.c {
				closure = closure.obj.fields[0]
			}
			slots[in.a] = closure
		case opPair:
			if !m.arena.fits(2) {
				break loop
			}
			o := m.arena.take(in.k.obj.head, 2)
			o.fields[0], o.fields[1] = slots[in.b], slots[in.c]
			slots[in.a] = Value{o, in.k.word}
		case opNew:
			if !m.arena.fits(int(in.b)) {
				break loop
			}
			o := m.arena.take(in.k.obj.head, int(in.b))
			move(o.fields, slots[in.a:in.a+in.b])
			slots[in.a] = Value{o, in.k.word}

		case opAdd:
			x, y, small := in.words(slots)
			if !small || sumOverflows(x, y) {
				break loop
			}
			slots[in.a] = Int(x + y)
		case opSub:
			x, y, small := in.words(slots)
			if !small || differenceOverflows(x, y) {
				break loop
			}
			slots[in.a] = Int(x - y)
		case opMul:
			x, y, small := in.words(slots)
			if !small || productOverflows(x, y) {
				break loop
			}
			slots[in.a] = Int(x * y)
		case opDiv:
			x, y, small := in.words(slots)
			if !small || y <= 0 {
				break loop
			}
			slots[in.a] = Int(x / y)
		case opMod:
			x, y, small := in.words(slots)
			if !small || y <= 0 {
				break loop
			}
			slots[in.a] = Int(x % y)
		case opEq:
			x, y := slots[in.b], in.right(slots)
			if !x.decidedByWord(y) {
				break loop
			}
			slots[in.a] = Bool(x.word == y.word)
		case opLess:
			x, y, small := in.words(slots)
			if !small {
				break loop
			}
			slots[in.a] = Bool(x < y)
		case opLessEq:
			x, y, small := in.words(slots)
			if !small {
				break loop
			}
			slots[in.a] = Bool(x <= y)
		case opAnd:
			slots[in.a] = Value{&boolMark, slots[in.b].word & in.right(slots).word}
		case opOr:
			slots[in.a] = Value{&boolMark, slots[in.b].word | in.right(slots).word}
		case opNot:
			slots[in.a] = Value{&boolMark, slots[in.b].word ^ 1}

		case opSwitch:
			pc = int(instrs[pc+1+int(slots[in.b].word)].a)
			continue
		case opIf:
			if (slots[in.b].word != 0) == in.when {
				pc = int(in.a)
				continue
			}
		case opIfEq:
			x, y := slots[in.b], in.right(slots)
			if !x.decidedByWord(y) {
				break loop
			}
			if (x.word == y.word) == in.when {
				pc = int(in.a)
				continue
			}
		case opIfLess:
			x, y, small := in.words(slots)
			if !small {
				break loop
			}
			if (x < y) == in.when {
				pc = int(in.a)
				continue
			}
		case opIfLessEq:
			x, y, small := in.words(slots)
			if !small {
				break loop
			}
			if (x <= y) == in.when {
				pc = int(in.a)
				continue
			}

		case opJump:
			if !m.pay(in) {
				break loop
			}
			pc = int(in.a)
			continue
		case opTailCall:
			// The frame is reused, unless loops are to be found among the
			// frames. Depth is counted all the same: the language has no tail
			// calls.
			if callee := in.callee; !m.DetectLoops {
				if int(callee.slots) > len(slots) || !m.pay(in) {
					break loop
				}
				move(slots, slots[in.a:in.a+callee.arity])
				m.code, m.room = callee, m.room-int64(in.c)
				instrs, pc = callee.instrs, 0
				continue
			}
			fallthrough
		case opCall:
			if !m.canCall(in, in.callee, slots) || !m.pay(in) {
				break loop
			}
			m.push(in, in.callee, pc)
			instrs, pc, slots = in.callee.instrs, 0, slots[in.a:]
			continue
		case opApply:
			f := slots[in.b]
			callee, ok := f.obj.head.(*code)
			if !ok || callee.lacks(f) > 1 || !m.canCall(in, callee, slots) || !m.pay(in) {
				break loop
			}
			m.push(in, callee, pc)
			instrs, pc, slots = callee.instrs, 0, slots[in.a:]
			slots[callee.arity-1] = slots[1]
			slots[callee.arity] = f
			move(slots, f.obj.fields[callee.captures:])
			continue
		case opReturn:
			last := len(m.callers) - 1
			if last < 0 || !m.pay(in) {
				break loop
			}
			slots[0] = in.right(slots)
			m.frame, m.callers = m.callers[last], m.callers[:last]
			instrs, pc, slots = m.code.instrs, int(m.pc), m.stack[m.base:]
		default:
			break loop
		}
		pc++
	}
	m.pc = int32(pc)
}

// right returns operand C.
func (in *instr) right(slots []Value) Value {
	if in.c == inline {
		return in.k
	}
	return slots[in.c]
}

// words returns operands B and C, and whether both are small integers.
func (in *instr) words(slots []Value) (x, y int64, small bool) {
	left, right := slots[in.b], in.right(slots)
	return left.word, right.word, left.obj == nil && right.obj == nil
}

// decidedByWord reports whether v == w is as their words compare.
func (v Value) decidedByWord(w Value) bool {
	return v.obj == w.obj && (v.obj == nil || v.obj == &boolMark || v.obj == &ratMark)
}

// move is copy without a call. dst may overlap src if it starts no later.
func move(dst, src []Value) {
	//lint:ignore S1001 a call would make runFast spill its registers
	for i, v := range src {
		dst[i] = v
	}
}

// lacks returns how many arguments the closure f of c still needs.
func (c *code) lacks(f Value) int { return int(c.arity+c.captures) - len(f.obj.fields) }

// pay pays the bill of in, if the fuel at hand and the depth allow.
func (m *Machine) pay(in *instr) bool {
	if m.fuel < int64(in.due.fuel) || m.room < int64(in.due.reach) {
		return false
	}
	m.fuel -= int64(in.due.fuel)
	return true
}

// canCall reports whether the stacks have room for a frame of callee.
func (m *Machine) canCall(in *instr, callee *code, slots []Value) bool {
	return int(in.a+callee.slots) <= len(slots) && len(m.callers) < cap(m.callers)
}

// push suspends the running frame at the call in, and starts one of callee.
func (m *Machine) push(in *instr, callee *code, pc int) {
	n := len(m.callers)
	m.callers = m.callers[:n+1]
	m.callers[n] = frame{m.code, int32(pc), m.base, m.room}
	m.code, m.base, m.room = callee, m.base+in.a, m.room-int64(in.c)
}
