package exploring

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1/syntax/source"
)

// ErrNoWitness refuses an input that does not get past a property's guards.
var ErrNoWitness = errors.New("it does not satisfy the guard, so the conclusion is not reached")

// addWitnesses checks the witnesses of the options, and gives them to the one of
// chosen that they are for.
func (e *run) addWitnesses(ctx context.Context, chosen []*propSearch) error {
	if len(e.opts.Witnesses) == 0 {
		return nil
	}
	if len(chosen) > 1 {
		chosen = slices.DeleteFunc(slices.Clone(chosen), func(s *propSearch) bool { return explore.Guard(e.snap, s.prop) == nil })
	}
	if len(chosen) != 1 {
		return errors.New("a witness is for one property: say which with --prop")
	}
	s := chosen[0]
	for _, text := range e.opts.Witnesses {
		w, err := e.readWitness(ctx, s, text)
		if err != nil {
			return fmt.Errorf("witness %q: %w", text, err)
		}
		s.witnesses = append(s.witnesses, w)
	}
	s.evidence.AddWitnesses(s.ref.Prop, s.witnesses)
	return nil
}

func (e *run) readWitness(ctx context.Context, s *propSearch, text string) (evidence.Witness, error) {
	inputs, err := source.ReadValues(e.snap, e.snap.Objects, text, s.prop.Binders)
	if err != nil {
		return evidence.Witness{}, err
	}
	// A value is kept as a literal where it has one, so that it rests on no
	// definition outside the property's cone.
	for i, input := range inputs {
		value, err := eval.Eval(ctx, e.snap, input)
		if err != nil {
			return evidence.Witness{}, err
		}
		if literal, err := eval.ToTerm(e.snap, value, s.prop.Binders[i]); err == nil {
			inputs[i] = literal
		}
	}
	if reached, err := explore.Reaches(ctx, e.snap, s.ref, inputs); err != nil {
		return evidence.Witness{}, fmt.Errorf("the guard fails on it: %w", err)
	} else if !reached {
		return evidence.Witness{}, ErrNoWitness
	}
	objects, err := evidence.EncodeInputs(s.prop, inputs)
	return evidence.Witness{Text: text, Inputs: objects}, err
}
