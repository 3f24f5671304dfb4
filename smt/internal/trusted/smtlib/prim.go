package smtlib

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/oath/oath/o1"
)

// divisionPair defines Oath's truncating / and % by SMT-LIB's Euclidean ones.
// SPEC §7 fixes the bytes. A zero divisor leaves the value unconstrained.
const divisionPair = `(define-fun oath_tquo ((a Int) (b Int)) Int
  (ite (>= a 0) (div a b)
    (ite (= (mod a b) 0) (div a b)
      (+ (div a b) (ite (> b 0) 1 (- 1))))))
(define-fun oath_trem ((a Int) (b Int)) Int
  (ite (>= a 0) (mod a b)
    (ite (= (mod a b) 0) 0
      (- (mod a b) (ite (> b 0) b (- b))))))
`

func boolLiteral(v bool) *Expr { return Symbol(strconv.FormatBool(v), boolSort) }

func intLiteral(n *big.Int) *Expr {
	if n.Sign() < 0 {
		return Apply(intSort, "-", intLiteral(new(big.Int).Neg(n)))
	}
	return Symbol(n.String(), intSort)
}

// Zero returns the Int 0.
func Zero() *Expr { return Symbol("0", intSort) }

// Minus returns the difference of two Ints.
func Minus(a, b *Expr) *Expr { return Apply(intSort, "-", a, b) }

func ratLiteral(r *big.Rat) *Expr {
	return Apply(realSort, "/", intLiteral(r.Num()), intLiteral(r.Denom()))
}

func floatLiteral(f float64) *Expr {
	bits := math.Float64bits(f)
	if math.IsNaN(f) {
		bits = 0x7ff8 << 48
	}
	return Symbol(fmt.Sprintf("(fp (_ bv%d 1) (_ bv%d 11) (_ bv%d 52))", bits>>63, bits>>52&0x7ff, bits&(1<<52-1)), floatSort)
}

// prim translates the operands first. The sort of the first picks the form.
func (b *Build) prim(t *o1.Prim, sc scope) (*Expr, error) {
	args, err := b.terms(t.Args, sc)
	if err != nil {
		return nil, err
	}
	if len(args) == 0 || len(args) != t.Op.Arity() {
		return nil, errIllTyped()
	}
	operand := args[0].Sort
	switch {
	case t.Op == o1.OpEq:
		return b.equality(args[0], args[1], sc), nil
	case t.Op == o1.OpHMAC || t.Op == o1.OpBytesEqCT:
		return nil, unsupported("the trusted primitive %s", t.Op)
	case operand == floatSort:
		return b.floatPrim(t.Op, args, sc)
	}
	switch t.Op {
	case o1.OpAnd, o1.OpOr, o1.OpNot, o1.OpLess, o1.OpLessEq:
		return Apply(boolSort, string(t.Op), args...), nil
	case o1.OpAdd, o1.OpSub:
		return Apply(operand, string(t.Op), args...), nil
	case o1.OpMul:
		b.noteNonlinear(sc, args...)
		return Apply(operand, "*", args...), nil
	case o1.OpNeg:
		return Apply(operand, "-", args...), nil
	case o1.OpDiv, o1.OpMod:
		return b.division(t.Op, args, sc), nil
	case o1.OpToRat:
		return Apply(realSort, "to_real", args...), nil
	case o1.OpFloor:
		return Apply(intSort, "to_int", args...), nil
	case o1.OpToFloat:
		return b.toFloat(args[0]), nil
	}
	return nil, errIllTyped()
}

// noteNonlinear records an operation that is linear only if some factor is constant.
func (b *Build) noteNonlinear(sc scope, factors ...*Expr) {
	if !slices.ContainsFunc(factors, func(e *Expr) bool { return e.constant() != nil }) {
		b.Nonlinear, b.NonlinearAxiom = true, b.NonlinearAxiom || sc.quantified
	}
}

func (b *Build) equality(x, y *Expr, sc scope) *Expr {
	if (sc.watch != nil || b.mode == Ranking) && x.Sort.HasFunction() {
		if b.mode == Ranking {
			// Arrays are equal when they agree everywhere. Oath's functions
			// need not be, and termination must not rest on that.
			return b.fresh(boolSort)
		}
		sc.require(Not(meetsFunction(x, y, 3)), "== on functions")
	}
	return Compare("=", x, y)
}

func (b *Build) division(op o1.Op, args []*Expr, sc scope) *Expr {
	divisor := args[1]
	b.noteNonlinear(sc, divisor)
	if sc.watch != nil {
		zero := Zero()
		if divisor.Sort == realSort {
			zero = ratLiteral(new(big.Rat))
		}
		if v := divisor.constant(); v == nil || v.Sign() == 0 {
			sc.require(Not(Compare("=", divisor, zero)), "a zero divisor")
		}
	}
	if divisor.Sort == realSort {
		return Apply(realSort, "/", args...)
	}
	b.helper(divisionPair)
	b.VariableDivisor = b.VariableDivisor || divisor.constant() == nil
	if op == o1.OpDiv {
		return Apply(intSort, "oath_tquo", args...)
	}
	return Apply(intSort, "oath_trem", args...)
}

func (b *Build) floatPrim(op o1.Op, args []*Expr, sc scope) (*Expr, error) {
	if b.mode == Unrolled && (op == o1.OpMul || op == o1.OpDiv) {
		b.circuits++
		if b.circuits > maxCircuits {
			return b.fresh(floatSort), nil
		}
	}
	switch op {
	case o1.OpAdd:
		return Apply(floatSort, "fp.add RNE", args...), nil
	case o1.OpSub:
		return Apply(floatSort, "fp.sub RNE", args...), nil
	case o1.OpMul:
		return Apply(floatSort, "fp.mul RNE", args...), nil
	case o1.OpDiv:
		return Apply(floatSort, "fp.div RNE", args...), nil
	case o1.OpNeg:
		return Apply(floatSort, "fp.neg", args...), nil
	case o1.OpLess:
		return Apply(boolSort, "fp.lt", args...), nil
	case o1.OpLessEq:
		return Apply(boolSort, "fp.leq", args...), nil
	case o1.OpFloatEq:
		return Apply(boolSort, "fp.eq", args...), nil
	}
	if sc.watch == nil {
		return nil, unsupported("%s of a Float", op)
	}
	// No proof may use the value of a narrowing, but when it faults is plain.
	sc.require(isFinite(args[0]), "a non-finite float narrowed")
	if op == o1.OpFloor {
		return b.uninterpreted("oath_floor", intSort, args[0]), nil
	}
	return b.uninterpreted("oath_to_rat", realSort, args[0]), nil
}

// toFloat keeps to_fp from the solver: Z3 4.16.0 holds that no real rounds to
// an infinity. A constant is rounded here, and anything else is unknown.
func (b *Build) toFloat(x *Expr) *Expr {
	if x.Sort == intSort {
		x = Apply(realSort, "to_real", x)
	}
	if b.mode == Canonical {
		return Apply(floatSort, "(_ to_fp 11 53) RNE", x)
	}
	if v := x.constant(); v != nil {
		f, _ := v.Float64()
		return floatLiteral(f)
	}
	rounded := b.uninterpreted("oath_to_float", floatSort, x)
	if b.mode == Unrolled {
		return overflowing(x, rounded)
	}
	return rounded
}

// overflowing returns a guess at rounding x that is infinite just when x is past
// every Float, so that a model which needs an infinity has an input that gives one.
func overflowing(x, rounded *Expr) *Expr {
	limit := ratLiteral(new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 1024)))
	within := Apply(floatSort, "ite", isFinite(rounded), rounded, floatLiteral(0))
	below := Apply(floatSort, "ite", Compare("<=", x, Apply(realSort, "-", limit)), floatLiteral(math.Inf(-1)), within)
	return Apply(floatSort, "ite", Compare("<=", limit, x), floatLiteral(math.Inf(1)), below)
}

func isFinite(x *Expr) *Expr {
	return And(Not(Apply(boolSort, "fp.isNaN", x)), Not(Apply(boolSort, "fp.isInfinite", x)))
}

// uninterpreted applies a function of one argument about which nothing is known.
func (b *Build) uninterpreted(name string, result *Sort, x *Expr) *Expr {
	b.helper(fmt.Sprintf("(declare-fun %s (%s) %s)\n", name, x.Sort.Name, result.Name))
	b.opaque = true
	return Apply(result, name, x)
}

// constant returns the value of short, closed arithmetic, or nil.
func (e *Expr) constant() *big.Rat {
	if e.size > 4096 {
		return nil
	}
	if len(e.args) == 0 {
		if n, ok := new(big.Int).SetString(e.head, 10); ok {
			return new(big.Rat).SetInt(n)
		}
		return nil
	}
	values := make([]*big.Rat, len(e.args))
	for i, a := range e.args {
		values[i] = a.constant()
		if values[i] == nil {
			return nil
		}
	}
	return Arithmetic(e.head, values)
}

// Arithmetic applies an SMT-LIB operator to numbers, or returns nil.
func Arithmetic(op string, xs []*big.Rat) *big.Rat {
	z := new(big.Rat)
	switch {
	case len(xs) == 1 && op == "to_real":
		return xs[0]
	case len(xs) == 1 && op == "-":
		return z.Neg(xs[0])
	case len(xs) != 2:
		return nil
	case op == "+":
		return z.Add(xs[0], xs[1])
	case op == "-":
		return z.Sub(xs[0], xs[1])
	case op == "*":
		return z.Mul(xs[0], xs[1])
	case op == "/" && xs[1].Sign() != 0:
		return z.Quo(xs[0], xs[1])
	}
	return nil
}
