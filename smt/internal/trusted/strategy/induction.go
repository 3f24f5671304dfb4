package strategy

import (
	"fmt"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/smtlib"
)

// fixed gives values to some of a property's binders, by index.
type fixed map[int]*smtlib.Expr

// hypothesis returns the goal at the fixed values, for all values of the other
// binders.
func (p *Problem) hypothesis(at fixed) (*smtlib.Expr, error) {
	args := make([]*smtlib.Expr, len(p.Binders))
	var general []*smtlib.Expr
	for i, b := range p.Binders {
		args[i] = at[i]
		if args[i] == nil {
			args[i] = smtlib.Symbol(fmt.Sprint("q", i), b.Sort)
			general = append(general, args[i])
		}
	}
	body, err := p.goalAt(args)
	if err != nil {
		return nil, err
	}
	return smtlib.Forall(general, body), nil
}

// subgoal returns the obligation to prove the goal at the fixed values, which
// are made of the new constants consts, given it at each of the smaller points.
func (p *Problem) subgoal(ctors []int, consts []*smtlib.Expr, at fixed, smaller []fixed) (Obligation, error) {
	o := Obligation{Case: Case{Ctors: ctors}, Point: slices.Clone(p.Binders)}
	o.query = smtlib.Query{Lemmas: p.lemmas, Consts: slices.Concat(p.Binders, consts)}
	for _, point := range smaller {
		h, err := p.hypothesis(point)
		if err != nil {
			return o, err
		}
		o.query.Assume = append(o.query.Assume, h)
	}
	for i, value := range at {
		o.Point[i] = value
	}
	var err error
	o.query.Goal, err = p.goalAt(o.Point)
	return o, err
}

// A split is one constructor of a binder's sort, applied to new constants.
type split struct {
	value  *smtlib.Expr
	fields []*smtlib.Expr
	// smaller are the fields of the binder's own sort.
	smaller []*smtlib.Expr
}

func splits(binder *smtlib.Expr, prefix string) []split {
	var all []split
	for _, c := range binder.Sort.Ctors {
		s := split{fields: smtlib.Symbols(prefix, c.Fields)}
		s.value = c.New(s.fields...)
		for _, f := range s.fields {
			if f.Sort == binder.Sort {
				s.smaller = append(s.smaller, f)
			}
		}
		all = append(all, s)
	}
	return all
}

// structural is induction on binder i: one subgoal for each constructor.
func (p *Problem) structural(i int) ([]Obligation, error) {
	var all []Obligation
	for c, x := range splits(p.Binders[i], "f") {
		var smaller []fixed
		for _, field := range x.smaller {
			smaller = append(smaller, fixed{i: field})
		}
		o, err := p.subgoal([]int{c}, x.fields, fixed{i: x.value}, smaller)
		if err != nil {
			return nil, err
		}
		all = append(all, o)
	}
	return all, nil
}

// lexicographic is induction on binder i, and where that stays the same, on j.
func (p *Problem) lexicographic(i, j int) ([]Obligation, error) {
	var all []Obligation
	for c, x := range splits(p.Binders[i], "g") {
		if len(x.smaller) == 0 {
			o, err := p.subgoal([]int{c}, x.fields, fixed{i: x.value}, nil)
			if err != nil {
				return nil, err
			}
			all = append(all, o)
			continue
		}
		for d, y := range splits(p.Binders[j], "h") {
			var smaller []fixed
			for _, field := range x.smaller {
				smaller = append(smaller, fixed{i: field})
			}
			for _, field := range y.smaller {
				smaller = append(smaller, fixed{i: x.value, j: field})
			}
			o, err := p.subgoal([]int{c, d}, slices.Concat(x.fields, y.fields), fixed{i: x.value, j: y.value}, smaller)
			if err != nil {
				return nil, err
			}
			all = append(all, o)
		}
	}
	return all, nil
}
