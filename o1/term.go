package o1

import "math/big"

// A Term is a pointer to one of the structs of this file (SPEC §1.2). The
// pointer is the node's identity in side tables, such as source positions.
type Term interface{ isTerm() }

type (
	// A Var is a local variable as a de Bruijn index: 0 is the innermost.
	Var struct{ Index int }

	// An Int is an integer literal.
	Int struct{ Value *big.Int }

	// A Rat is a rational literal.
	Rat struct{ Value *big.Rat }

	// A Float is a binary64 literal. Every NaN encodes as the same one.
	Float struct{ Value float64 }

	// A Bool is true or false.
	Bool struct{ Value bool }

	// A Lam is a function of one parameter.
	Lam struct {
		Param Type
		Body  Term
	}

	// An App applies a function to one argument.
	App struct{ Fn, Arg Term }

	// A Let binds one variable in Body.
	Let struct {
		Type        Type
		Bound, Body Term
	}

	// An If evaluates one of its two branches.
	If struct{ Cond, Then, Else Term }

	// A Prim is a primitive with all of its operands.
	Prim struct {
		Op   Op
		Args []Term
	}

	// A Ref is a stored function. Here and in Self and Ctor, empty TypeArgs
	// on a generic target are ones that inference has yet to fill in.
	Ref struct {
		ID       ID
		TypeArgs []Type
	}

	// A Self is the enclosing function, in its body or in its properties.
	Self struct{ TypeArgs []Type }

	// A Ctor is constructor number Index of a datatype, with all its fields.
	Ctor struct {
		Data     ID
		Index    int
		TypeArgs []Type
		Args     []Term
	}

	// A Match has one arm per constructor, in declaration order. An arm binds
	// its constructor's fields, the first outermost.
	Match struct {
		Data      ID
		Scrutinee Term
		Arms      []Term
	}

	// A Record has its fields in strictly ascending bytewise order of name.
	Record struct{ Fields []FieldValue }

	// A Field reads one field of a record.
	Field struct {
		Record Term
		Name   string
	}
)

// A FieldValue is one field of a [Record].
type FieldValue struct {
	Name  string
	Value Term
}

func (*Var) isTerm()    {}
func (*Int) isTerm()    {}
func (*Rat) isTerm()    {}
func (*Float) isTerm()  {}
func (*Bool) isTerm()   {}
func (*Lam) isTerm()    {}
func (*App) isTerm()    {}
func (*Let) isTerm()    {}
func (*If) isTerm()     {}
func (*Prim) isTerm()   {}
func (*Ref) isTerm()    {}
func (*Self) isTerm()   {}
func (*Ctor) isTerm()   {}
func (*Match) isTerm()  {}
func (*Record) isTerm() {}
func (*Field) isTerm()  {}

// An Op names a primitive (SPEC §1.3).
type Op string

// The primitives.
const (
	OpAdd       Op = "+"
	OpSub       Op = "-"
	OpMul       Op = "*"
	OpDiv       Op = "/"
	OpMod       Op = "%"
	OpNeg       Op = "neg"
	OpEq        Op = "=="
	OpLess      Op = "<"
	OpLessEq    Op = "<="
	OpAnd       Op = "and"
	OpOr        Op = "or"
	OpNot       Op = "not"
	OpFloatEq   Op = "fp-eq"
	OpToRat     Op = "to-rat"
	OpToFloat   Op = "to-float"
	OpFloor     Op = "floor"
	OpHMAC      Op = "hmac-sha256"
	OpBytesEqCT Op = "bytes-eq-ct"
)

// Arity returns the number of operands, or 0 if op is no primitive.
func (op Op) Arity() int {
	switch op {
	case OpNeg, OpNot, OpToRat, OpToFloat, OpFloor:
		return 1
	case OpAdd, OpSub, OpMul, OpDiv, OpMod, OpEq, OpLess, OpLessEq,
		OpAnd, OpOr, OpFloatEq, OpHMAC, OpBytesEqCT:
		return 2
	}
	return 0
}
