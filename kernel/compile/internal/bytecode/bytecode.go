// Package bytecode translates functions for the interpreter in package support,
// which runs the calls that compiled code gives up. The translation follows the
// source step by step, so that errors come in the language's order.
package bytecode

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/support"
	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/o1"
)

// A Program collects functions, with all that they call.
type Program struct {
	Source *tree.Program
	// Native may give the Go expression of a function that stands in for the
	// one that a Partial names. It returns "" for none, and may be nil.
	Native func(*tree.Expr) string

	funcs      []*tree.Func
	index      map[*tree.Func]int
	consts     []string
	constIndex map[string]int
}

// Add returns the number by which the interpreter knows f.
func (p *Program) Add(f *tree.Func) int {
	if p.index == nil {
		p.index, p.constIndex = map[*tree.Func]int{}, map[string]int{}
	}
	if _, known := p.index[f]; !known {
		p.index[f], p.funcs = len(p.funcs), append(p.funcs, f)
	}
	return p.index[f]
}

// Go returns the program as a Go expression of type oathProgram.
func (p *Program) Go() string {
	var b strings.Builder
	b.WriteString("oathProgram{\nfuncs: []oathFunc{\n")
	for i := 0; i < len(p.funcs); i++ {
		f := p.funcs[i]
		a := assembler{Program: p, places: make([]int, f.Slots), height: len(f.Params)}
		for i, param := range f.Params {
			a.places[param.Slot] = i
		}
		a.tail(f.Body)
		fmt.Fprintf(&b, "// %d: %+q\n{%d, []int32{", i, f.Name, len(f.Params))
		for j, word := range a.code {
			if j%40 == 0 && j > 0 {
				b.WriteByte('\n')
			}
			b.WriteString(strconv.Itoa(int(word)) + ",")
		}
		b.WriteString("}},\n")
	}
	b.WriteString("},\nconsts: []any{\n")
	for _, c := range p.consts {
		b.WriteString(c + ",\n")
	}
	return b.String() + "},\n}"
}

func (p *Program) constant(expr string) int {
	if _, known := p.constIndex[expr]; !known {
		p.constIndex[expr], p.consts = len(p.consts), append(p.consts, expr)
	}
	return p.constIndex[expr]
}

func literal(c any) string {
	switch c := c.(type) {
	case *big.Int:
		if c.IsInt64() {
			return fmt.Sprintf("int64(%d)", c)
		}
		return fmt.Sprintf("oathParseInt(\"%#x\")", c)
	case *big.Rat:
		return fmt.Sprintf("oathParseRat(%q)", c.String())
	case float64:
		return fmt.Sprintf("math.Float64frombits(%#x)", math.Float64bits(c))
	}
	return fmt.Sprintf("%#v", c)
}

// An assembler writes the code of one function.
type assembler struct {
	*Program
	code   []int32
	places []int // where each slot is on the stack
	height int
}

// emit adds an instruction that changes the stack's height by delta, and
// returns the place of its operand.
func (a *assembler) emit(op int32, n, delta int) int {
	a.code, a.height = append(a.code, op, int32(n)), a.height+delta
	return len(a.code) - 1
}

func (a *assembler) land(jump int) { a.code[jump] = int32(len(a.code)) }

func (a *assembler) push(es ...*tree.Expr) {
	for _, e := range es {
		a.expr(e, false)
	}
}

func (a *assembler) tail(e *tree.Expr) { a.expr(e, true) }

func (a *assembler) expr(e *tree.Expr, tail bool) {
	switch e.Kind {
	case tree.Let:
		a.places[e.N] = a.height
		a.push(e.Args[0])
		a.under(1, e.Args[1], tail)
		return
	case tree.If:
		a.push(e.Args[0])
		otherwise := a.emit(support.OpUnless, 0, -1)
		a.expr(e.Args[1], tail)
		end := a.emit(support.OpJump, 0, -1)
		a.land(otherwise)
		a.expr(e.Args[2], tail)
		a.land(end)
		return
	case tree.Match:
		a.match(e, tail)
		return
	case tree.Partial:
		a.partial(e, tail)
	case tree.Apply:
		a.push(e.Args[0])
		a.apply(e.Args[1:], tail)
	default:
		a.push(e.Args...)
		a.operation(e)
	}
	if tail {
		a.emit(support.OpReturn, 0, 0)
	}
}

// under runs e, and then drops the n values that were on top before it.
func (a *assembler) under(n int, e *tree.Expr, tail bool) {
	a.expr(e, tail)
	a.height -= n
	if !tail && n > 0 {
		a.emit(support.OpDrop, n, 0)
	}
}

var sequenceOps = map[tree.Kind]o1.Op{tree.Append: "append", tree.Length: "length", tree.Reverse: "reverse"}

// operation combines the Args of e, which are on the stack.
func (a *assembler) operation(e *tree.Expr) {
	delta := 1 - len(e.Args)
	switch e.Kind {
	case tree.Local:
		a.emit(support.OpLocal, a.places[e.N], delta)
	case tree.Const:
		a.emit(support.OpConst, a.constant(literal(e.Const)), delta)
	case tree.Record:
		a.emit(support.OpCtor, len(e.Args), delta)
	case tree.Ctor:
		if !a.data(e.Type).Inline(e.N) {
			a.emit(support.OpCtor, len(e.Args), delta)
		}
		if e.N > 0 {
			a.emit(support.OpRetag, e.N, 0)
		}
	case tree.Field:
		a.emit(support.OpField, e.N, delta)
	case tree.Cons:
		a.emit(support.OpCons, len(e.Args)-1, delta)
	default:
		a.emit(support.OpUnary+int32(len(e.Args)-1), int(support.Primitive(string(e.Op+sequenceOps[e.Kind]))), delta)
	}
}

func (a *assembler) data(t o1.Type) *tree.Data { return a.Source.Data(t.(*o1.DataType).ID) }

func (a *assembler) partial(e *tree.Expr, tail bool) {
	native := ""
	if a.Native != nil {
		native = a.Native(e)
	}
	switch {
	case native != "":
		a.emit(support.OpConst, a.constant(native), 1)
		a.apply(e.Args, tail)
	case len(e.Args) < len(e.Func.Params):
		a.emit(support.OpPartial, a.Add(e.Func), 1)
		a.apply(e.Args, false)
	case tail:
		a.push(e.Args...)
		a.emit(support.OpTailCall, a.Add(e.Func), 1-len(e.Args))
	default:
		a.push(e.Args...)
		a.emit(support.OpCall, a.Add(e.Func), 1-len(e.Args))
	}
}

func (a *assembler) apply(args []*tree.Expr, tail bool) {
	for i, arg := range args {
		a.push(arg)
		if tail && i == len(args)-1 {
			a.emit(support.OpTailApply, 0, -1)
		} else {
			a.emit(support.OpApply, 0, -1)
		}
	}
}

func (a *assembler) match(e *tree.Expr, tail bool) {
	data := a.data(e.Args[0].Type)
	a.push(e.Args[0])
	a.emit(support.OpMatch, 0, -1)
	var starts, ends []int
	for range data.Ctors {
		starts = append(starts, a.emit(support.OpJump, 0, 0))
	}
	for i, fields := range data.Ctors {
		a.land(starts[i])
		if data.Inline(i) {
			a.emit(support.OpCtor, len(fields[0].(*o1.RecordType).Fields), 0)
		}
		for j := range fields {
			a.places[e.Binds[i]+j], a.height = a.height, a.height+1
		}
		a.under(len(fields), e.Args[1+i], tail)
		if a.height--; !tail {
			ends = append(ends, a.emit(support.OpJump, 0, 0))
		}
	}
	for _, end := range ends {
		a.land(end)
	}
	a.height++
}
