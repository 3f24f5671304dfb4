package exploring

import (
	"context"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// Both helps of this file only suggest inputs, so where one fails it suggests none.

// A builderIndex lists, for each datatype, the bound functions whose results mention it.
type builderIndex map[o1.ID][]o1.ID

func indexBuilders(env o1.Env) builderIndex {
	index := builderIndex{}
	names, _ := env.Names()
	for _, name := range names {
		id, _ := env.Resolve(name)
		f, err := o1.LookupFunc(env, id)
		if err != nil {
			continue
		}
		_, result := o1.SplitArrow(f.Type)
		for _, data := range mentioned(result) {
			index[data] = append(index[data], id)
		}
	}
	return index
}

func mentioned(types ...o1.Type) []o1.ID {
	refs := o1.RefSet{}
	refs.AddTypes(types...)
	return refs.Sorted()
}

// of returns the functions that may build parts of the inputs of prop.
func (x builderIndex) of(defs o1.Defs, prop o1.Prop) (functions []o1.ID) {
	datatypes, _ := o1.Cone(defs, mentioned(prop.Binders...)...)
	for _, data := range datatypes {
		functions = append(functions, x[data]...)
	}
	return functions
}

// seedRlimit is the solver's budget for each depth of recursion that a guard may need.
const seedRlimit = 250_000

// seeds asks the solver, if there is one, for a counterexample to claim.
func (e *run) seeds(ctx context.Context, claim o1.Prop) [][]o1.Term {
	if e.config.Solver == nil {
		return nil
	}
	env := o1.NewMemory(e.snap)
	id, err := env.Define("the guard", &o1.Func{Type: o1.BoolType, Body: &o1.Bool{}, Props: []o1.Prop{claim}}, o1.Naming{})
	if err != nil {
		return nil
	}
	goal, err := smt.NewGoal(env, theorem.NewLedger(), e.config.Solver, o1.PropRef{Def: id})
	if err != nil {
		return nil
	}
	result, _ := goal.ProbeDeep(ctx, seedRlimit)
	if result.Witness == nil {
		return nil
	}
	return [][]o1.Term{result.Witness.Inputs}
}
