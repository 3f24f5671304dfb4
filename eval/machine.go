package eval

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/oath/oath/o1"
)

// The bounds of a run.
const (
	DefaultFuel  = 2_000_000 // for one test case (SPEC §4)
	DefaultDepth = 100_000   // SPEC §3.1
	Unlimited    = math.MaxInt64
)

// ration is the fuel that a machine burns between two looks at its context.
const ration = 1 << 16

// An Observer watches the programs of a [NewObservedCompiler] run. The terms
// that it is given are the very nodes that were compiled.
type Observer interface {
	// Branch reports that an [*o1.If] takes its then (0) or else (1) branch,
	// or that an [*o1.Match] takes the given arm.
	Branch(t o1.Term, arm int)
	// Operands reports a primitive other than and, or and not, just before it
	// is applied. y is the zero Value if there is one operand.
	Operands(t *o1.Prim, x, y Value)
}

// A Machine runs programs, one at a time, and reuses its memory between them.
// Its exported fields may be changed between runs.
type Machine struct {
	Fuel  int64 // for each run
	Depth int64 // the greatest nesting of evaluation

	// DetectLoops makes a run that meets a bound end in [ErrLoop], if some
	// call in progress is seen to have re-entered itself with the [Same]
	// arguments. Normative runs leave it off.
	DetectLoops bool

	Observer Observer // may be nil

	frame      // the one that is running
	callers    []frame
	stack      []Value // the slots of all frames
	fuel       int64   // at hand
	reserve    int64   // the rest of the fuel
	arena      arena
	comparison comparison
	estimator  estimator
	memory     memory
}

// A frame is a call in progress.
type frame struct {
	code *code
	pc   int32 // the index of the next instruction
	base int32 // the index in stack of slot 0
	room int64 // the depth that is left below the caller
}

// NewMachine returns a machine with [DefaultFuel] and [DefaultDepth].
func NewMachine() *Machine { return &Machine{Fuel: DefaultFuel, Depth: DefaultDepth} }

// Run evaluates p on its inputs. The error is an [Error] if the program fails.
// Any other, such as a [*o1.LimitError] or that of ctx, is no verdict on it.
func (m *Machine) Run(ctx context.Context, p *Program, inputs ...Value) (result Value, err error) {
	if len(inputs) != int(p.code.arity) {
		return Value{}, fmt.Errorf("%w: %d inputs for a program that takes %d", ErrIllTyped, len(inputs), p.code.arity)
	}
	if err := ctx.Err(); err != nil {
		return Value{}, err
	}
	// The machine trusts the gate, and leaves it to Go to catch a field that
	// is not there or a call of what is no function.
	defer func() {
		m.endTurn()
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("%w: %v", ErrIllTyped, cause)
		default:
			panic(cause)
		}
	}()
	result, err = m.attempt(ctx, p.code, inputs, m.Observer == nil && m.Fuel != Unlimited)
	if err == errInexact {
		return m.attempt(ctx, p.code, inputs, false)
	}
	return result, err
}

// attempt is one run. If it may estimate, it may end in errInexact.
func (m *Machine) attempt(ctx context.Context, c *code, inputs []Value, mayEstimate bool) (Value, error) {
	m.start(c, inputs)
	m.estimator = estimator{allowed: mayEstimate}
	result, err := m.run(ctx)
	switch {
	case err != nil:
		return Value{}, m.abandon(err)
	case result.bare():
	case m.estimator.active:
		return Value{}, errInexact
	default:
		m.arena.lend()
	}
	return result, nil
}

// Spent returns the fuel that the last run used.
func (m *Machine) Spent() int64 { return m.Fuel - m.reserve - m.fuel }

func (m *Machine) start(c *code, inputs []Value) {
	m.frame = frame{code: c, room: m.Depth}
	m.callers = m.callers[:0]
	m.startAccount()
	m.fuel = min(m.Fuel, ration)
	m.reserve = m.Fuel - m.fuel
	m.arena.reset()
	m.makeRoom(c.slots)
	copy(m.stack, inputs)
}

// makeRoom makes sure of the given number of slots in the running frame, and
// of space for one more caller.
func (m *Machine) makeRoom(slots int32) {
	if need := int(m.base) + int(slots); need > len(m.stack) {
		stack := make([]Value, max(need, grown(len(m.stack))))
		copy(stack, m.stack)
		m.stack = stack
	}
	if len(m.callers) == cap(m.callers) {
		m.callers = append(make([]frame, 0, grown(len(m.callers))), m.callers...)
	}
}

// grown returns the next size of a stack. One that has become deep is usually a
// runaway's, so it takes few steps to the size that DefaultDepth needs.
func grown(size int) int {
	if size < DefaultDepth/2 {
		return max(16*size, 256)
	}
	return 2 * size
}

// abandon ends a run that met err at the current instruction, and returns the
// error to report. The steps still unpaid came first, so a bound that one of
// them meets takes the place of err.
func (m *Machine) abandon(err error) error {
	due := m.code.instrs[m.pc].due
	if bound := m.code.exhausted(due, m.fuel+m.reserve, m.room); bound != nil {
		err = bound
	}
	m.fuel = max(m.fuel-int64(due.fuel), -m.reserve)
	if m.DetectLoops && (err == ErrFuel || err == ErrDepth) && m.reentered() {
		err = ErrLoop
	}
	clear(m.stack[:m.base+m.code.slots]) // a runaway's frames can hold much memory
	return err
}
