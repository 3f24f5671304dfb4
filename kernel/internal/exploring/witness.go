package exploring

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1/syntax/source"
)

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
	inputs, err = explore.Witness(ctx, e.snap, s.ref, s.prop.Binders, inputs)
	if err != nil {
		return evidence.Witness{}, err
	}
	objects, err := evidence.EncodeInputs(s.prop, inputs)
	return evidence.Witness{Text: text, Inputs: objects}, err
}
