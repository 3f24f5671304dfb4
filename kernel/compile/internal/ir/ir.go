// Package ir is the compiler's middle form: first-order functions over Go
// values, in which each variable is set once.
//
// A function is a tree of blocks. A block runs its statements and yields some
// values, and a branch is a statement that gives what its chosen block yields.
//
// The code may give up at any point, by a panic, and the interpreter then runs
// the call again from the start. That is how overflow and runtime errors are
// handled, so a pass may reorder or add failures freely. It may not drop a
// runtime error, nor let a loop that may never end come before one.
package ir

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
)

// A Program is the compiled code of one package.
type Program struct {
	Types   *gotype.Set
	Entries []*Func // each takes and gives whole values, as its Go caller does

	consts map[constKey]*Var
}

// A Func is a function.
type Func struct {
	Name    string
	Params  []*Var
	Results []*gotype.Type
	Body    *Block

	// Structural says that the function's recursion is bounded by the size of
	// its arguments. One that does not recurse has it too.
	Structural bool
	// Boxed says that its signature is that of a Go function value or an entry.
	Boxed bool
}

// A Block runs Stmts and yields Out.
type Block struct {
	Cell  *Var // in a Switch on a Sum, the matched constructor
	Stmts []*Stmt
	Out   []*Var
}

// A Var is a parameter, a constant or the result of a statement.
type Var struct {
	Type *gotype.Type
	Name string // a suggestion
	// Const is a *big.Int, *big.Rat, float64, bool or string; an int, for a
	// constructor with no fields; Zero; or a *Stmt whose inputs are constants.
	Const any
	Def   *Stmt
}

// Zero is Go's zero value, where an Oath value is absent and never read.
type Zero struct{}

// A Stmt sets Out from In.
type Stmt struct {
	Op      Op
	Out, In []*Var
	N       int
	Func    *Func
	Blocks  []*Block

	// Safe says that arithmetic cannot overflow, and Natural that its operands
	// are not negative and a divisor is not zero.
	Safe, Natural bool
	// Merges says of a buffer that its loop reads at least the shortest of In to its end.
	Merges bool
	// Own says that nothing else can reach the list or node that is read or
	// extended. Its memory may be overwritten, by this or a later statement.
	Own bool
	// Copies has the types that Copy and Keep must not share.
	Copies map[*gotype.Type]bool
}

// An Op is what a [Stmt] does.
type Op uint8

// The operations. A sequence is a list or a string. Where the inputs are parts,
// each is an element, or a sequence that stands for all of its own.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Mod
	Neg
	MulMod // In[0] * In[1] % In[2]
	Less
	LessEq
	Eq // on numbers, Bool, Str, Enum and Param
	FloatEq
	Not
	ToRat
	ToFloat
	Floor
	HMAC
	BytesEq
	Min
	Max
	Value // the constant In[0], as a variable

	Make  // a Struct of In
	Field // member N of a Struct
	New   // constructor N of a Sum
	Renew // the same, in the Cell In[0], which also stands for each member that stays
	Load  // member N of a Cell
	Is    // whether a Sum is constructor N
	As    // the Cell of a Sum that is constructor N

	IsEmpty
	Head   // of a list
	Tail   // of a list
	Uncons // the head and tail of a string
	Concat // the sequence of parts; if N is 1, written over the front of the last
	Length
	Reverse
	Dedupe    // the first copy of each element of a list
	Drop      // the list In[0] without its first In[1] elements
	Prefix    // of In[0], up to its tail In[1]
	HasPrefix // whether the string In[1] starts with In[0]

	NewBuffer // with room for N times the lengths of In, or a little more if N is 0; unless Safe, for not too much
	Restart   // an empty Buffer in the room that In[0] has left
	Push      // the Buffer In[0] with more parts
	Finish    // the sequence or Buffer In[0], followed by In[1] if there is one

	If      // Blocks[0] or Blocks[1]
	Switch  // one block for each constructor of an Enum or Sum
	Call    // Func
	Closure // Func as a value, with its first arguments
	Apply   // the function value In[0]
	Retry   // gives up
	Check   // gives up if an argument is nil or no value of its Enum
	Copy    // In[0], sharing nothing with the caller's values
	Keep    // the argument In[0], copied where the result may hold on to it
)

type constKey struct {
	typ  *gotype.Type
	text string
}

// Const returns the one variable for a constant.
func (p *Program) Const(t *gotype.Type, value any) *Var {
	key := constKey{t, fmt.Sprintf("%T %[1]v", value)}
	if f, ok := value.(float64); ok && f != f {
		value = math.NaN()
	}
	if p.consts == nil {
		p.consts = map[constKey]*Var{}
	}
	if p.consts[key] == nil {
		p.consts[key] = &Var{Type: t, Const: value}
	}
	return p.consts[key]
}

// Int returns an integer constant.
func (p *Program) Int(n int64) *Var { return p.Const(p.Types.Int, big.NewInt(n)) }

// Bool returns true or false.
func (p *Program) Bool(b bool) *Var { return p.Const(p.Types.Bool, b) }

// Empty returns the empty list or string.
func (p *Program) Empty(t *gotype.Type) *Var {
	if t.Kind == gotype.Str {
		return p.Const(t, "")
	}
	return p.Const(t, 0)
}

// Zero returns a value to pass where none will be read.
func (p *Program) Zero(t *gotype.Type) *Var {
	return p.Const(t, Zero{})
}

// Int64 returns the value of v, if it is an integer constant that fits.
func (v *Var) Int64() (int64, bool) {
	n, ok := v.Const.(*big.Int)
	if !ok || !n.IsInt64() {
		return 0, false
	}
	return n.Int64(), true
}

// IsEmpty reports whether v is the constant empty list or string.
func (v *Var) IsEmpty() bool {
	return v.Const == "" || v.Type.Kind == gotype.List && v.Const == 0
}

// Types returns the types of vars.
func Types(vars []*Var) []*gotype.Type {
	types := make([]*gotype.Type, len(vars))
	for i, v := range vars {
		types[i] = v.Type
	}
	return types
}

// Add appends s to b, with a new variable of each type for its results.
func (b *Block) Add(s *Stmt, types ...*gotype.Type) []*Var {
	for _, t := range types {
		s.Out = append(s.Out, &Var{Type: t, Def: s})
	}
	b.Stmts = append(b.Stmts, s)
	return slices.Clone(s.Out)
}

// Do appends a statement with one result.
func (b *Block) Do(op Op, t *gotype.Type, in ...*Var) *Var { return b.Add(&Stmt{Op: op, In: in}, t)[0] }

// Tail returns the last statement, if the block yields just what that gives.
func (b *Block) Tail() *Stmt {
	if n := len(b.Stmts); n > 0 && slices.Equal(b.Stmts[n-1].Out, b.Out) {
		return b.Stmts[n-1]
	}
	return nil
}

// Branches reports whether s is an If or a Switch. A nil s is not.
func (s *Stmt) Branches() bool { return s != nil && len(s.Blocks) > 0 }

// Calls reports whether s is a call of f. A nil s is not.
func (s *Stmt) Calls(f *Func) bool { return s != nil && s.Op == Call && s.Func == f }

// Ends returns the blocks at which b ends: those that its tail branches lead to.
func (b *Block) Ends() (ends []*Block) {
	var visit func(*Block)
	visit = func(b *Block) {
		if !b.Tail().Branches() {
			ends = append(ends, b)
			return
		}
		for _, arm := range b.Tail().Blocks {
			visit(arm)
		}
	}
	visit(b)
	return ends
}

// EachBlock visits b and then each block within it.
func (b *Block) EachBlock(visit func(*Block)) {
	visit(b)
	for _, s := range b.Stmts {
		for _, arm := range s.Blocks {
			arm.EachBlock(visit)
		}
	}
}

// Each visits the statements within b, in the order of the text.
func (b *Block) Each(visit func(*Stmt)) {
	for _, s := range b.Stmts {
		visit(s)
		for _, arm := range s.Blocks {
			arm.Each(visit)
		}
	}
}

// Size counts the statements within b.
func (b *Block) Size() (n int) {
	b.Each(func(*Stmt) { n++ })
	return n
}

// Uses counts how often each variable is read within b.
func (b *Block) Uses() map[*Var]int {
	uses := map[*Var]int{}
	b.EachBlock(func(b *Block) {
		for _, s := range b.Stmts {
			for _, v := range s.In {
				uses[v]++
			}
		}
		for _, v := range b.Out {
			uses[v]++
		}
	})
	return uses
}

// Loops returns the calls that f makes of itself as the last thing it does.
func (f *Func) Loops() (calls []*Stmt) {
	for _, end := range f.Body.Ends() {
		if end.Tail().Calls(f) {
			calls = append(calls, end.Tail())
		}
	}
	return calls
}

// Groups returns the functions that the entries reach, in groups that call each
// other. Each group comes after those that it calls.
func (p *Program) Groups() (groups [][]*Func) {
	index, low := map[*Func]int{}, map[*Func]int{}
	var stack []*Func
	var visit func(*Func)
	visit = func(f *Func) {
		height := len(stack)
		index[f], stack = len(index)+1, append(stack, f)
		low[f] = index[f]
		f.Body.Each(func(s *Stmt) {
			if s.Func != nil && index[s.Func] == 0 {
				visit(s.Func)
			}
			if s.Func != nil {
				low[f] = min(low[f], low[s.Func])
			}
		})
		if low[f] == index[f] {
			groups = append(groups, slices.Clone(stack[height:]))
			for _, done := range stack[height:] {
				low[done] = math.MaxInt
			}
			stack = stack[:height]
		}
	}
	for _, f := range p.Entries {
		visit(f)
	}
	return groups
}

// Funcs returns the functions of [Program.Groups], in that order.
func (p *Program) Funcs() []*Func { return slices.Concat(p.Groups()...) }
