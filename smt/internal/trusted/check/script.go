package check

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/trusted/solver"
)

// A Theory says how much a script tells the solver about numbers.
type Theory uint8

// The theories.
const (
	Linear  Theory = iota // products and quotients are unknown functions
	Exact                 // everything has its meaning
	Relaxed               // as Exact, but integers are reals
)

// Script returns SMT-LIB that asserts the given formulas, and that no size in
// them is negative. It asks for the values of any of the terms show.
//
// Symbols are numbered in order of appearance, so none holds a user's text, no
// two clash, and the script depends on nothing but its formulas.
func Script(theory Theory, assertions []*logic.Term, show ...*logic.Term) string {
	p := &printer{theory: theory, sorts: map[*logic.Sort]string{}, terms: map[*logic.Term]string{}, funcs: map[any]string{}}
	for _, a := range assertions {
		name := p.term(a)
		fmt.Fprintf(&p.body, "(assert %s)\n", name)
	}
	end := solver.CheckSat + "\n"
	if len(show) > 0 {
		end += "(get-value (" + strings.Join(p.all(show), " ") + "))\n"
	}
	return p.declarations() + p.body.String() + end
}

type printer struct {
	theory Theory
	body   strings.Builder
	sorts  map[*logic.Sort]string
	order  []*logic.Sort
	terms  map[*logic.Term]string
	funcs  map[any]string
}

func (p *printer) sort(s *logic.Sort) string {
	switch {
	case s.Kind == logic.BoolSort:
		return "Bool"
	case s.Kind == logic.IntSort && p.theory != Relaxed:
		return "Int"
	case s.Numeric():
		return "Real"
	}
	if p.sorts[s] == "" {
		p.sorts[s] = fmt.Sprint("S", len(p.order))
		p.order = append(p.order, s)
		for _, part := range s.Parts() {
			p.sort(part)
		}
	}
	return p.sorts[s]
}

// ctor names a constructor. The name ends in "c" and its index.
func (p *printer) ctor(c *logic.Constructor) string { return fmt.Sprint(p.sort(c.Sort), "c", c.Index) }

// declarations declares the sorts. Datatypes go together, since they can nest.
func (p *printer) declarations() string {
	var out, names, bodies strings.Builder
	for _, s := range p.order {
		if s.Kind != logic.DataSort {
			fmt.Fprintf(&out, "(declare-sort %s 0)\n", p.sort(s))
			continue
		}
		fmt.Fprintf(&names, "(%s 0)", p.sort(s))
		bodies.WriteString("(")
		for _, c := range s.Ctors {
			bodies.WriteString("(" + p.ctor(c))
			for i, field := range c.Fields {
				fmt.Fprintf(&bodies, " (%sf%d %s)", p.ctor(c), i, p.sort(field))
			}
			bodies.WriteString(")")
		}
		bodies.WriteString(")")
	}
	if names.Len() > 0 {
		fmt.Fprintf(&out, "(declare-datatypes (%s) (%s))\n", &names, &bodies)
	}
	return out.String()
}

func (p *printer) all(ts []*logic.Term) []string {
	names := make([]string, len(ts))
	for i, t := range ts {
		names[i] = p.term(t)
	}
	return names
}

// term returns a name or literal for t. Naming every node keeps shared subterms shared.
func (p *printer) term(t *logic.Term) string {
	if p.terms[t] == "" {
		text := p.node(t, p.all(t.Args))
		if len(t.Args) > 0 {
			name := fmt.Sprint("t", len(p.terms))
			fmt.Fprintf(&p.body, "(define-fun %s () %s %s)\n", name, p.sort(t.Sort), text)
			text = name
		}
		if t.IsSize() {
			fmt.Fprintf(&p.body, "(assert (<= 0 %s))\n", text)
		}
		p.terms[t] = text
	}
	return p.terms[t]
}

var operators = [...]string{logic.Ite: "ite", logic.Not: "not", logic.Eq: "=", logic.Le: "<=", logic.Add: "+", logic.Floor: "to_int"}

func (p *printer) node(t *logic.Term, args []string) string {
	switch t.Op {
	case logic.Var:
		return p.unknown(t, t, nil)
	case logic.Bool:
		return fmt.Sprint(t.N == 1)
	case logic.Int:
		return p.number(big.NewRat(t.N, 1), t.Sort)
	case logic.Num:
		return p.number(t.Value, t.Sort)
	case logic.Ctor:
		return apply(p.ctor(t.Ctor), args...)
	case logic.Sel:
		return apply(fmt.Sprint(p.ctor(t.Ctor), "f", t.N), args...)
	case logic.Case:
		return p.cases(t.Args[0].Sort.Ctors, args[0], args[1:])
	case logic.Scale:
		return apply("*", p.number(big.NewRat(t.N, 1), t.Sort), args[0])
	case logic.Mul, logic.Div, logic.Rem:
		return p.nonlinear(t, args)
	case logic.ToRat:
		if p.theory == Relaxed {
			return args[0]
		}
		return apply("to_real", args...)
	case logic.Call, logic.Closure:
		return p.unknown(t.Fn, t, args)
	case logic.Apply:
		return p.unknown(t.Args[0].Sort, t, args)
	}
	return apply(operators[t.Op], args...)
}

func (p *printer) cases(ctors []*logic.Constructor, scrutinee string, arms []string) string {
	var b strings.Builder
	last := len(arms) - 1
	for i, arm := range arms[:last] {
		fmt.Fprintf(&b, "(ite ((_ is %s) %s) %s ", p.ctor(ctors[i]), scrutinee, arm)
	}
	return b.String() + arms[last] + strings.Repeat(")", last)
}

// nonlinear writes a product, quotient or remainder. At a zero divisor each of
// the last two is a separate unknown function, so nothing follows from them.
func (p *printer) nonlinear(t *logic.Term, args []string) string {
	type operation struct {
		op   logic.Op
		sort *logic.Sort
	}
	a, b := args[0], args[1]
	if p.theory != Linear && t.Op == logic.Mul {
		return apply("*", a, b)
	}
	unknown := func() string { return p.unknown(operation{t.Op, t.Sort}, t, args) }
	if p.theory == Linear {
		return unknown()
	}
	exact := apply("/", a, b)
	if t.Sort.Kind == logic.IntSort {
		// Oath truncates, and SMT-LIB agrees with that on a dividend that is not negative.
		op := map[logic.Op]string{logic.Div: "div", logic.Rem: "mod"}[t.Op]
		exact = fmt.Sprintf("(ite (<= 0 %[1]s) (%[3]s %[1]s %[2]s) (- (%[3]s (- %[1]s) %[2]s)))", a, b, op)
	}
	if t.Args[1].NonZeroLiteral() {
		return exact
	}
	return apply("ite", apply("=", b, p.number(new(big.Rat), t.Sort)), unknown(), exact)
}

// unknown applies the uninterpreted symbol that key stands for, whose use t is.
func (p *printer) unknown(key any, t *logic.Term, args []string) string {
	if p.funcs[key] == "" {
		p.funcs[key] = fmt.Sprint("f", len(p.funcs))
		var sorts []string
		for _, a := range t.Args {
			sorts = append(sorts, p.sort(a.Sort))
		}
		fmt.Fprintf(&p.body, "(declare-fun %s (%s) %s)\n", p.funcs[key], strings.Join(sorts, " "), p.sort(t.Sort))
	}
	return apply(p.funcs[key], args...)
}

func (p *printer) number(v *big.Rat, s *logic.Sort) string {
	text := new(big.Int).Abs(v.Num()).String()
	if p.sort(s) == "Real" {
		text = fmt.Sprintf("(/ %s.0 %s.0)", text, v.Denom())
	}
	if v.Sign() < 0 {
		return apply("-", text)
	}
	return text
}

func apply(head string, args ...string) string {
	if len(args) == 0 {
		return head
	}
	return "(" + head + " " + strings.Join(args, " ") + ")"
}
