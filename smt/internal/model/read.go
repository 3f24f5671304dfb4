// Package model reads a solver's models as Oath terms. It is not trusted: an
// input counts only once Oath's evaluator has confirmed it.
package model

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/oath/oath/internal/sexpr"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/sorts"
)

// maxModelNodes bounds the terms read from one model, whose lets can double.
const maxModelNodes = 1 << 17

// A Model is a solver's reply to (get-model).
//
// Nothing here is believed: the terms are guesses for the evaluator to try. So
// whatever is missing or not understood becomes some value of the right type.
type Model struct {
	// Irrational is an algebraic number that [Model.Terms] met, as the solver
	// wrote it, or "".
	Irrational string

	defs  map[string]sexpr.Expr // (define-fun NAME PARAMS SORT BODY)
	lets  map[string]sexpr.Expr
	nodes int
}

// Read reads as much of a model as makes sense.
func Read(text string) *Model {
	m := &Model{defs: map[string]sexpr.Expr{}, lets: map[string]sexpr.Expr{}}
	if parsed, err := sexpr.Parse(text); err == nil && len(parsed) == 1 {
		for _, def := range parsed[0].List {
			if def.Head() == "define-fun" && len(def.List) == 5 {
				m.defs[def.List[1].Text] = def
			}
		}
	}
	return m
}

// Terms returns a closed, well-typed term for each of es, which are constants
// or constructors applied to constants. It reports false if they are too large.
func (m *Model) Terms(es []*smtlib.Expr) ([]o1.Term, bool) {
	terms := make([]o1.Term, len(es))
	for i, e := range es {
		written, err := sexpr.Parse(e.String())
		if err != nil {
			return nil, false
		}
		terms[i] = m.term(written[0], e.Sort, nil)
	}
	return terms, m.nodes <= maxModelNodes
}

// A parameter is the variable of a function that a model defines.
type parameter struct {
	name string
	sort *smtlib.Sort
}

func (m *Model) term(e sexpr.Expr, s *smtlib.Sort, params []parameter) o1.Term {
	m.nodes++
	if m.nodes > maxModelNodes {
		return &o1.Bool{}
	}
	e = m.expand(e)
	if v, sort := variable(e, params); sort == s {
		return v
	}
	if e.Head() == "ite" && len(e.List) == 4 {
		return &o1.If{Cond: m.term(e.List[1], smtlib.True().Sort, params), Then: m.term(e.List[2], s, params), Else: m.term(e.List[3], s, params)}
	}
	switch {
	case s.Kind == sorts.Int:
		return &o1.Int{Value: m.number(e).Num()}
	case s.Kind == sorts.Rat:
		return &o1.Rat{Value: m.number(e)}
	case s.Kind == sorts.Float:
		return &o1.Float{Value: float(e)}
	case s.Kind == sorts.Bool:
		return m.condition(e, params)
	case s.Kind == sorts.Fun:
		return m.function(e, s, params)
	}
	return m.construct(e, s, params)
}

// expand looks through lets, (as …) and the names of constants.
func (m *Model) expand(e sexpr.Expr) sexpr.Expr {
	for ; m.nodes <= maxModelNodes; m.nodes++ {
		bound, isLet := m.lets[e.Text]
		def, isDefined := m.defs[e.Text]
		switch {
		case e.Head() == "let" && len(e.List) == 3:
			for _, binding := range e.List[1].List {
				m.lets[part(binding, 0).Text] = part(binding, 1)
			}
			e = e.List[2]
		case e.Head() == "as":
			e = part(e, 1)
		case e.Kind == sexpr.Symbol && isLet:
			e = bound
		case e.Kind == sexpr.Symbol && isDefined:
			e = def.List[4]
		default:
			return e
		}
	}
	return sexpr.Expr{}
}

// part returns element i of a list, or an expression that means nothing.
func part(e sexpr.Expr, i int) sexpr.Expr {
	if i < len(e.List) {
		return e.List[i]
	}
	return sexpr.Expr{}
}

func variable(e sexpr.Expr, params []parameter) (o1.Term, *smtlib.Sort) {
	for i, p := range slices.Backward(params) {
		if e.Is(p.name) {
			return &o1.Var{Index: len(params) - 1 - i}, p.sort
		}
	}
	return nil, nil
}

func (m *Model) number(e sexpr.Expr) *big.Rat {
	var value *big.Rat
	e = m.expand(e)
	switch {
	case e.Kind == sexpr.Number:
		value, _ = new(big.Rat).SetString(e.Text)
	case e.Head() == "root-obj":
		m.Irrational = e.String()
	case len(e.List) > 1:
		var operands []*big.Rat
		for _, operand := range e.List[1:] {
			m.nodes++
			operands = append(operands, m.number(operand))
		}
		value = smtlib.Arithmetic(e.Head(), operands)
	}
	if value == nil {
		return new(big.Rat)
	}
	return value
}

func float(e sexpr.Expr) float64 {
	if e.Head() == "fp" {
		return math.Float64frombits(bitVector(part(e, 1))<<63 | bitVector(part(e, 2))<<52 | bitVector(part(e, 3)))
	}
	switch part(e, 1).Text {
	case "-zero":
		return math.Copysign(0, -1)
	case "+oo":
		return math.Inf(1)
	case "-oo":
		return math.Inf(-1)
	case "NaN":
		return math.NaN()
	}
	return 0
}

// bitVector reads #b… or #x….
func bitVector(e sexpr.Expr) uint64 {
	if e.Kind != sexpr.Number {
		return 0
	}
	n, _ := strconv.ParseUint("0"+e.Text[1:], 0, 64)
	return n
}

// condition reads a truth value, or a test of a function's parameter.
func (m *Model) condition(e sexpr.Expr, params []parameter) o1.Term {
	switch op := e.Head(); op {
	case "not":
		return &o1.Prim{Op: o1.OpNot, Args: []o1.Term{m.term(part(e, 1), smtlib.True().Sort, params)}}
	case "and", "or":
		all := m.term(part(e, 1), smtlib.True().Sort, params)
		for i := 2; i < len(e.List); i++ {
			all = &o1.Prim{Op: o1.Op(op), Args: []o1.Term{all, m.term(e.List[i], smtlib.True().Sort, params)}}
		}
		return all
	case "=", "<=":
		_, sort := variable(part(e, 1), params)
		if sort == nil {
			_, sort = variable(part(e, 2), params)
		}
		if op == "=" && sort != nil {
			return m.test(o1.OpEq, part(e, 1), part(e, 2), sort, params)
		} else if sort != nil && sort.Numeric() {
			return m.test(o1.OpLessEq, part(e, 1), part(e, 2), sort, params)
		}
	}
	return &o1.Bool{Value: e.Is("true")}
}

// test compares x and y, unless that could fault: the fault would be the
// input's and not the property's.
func (m *Model) test(op o1.Op, x, y sexpr.Expr, s *smtlib.Sort, params []parameter) o1.Term {
	if s.HasFunction() {
		return &o1.Bool{}
	}
	return &o1.Prim{Op: op, Args: []o1.Term{m.term(x, s, params), m.term(y, s, params)}}
}

// function turns an array into a lambda.
func (m *Model) function(e sexpr.Expr, s *smtlib.Sort, params []parameter) o1.Term {
	dom, cod := s.Part(0), s.Part(1)
	const index = "$" // no symbol of a script or a model
	params = append(slices.Clone(params), parameter{index, dom})
	x := sexpr.Expr{Kind: sexpr.Symbol, Text: index}

	var rows []*o1.If
	for ; e.Head() == "store" && m.nodes <= maxModelNodes; e = m.expand(part(e, 1)) {
		rows = append(rows, &o1.If{Cond: m.test(o1.OpEq, x, part(e, 2), dom, params), Then: m.term(part(e, 3), cod, params)})
	}
	body := part(e, 1) // of ((as const SORT) BODY)
	var declared sexpr.Expr
	if e.Head() == "lambda" {
		declared, body = part(e, 1), part(e, 2)
	} else if part(e, 1).Is("as-array") {
		def := m.defs[part(e, 2).Text]
		declared, body = part(def, 2), part(def, 4)
	}
	if name := part(part(declared, 0), 0); name.Kind == sexpr.Symbol {
		params[len(params)-1].name = name.Text
	}
	result := m.term(body, cod, params)
	for _, row := range slices.Backward(rows) {
		row.Else, result = result, row
	}
	return &o1.Lam{Param: dom.Type, Body: result}
}

func (m *Model) construct(e sexpr.Expr, s *smtlib.Sort, params []parameter) o1.Term {
	index := slices.IndexFunc(s.Ctors, func(c *smtlib.Ctor) bool { return e.Is(c.Name) || e.Head() == c.Name })
	if index < 0 {
		index, e = s.Base.Index, sexpr.Expr{}
	}
	var fields []o1.Term
	for i, f := range s.Ctors[index].Fields {
		fields = append(fields, m.term(part(e, i+1), f, params))
	}
	return s.Sort.Ctors[index].Build(fields)
}
