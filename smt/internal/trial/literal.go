package trial

import (
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A table is the part of a generated function that a run used.
type table []entry

type entry struct{ argument, result *Value }

// Literals returns a closed Oath term for each value of an input to claim. A
// function becomes a lambda that tests for the arguments that claim gives it.
func (m *Machine) Literals(claim logic.Claim, in *Input) []o1.Term {
	tables := map[uint64]table{}
	m.onApply = func(f, x, result *Value) {
		if !slices.ContainsFunc(tables[f.Hash], func(row entry) bool { return row.argument.Hash == x.Hash }) {
			tables[f.Hash] = append(tables[f.Hash], entry{x, result})
		}
	}
	clear(m.calls)
	m.test(compile(claim.Body, in.Vars), in.Values, refuteFuel)
	m.onApply = nil
	terms := make([]o1.Term, len(in.Vars))
	for i, v := range in.Vars {
		terms[i] = m.literal(in.Values[i], v.Sort, tables)
	}
	return terms
}

// Least returns a closed Oath term of a sort.
func Least(s *logic.Sort) o1.Term {
	m := new(Machine)
	return m.literal(m.least(s), s, nil)
}

func (m *Machine) literal(v *Value, s *logic.Sort, tables map[uint64]table) o1.Term {
	switch s.Kind {
	case logic.BoolSort:
		return &o1.Bool{Value: v.N == 1}
	case logic.IntSort:
		return &o1.Int{Value: big.NewInt(v.N)}
	case logic.RatSort:
		return &o1.Rat{Value: v.Rat}
	case logic.FloatSort:
		return &o1.Float{Value: float64(v.N)}
	case logic.DataSort:
		c := s.Ctors[v.N]
		var fields []o1.Term
		for i, field := range c.Fields {
			fields = append(fields, m.literal(v.Args[i], field, tables))
		}
		return c.Build(fields)
	}
	dom, cod := s.Args[0], s.Args[1]
	body := Least(cod)
	for _, row := range tables[v.Hash] {
		if row.argument.partial || row.result.partial || dom.HasFunction() {
			continue
		}
		test := &o1.Prim{Op: o1.OpEq, Args: []o1.Term{&o1.Var{}, m.literal(row.argument, dom, tables)}}
		body = &o1.If{Cond: test, Then: m.literal(row.result, cod, tables), Else: body}
	}
	return &o1.Lam{Param: dom.Type, Body: body}
}
