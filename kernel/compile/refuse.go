package compile

import (
	"context"
	"fmt"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
)

// A FalsifiedError refuses a function that fails its tests.
type FalsifiedError struct{ Name, Reason string }

func (e *FalsifiedError) Error() string {
	return fmt.Sprintf("%s is falsified, so it is not compiled: %s", e.Name, e.Reason)
}

func (src *Source) refuseFalsified(ctx context.Context, exports []*function) error {
	cone, err := o1.Cone(src.env, identities(exports)...)
	if err != nil {
		return err
	}
	for _, id := range cone {
		if def, err := src.env.Def(id); err != nil {
			return err
		} else if def.Kind() != "func" {
			continue
		}
		if reason, err := src.failure(ctx, id); err != nil {
			return fmt.Errorf("testing %s: %w", o1.Label(src.env, id), err)
		} else if reason != "" {
			return &FalsifiedError{o1.Label(src.env, id), reason}
		}
	}
	return nil
}

// A tester does what `oath test` can do with no solver: it runs the cases of
// SPEC §4, and explores each property that has no certificate.
type tester struct {
	*project.Project
	evaluator   *eval.Compiler
	uncertified map[o1.PropRef]bool
}

func (t tester) failure(ctx context.Context, id o1.ID) (string, error) {
	d := t.ByNominal(id)
	if d == nil || d.Origin == project.Standard {
		return "", nil
	}
	results, err := gen.Verify(ctx, t.evaluator, d.ID, 1)
	if err != nil {
		return "", err
	}
	for i, r := range results {
		if r.NoBaseCase != nil {
			return fmt.Sprintf("%s: %v", d.Naming.Props[i], r.NoBaseCase), nil
		} else if r.Failed {
			inputs, err := r.Counterexample(t.Real)
			return fmt.Sprintf("%s fails on %s", d.Naming.Props[i], inputs), err
		}
	}
	for i := range results {
		ref := o1.PropRef{Def: d.ID, Prop: i}
		if !t.uncertified[ref] {
			continue
		}
		found, err := explore.Search(ctx, t.Real, ref, explore.Options{})
		if err != nil {
			return "", err
		} else if found.Failure != nil {
			_, binders := d.Source.Prop(i)
			inputs, err := explore.Bindings(t.Real, ref, found.Failure.Inputs, binders)
			return fmt.Sprintf("%s fails on %s", d.Naming.Props[i], inputs), err
		}
	}
	return "", nil
}
