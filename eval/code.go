package eval

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A code is one compiled function, with all of its leading lambdas fused.
//
// It runs in a frame of slots: first the arguments, then the closure if it
// is a lambda, then temporaries. A callee's frame starts at the slot
// where the caller put its first argument, and its result replaces that.
type code struct {
	instrs   []instr
	arity    int32
	captures int32 // how many fields of its closure are captured variables; arguments follow
	slots    int32 // in a frame
	local    bool  // a lambda inside other code, not a definition

	steps []step    // see bill
	terms []o1.Term // the nodes that instructions name by index
	empty object    // its closure with no fields
}

func newCode(arity int) *code {
	c := &code{arity: int32(arity), slots: int32(arity) + 1}
	c.empty.head = c
	return c
}

// A bill holds the steps of SPEC §3.1 that have been taken but not paid for.
//
// Between two calls the steps along any path are known when it is compiled.
// So the machine pays only where a path calls, returns, joins another or
// faults, and compares the deepest of the steps with the limit just once. If
// either test fails it replays the steps, to see which bound was met first.
type bill struct {
	fuel  int32 // the number of steps
	reach int32 // the depth of the deepest, counted from the frame's caller
	last  int32 // the index of the last in code.steps
}

// A step is the entry into a term node, or an application, which has depth 0.
type step struct{ previous, depth int32 }

// An instr is one instruction. Slots are named A, B and C after its fields;
// C is the constant k where c is inline.
type instr struct {
	op      opcode
	when    bool // the outcome on which a conditional jump is taken
	self    bool // callee is what self stands for
	a, b, c int32
	due     bill // at this instruction; those from opJump on pay it
	k       Value
	callee  *code
}

const inline = -1

type opcode uint8

const (
	opMove   opcode = iota // A = C
	opField                // A = field c of B
	opOuter                // A = the closure that is c functions out from the closure B
	opSelect               // A = the field of record B that terms[c] names
	opNew                  // A = k with the b slots from A on as its fields
	opPair                 // A = k with the fields B and C

	opAdd // A = B op C
	opSub
	opMul
	opDiv
	opMod
	opEq
	opLess
	opLessEq
	opAnd
	opOr
	opNot  // A = not B
	opPrim // A = the primitive terms[c] of the slots from A on

	opSwitch // go to a of the instruction that is B's constructor index further on
	opIf     // go to a if B == when
	opIfEq   // go to a if (B op C) == when
	opIfLess
	opIfLessEq

	opJump     // go to a
	opCall     // A = callee of the slots from A on, called at depth c
	opTailCall // opCall where an opReturn of A follows
	opApply    // A = B applied to the slot after A, at depth c
	opReturn   // return C
	opObserve  // report on terms[c]: that branch b is taken, or the operands from A on
)

// operators gives the primitive behind each opcode that has a fast path.
var operators = [...]o1.Op{
	opAdd: o1.OpAdd, opSub: o1.OpSub, opMul: o1.OpMul, opDiv: o1.OpDiv, opMod: o1.OpMod,
	opEq: o1.OpEq, opLess: o1.OpLess, opLessEq: o1.OpLessEq,
	opAnd: o1.OpAnd, opOr: o1.OpOr, opNot: o1.OpNot,
	opIfEq: o1.OpEq, opIfLess: o1.OpLess, opIfLessEq: o1.OpLessEq,
}

// exhausted replays a bill with the given fuel and room for depth, and returns
// the first bound that it meets, or nil. Depth is tested before fuel.
func (c *code) exhausted(due bill, fuel, room int64) error {
	var err error
	if fuel < int64(due.fuel) {
		err = ErrFuel
	}
	if int64(due.reach) > room {
		// Only the steps up to the first that lacks fuel are reached.
		at := due.last
		for before := int64(due.fuel) - 1; before >= 0; before-- {
			if before <= fuel && int64(c.steps[at].depth) > room {
				return ErrDepth
			}
			at = c.steps[at].previous
		}
	}
	return err
}

// withSelf returns a copy of c in which self stands for other code of the same
// arity.
func (c *code) withSelf(self *code) *code {
	dup := *c
	dup.empty.head = &dup
	dup.instrs = slices.Clone(c.instrs)
	for i := range dup.instrs {
		switch in := &dup.instrs[i]; {
		case in.self:
			in.link(self)
		case in.callee != nil && in.callee.local:
			in.link(in.callee.withSelf(self))
		}
	}
	return &dup
}

// link makes in call callee, or build its closure.
func (in *instr) link(callee *code) { in.callee, in.k = callee, Value{obj: &callee.empty} }
