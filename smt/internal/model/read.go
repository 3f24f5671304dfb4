// Package model asks the solver for inputs on which a claim is false. It is not
// trusted: an input counts only once Oath's evaluator has confirmed it.
package model

import (
	"maps"
	"math/big"
	"strconv"
	"strings"

	"github.com/oath/oath/internal/sexpr"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// values returns the n values in the solver's reply to (get-value …), or nil.
func values(reply string, n int) []sexpr.Expr {
	exprs, err := sexpr.Parse(reply)
	if err != nil || len(exprs) == 0 || len(exprs[0].List) != n {
		return nil
	}
	var all []sexpr.Expr
	for _, pair := range exprs[0].List {
		if len(pair.List) != 2 {
			return nil
		}
		all = append(all, pair.List[1])
	}
	return all
}

// Inputs reads the solver's values for vars as closed Oath terms. It returns nil
// if one has no such form.
func Inputs(reply string, vars []*logic.Term) []o1.Term {
	var inputs []o1.Term
	for i, e := range values(reply, len(vars)) {
		r := reader{nodes: maxNodes}
		if inputs = append(inputs, r.term(e, vars[i].Sort, nil)); inputs[i] == nil {
			return nil
		}
	}
	return inputs
}

// maxNodes bounds a value, which the solver can print with shared parts.
const maxNodes = 100_000

type reader struct{ nodes int }

// A closure is the value of a let-bound name.
type closure struct {
	expr  sexpr.Expr
	scope map[string]closure
}

func (r *reader) term(e sexpr.Expr, s *logic.Sort, scope map[string]closure) o1.Term {
	if r.nodes--; r.nodes < 0 {
		return nil
	}
	if bound, ok := scope[e.Text]; ok && e.Kind == sexpr.Symbol {
		return r.term(bound.expr, s, bound.scope)
	}
	if e.Head() == "let" && len(e.List) == 3 {
		inner := map[string]closure{}
		maps.Copy(inner, scope)
		for _, pair := range e.List[1].List {
			if len(pair.List) == 2 {
				inner[pair.Head()] = closure{pair.List[1], scope}
			}
		}
		return r.term(e.List[2], s, inner)
	}
	switch n := number(e); {
	case s.Kind == logic.BoolSort:
		return &o1.Bool{Value: e.Is("true")}
	case s.Kind == logic.IntSort && n != nil && n.IsInt():
		return &o1.Int{Value: n.Num()}
	case s.Kind == logic.RatSort && n != nil:
		return &o1.Rat{Value: n}
	case s.Kind == logic.DataSort:
		return r.datum(e, s, scope)
	}
	return nil
}

func (r *reader) datum(e sexpr.Expr, s *logic.Sort, scope map[string]closure) o1.Term {
	name, args := e.Text, e.List
	if len(args) > 0 {
		name, args = e.Head(), args[1:]
	}
	_, digits, _ := strings.Cut(name, "c") // as package check names constructors
	i, err := strconv.Atoi(digits)
	if err != nil || i < 0 || i >= len(s.Ctors) || len(args) != len(s.Ctors[i].Fields) {
		return nil
	}
	fields := make([]o1.Term, len(args))
	for j, arg := range args {
		if fields[j] = r.term(arg, s.Ctors[i].Fields[j], scope); fields[j] == nil {
			return nil
		}
	}
	return s.Ctors[i].Build(fields)
}

// number reads a rational, or returns nil.
func number(e sexpr.Expr) *big.Rat {
	switch {
	case e.Kind == sexpr.Number:
		n, _ := new(big.Rat).SetString(e.Text)
		return n
	case e.Head() == "-" && len(e.List) == 2:
		if n := number(e.List[1]); n != nil {
			return n.Neg(n)
		}
	case e.Head() == "/" && len(e.List) == 3:
		if n, d := number(e.List[1]), number(e.List[2]); n != nil && d != nil && d.Sign() != 0 {
			return n.Quo(n, d)
		}
	}
	return nil
}
