// Package finite settles a property by evaluating it on every input of a finite
// domain. It is trusted, and so is the evaluator for the proofs that use it.
package finite

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/sorts"
)

// A Domain gives each Int binder of a property a range, and every other binder
// all the values of its type.
type Domain struct {
	// Ranges has the least and the greatest value of each Int binder, in order.
	Ranges [][2]int64 `json:"ranges,omitempty"`
}

// Bounds on the cases of one domain, and on the steps that they take together.
const (
	MaxCases = 1 << 16
	MaxFuel  = 200_000_000
)

var errTooMany = fmt.Errorf("it has over %d cases", MaxCases)

// A FailedError reports a case on which a property was not seen to be true.
type FailedError struct{ Inputs []o1.Term }

func (*FailedError) Error() string { return "one of its cases does not evaluate to true" }

// Run evaluates prop on every input of d, within an amount of fuel. It returns nil
// only if each gives true.
func (d Domain) Run(ctx context.Context, defs o1.Defs, prop o1.Prop, fuel int64) error {
	terms, err := d.inputs(defs, prop)
	if err != nil {
		return err
	}
	compiler, machine := eval.NewCompiler(defs), eval.NewMachine()
	body, err := compiler.Compile(prop.Body, len(terms), nil)
	if err != nil {
		return err
	}
	inputs, values := make([]o1.Term, len(terms)), make([]eval.Value, len(terms))
	var from func(binder int) error
	from = func(binder int) error {
		if binder == len(terms) {
			machine.Fuel = max(fuel, 1)
			holds, err := machine.Run(ctx, body, values...)
			fuel -= machine.Spent()
			if err != nil || !holds.Bool() || fuel < 0 {
				return errors.Join(&FailedError{inputs}, ctx.Err())
			}
			return nil
		}
		for _, t := range terms[binder] {
			value, ok := eval.FromTerm(t)
			if !ok {
				return errors.New("an input has no value")
			}
			inputs[binder], values[binder] = t, value
			if err := from(binder + 1); err != nil {
				return err
			}
		}
		return nil
	}
	return from(0)
}

// inputs returns the values that each binder takes.
func (d Domain) inputs(defs o1.Defs, prop o1.Prop) ([][]o1.Term, error) {
	table, ranges, cases := sorts.NewTable(defs, func() error { return nil }), d.Ranges, 1
	all, known := make([][]o1.Term, len(prop.Binders)), map[*sorts.Sort][]o1.Term{}
	for i, t := range prop.Binders {
		s, err := table.Of(t, nil)
		if err == nil && s.Kind == sorts.Int && len(ranges) > 0 {
			all[i], err = between(ranges[0][0], ranges[0][1])
			ranges = ranges[1:]
		} else if err == nil {
			all[i], err = values(s, known)
		}
		if err != nil {
			return nil, err
		}
		if len(all[i]) > MaxCases/cases {
			return nil, errTooMany
		}
		cases *= len(all[i])
	}
	if len(ranges) > 0 {
		return nil, errors.New("it has more ranges than integers")
	}
	return all, nil
}

func between(least, greatest int64) (all []o1.Term, err error) {
	if least > greatest {
		return nil, errors.New("a range is empty")
	}
	if uint64(greatest-least) >= MaxCases {
		return nil, errTooMany
	}
	for n := range greatest - least + 1 {
		all = append(all, &o1.Int{Value: big.NewInt(least + n)})
	}
	return all, nil
}

// values returns every value of a sort, and notes them in known.
func values(s *sorts.Sort, known map[*sorts.Sort][]o1.Term) ([]o1.Term, error) {
	switch {
	case known[s] != nil:
		return known[s], nil
	case s.Kind == sorts.Bool:
		return []o1.Term{&o1.Bool{}, &o1.Bool{Value: true}}, nil
	case s.Kind != sorts.Data || s.Recursive() || s.Empty():
		return nil, errors.New("a binder has no finite list of values")
	}
	var all []o1.Term
	for _, c := range s.Ctors {
		rows := [][]o1.Term{nil}
		for _, field := range c.Fields {
			choices, err := values(field, known)
			if err != nil {
				return nil, err
			}
			if len(choices) > (MaxCases-len(all))/len(rows) {
				return nil, errTooMany
			}
			var longer [][]o1.Term
			for _, row := range rows {
				for _, choice := range choices {
					longer = append(longer, append(slices.Clip(row), choice))
				}
			}
			rows = longer
		}
		for _, row := range rows {
			all = append(all, c.Build(row))
		}
	}
	known[s] = all
	return all, nil
}

// Outside returns what is left to show of prop once [Domain.Run] has accepted it:
// that it holds wherever an integer is out of its range.
func (d Domain) Outside(prop o1.Prop) o1.Prop {
	var inside o1.Term = &o1.Bool{Value: true}
	atMost := func(a, b o1.Term) {
		inside = &o1.Prim{Op: o1.OpAnd, Args: []o1.Term{inside, &o1.Prim{Op: o1.OpLessEq, Args: []o1.Term{a, b}}}}
	}
	ranges := d.Ranges
	for i, t := range prop.Binders {
		if o1.EqualTypes(t, o1.IntType) {
			n := &o1.Var{Index: len(prop.Binders) - 1 - i}
			atMost(&o1.Int{Value: big.NewInt(ranges[0][0])}, n)
			atMost(n, &o1.Int{Value: big.NewInt(ranges[0][1])})
			ranges = ranges[1:]
		}
	}
	return o1.Prop{Binders: prop.Binders, Body: &o1.If{Cond: inside, Then: &o1.Bool{Value: true}, Else: prop.Body}}
}
