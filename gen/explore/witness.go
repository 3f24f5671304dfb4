package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// ErrNoWitness refuses an input that does not get past a property's guards.
var ErrNoWitness = errors.New("it does not satisfy the guard, so the conclusion is not reached")

// Witness checks that an author's input, one closed term for each binder, gets past
// the guards of a property. It returns each value as a literal where it has one, so
// that it rests on no definition outside the property's cone.
func Witness(ctx context.Context, defs o1.Defs, ref o1.PropRef, binders []o1.Type, inputs []o1.Term) ([]o1.Term, error) {
	inputs = slices.Clone(inputs)
	for i, input := range inputs {
		value, err := eval.Eval(ctx, defs, input)
		if err != nil {
			return nil, err
		}
		if literal, err := eval.ToTerm(defs, value, binders[i]); err == nil {
			inputs[i] = literal
		}
	}
	reached, err := Reaches(ctx, defs, ref, inputs)
	if err != nil {
		return nil, fmt.Errorf("the guard fails on it: %w", err)
	} else if !reached {
		return nil, ErrNoWitness
	}
	return inputs, nil
}
