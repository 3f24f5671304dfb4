// Package tree restates definitions in the form that both back ends want:
// every node has its type, variables are numbered slots, lambdas are lifted
// into functions of their own, and a literal list or string is one node.
package tree

import "github.com/oath/oath/o1"

// A Func is a definition, a property or a lifted lambda. A lambda shares the
// type variables of its definition, and takes what it captures first.
type Func struct {
	Name   string
	Params []Param
	Result o1.Type
	Slots  int
	Body   *Expr

	// Own counts the nodes of Body. Size adds those of the functions that it
	// names and that could be inlined.
	Own, Size int
	// Recursive is set on a definition that names itself. Structural then
	// says that each such call takes a part of an argument, and so it ends.
	Recursive, Structural bool

	Idiom Idiom // or 0

	native bool // Body is one operation that stands for the written one
}

// A Param is one parameter of a [Func].
type Param struct {
	Name string
	Type o1.Type
	Slot int
	// Fixed says that every recursive call passes the parameter on unchanged.
	Fixed bool
}

// A Kind says what an [Expr] does, and which of its fields count.
type Kind uint8

// The kinds of expression.
const (
	Local   Kind = iota // the value in slot N
	Const               // Const: a *big.Int, *big.Rat, float64, bool or string
	Partial             // Func at TypeArgs, applied to Args
	Apply               // Args[0] applied to the other Args
	Let                 // Args[1], with Args[0] in slot N
	If                  // Args[1] or Args[2], by Args[0]
	Prim                // Op on Args
	Ctor                // constructor N on Args
	Match               // Args[1+i] for constructor i of Args[0], with its fields in the slots from Binds[i]
	Record              // the record of Args
	Field               // field N of Args[0]
	Cons                // the last of Args, a list or string, with the others before it
	Append              // Args[0] followed by Args[1]
	Length              // the length of Args[0]
	Reverse             // Args[0] backwards
)

// An Expr is one node. Its Args are evaluated from left to right.
type Expr struct {
	Kind     Kind
	Type     o1.Type
	Args     []*Expr
	N        int
	Op       o1.Op
	Const    any
	Func     *Func
	TypeArgs []o1.Type
	Binds    []int
}
