package kernel

import (
	"context"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/o1/syntax/source"
)

// An Evaluation is the Value of an expression and its Type, both as printed.
// Source, if it is set, is the value as one would write it.
type Evaluation = describe.Evaluation

// Eval typechecks and evaluates one closed expression among the store's names.
// What no bound name reaches may be called name@hash, as in a [Shrunk].
// A mistake in it is a [*syntax.Error], and a runtime error an [eval.Error].
func (k *Kernel) Eval(ctx context.Context, text string) (*Evaluation, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	expr, err := source.ReadExpr(snap, snap.Objects, text)
	if err != nil {
		return nil, err
	}
	value, err := eval.Eval(ctx, snap, expr.Term)
	if err != nil {
		return nil, err
	}
	printed, err := describe.Value(snap, text, value, expr.Type)
	if err == nil {
		err = budget.KeepText(ctx, printed.Value+printed.Source)
	}
	if err != nil {
		return nil, err
	}
	return printed, nil
}
