package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"reflect"
	"slices"
)

// The interpreter runs a call that compiled code has given up. Its integers
// have any size, its lists are linked and its stack is its own. A value is an
// int64, a *big.Int that is no int64, a *big.Rat, a float64, a bool, an
// *oathNode or an *oathPartial. It may also be a string or a reflect.Value:
// part of an argument that has not been looked into yet.

// An oathNode is a constructor with its fields, or a record.
type oathNode struct {
	tag    int
	fields []any
}

// An oathPartial is a function, with fewer arguments than it takes.
type oathPartial struct {
	fn   *oathFunc
	host reflect.Value // a Go function, if fn is nil
	args []any
}

// An oathProgram is what the interpreter runs.
type oathProgram struct {
	funcs  []oathFunc
	consts []any
}

// An oathFunc is code for a stack machine, which starts with the arguments.
type oathFunc struct {
	arity int
	code  []int32
}

// An instruction is one of these and an operand, n.
const (
	oathOpConst     int32 = iota // push constant n
	oathOpLocal                  // push the frame's value n
	oathOpPartial                // push function n
	oathOpCall                   // call function n
	oathOpTailCall               // and return its result
	oathOpApply                  // give a function one more argument
	oathOpTailApply              // and return its result
	oathOpReturn
	oathOpJump   // go to n
	oathOpUnless // go to n if false
	oathOpMatch  // push a node's fields, and skip one instruction for each earlier tag
	oathOpDrop   // remove n values from under the top one
	oathOpCtor   // make a node of n values
	oathOpRetag  // give a node the tag n
	oathOpField  // take field n
	oathOpCons   // put n elements before a list
	oathOpUnary
	oathOpBinary
)

// The primitives.
const (
	oathPlus int32 = iota
	oathMinus
	oathTimes
	oathOver
	oathModulo
	oathLess
	oathLessEq
	oathEquals
	oathFloatEq
	oathAnd
	oathOr
	oathMAC
	oathBytesEq
	oathAppend
	oathNeg
	oathNot
	oathToRat
	oathToFloat
	oathRoundDown
	oathLength
	oathBackwards
)

// An oathMachine runs one call.
type oathMachine struct {
	*oathProgram
	ctors oathCtors
	keeps bool // the result may hold a function, and so needs copies of the arguments
	sums  map[reflect.Type][]reflect.Type
	made  map[oathMade]reflect.Value
	watch oathWatch
}

// run applies f to args, of which there may be more than it takes.
func (m *oathMachine) run(f any, args []any) any {
	var code []int32
	for i := range args {
		code = append(code, oathOpLocal, int32(i), oathOpApply, 0)
	}
	return m.execute(append(code, oathOpReturn, 0), append(slices.Clip(args), f))
}

func (m *oathMachine) execute(code []int32, stack []any) any {
	type frame struct {
		code     []int32
		pc, base int32
	}
	var frames []frame
	for pc, base := int32(0), int32(0); ; {
		op, n, top := code[pc], code[pc+1], len(stack)-1
		pc += 2
		var callee *oathFunc
		switch op {
		case oathOpConst:
			stack = append(stack, m.consts[n])
		case oathOpLocal:
			stack = append(stack, stack[base+n])
		case oathOpPartial:
			stack = append(stack, &oathPartial{fn: &m.funcs[n]})
		case oathOpCall, oathOpTailCall:
			callee = &m.funcs[n]
		case oathOpApply, oathOpTailApply:
			f := *stack[top-1].(*oathPartial)
			f.args, stack = append(slices.Clip(f.args), stack[top]), stack[:top-1]
			switch {
			case f.fn == nil && len(f.args) == f.host.Type().NumIn():
				stack = append(stack, m.callHost(f.host, f.args))
			case f.fn != nil && len(f.args) == f.fn.arity:
				callee, stack = f.fn, append(stack, f.args...)
			default:
				stack = append(stack, &f)
			}
		case oathOpReturn:
			if len(frames) == 0 {
				return stack[top]
			}
			caller := frames[len(frames)-1]
			stack, frames = append(stack[:base], stack[top]), frames[:len(frames)-1]
			code, pc, base = caller.code, caller.pc, caller.base
		case oathOpJump:
			pc = n
		case oathOpUnless:
			if !stack[top].(bool) {
				pc = n
			}
			stack = stack[:top]
		case oathOpMatch:
			node := oathOpen(stack[top])
			stack, pc = append(stack[:top], node.fields...), pc+2*int32(node.tag)
		case oathOpDrop:
			stack = append(stack[:top-int(n)], stack[top])
		case oathOpCtor:
			first := len(stack) - int(n)
			node := &oathNode{fields: slices.Clone(stack[first:])}
			stack = append(stack[:first], node)
		case oathOpRetag:
			stack[top] = &oathNode{int(n), oathOpen(stack[top]).fields}
		case oathOpField:
			stack[top] = oathOpen(stack[top]).fields[n]
		case oathOpCons:
			first := top - int(n)
			stack = append(stack[:first], m.prepend(stack[first:top], stack[top]))
		case oathOpUnary:
			stack[top] = m.unary(n, stack[top])
		case oathOpBinary:
			stack = append(stack[:top-1], m.binary(n, stack[top-1], stack[top]))
		}
		if callee == nil {
			continue
		}
		args := len(stack) - callee.arity
		if op == oathOpTailCall || op == oathOpTailApply {
			stack = append(stack[:base], stack[args:]...)
		} else {
			frames, base = append(frames, frame{code, pc, base}), int32(args)
		}
		if len(frames) > 8<<20 || len(stack) > 48<<20 {
			panic(oathFail(ErrLimit, "recursion too deep (likely non-termination)"))
		}
		code, pc = callee.code, 0
		m.watch.turn()
	}
}
