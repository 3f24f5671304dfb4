package gen

import (
	"context"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/o1"
)

// Cases is the number of cases on which verification runs a property (SPEC §4).
const Cases = 200

// A Result is the outcome of testing one property, which stops at its first
// failure.
type Result struct {
	Passed int // the number of cases before the failure, or all of them

	// Failed says that the property was false on Inputs, or raised Fault.
	Failed bool
	Inputs []eval.Value
	Fault  error // nil, or an eval.Error

	// NoBaseCase is set, and Failed is not, if the inputs of a case could not
	// be generated. That falsifies the definition too.
	NoBaseCase *NoBaseCaseError

	nodes int // of Inputs
}

// OK reports whether the property passed every case.
func (r Result) OK() bool { return !r.Failed && r.NoBaseCase == nil }

// Inconclusive reports whether the property failed only because no input could be
// generated, or a case ran out of fuel or depth. It may be true all the same.
func (r Result) Inconclusive() bool {
	return r.NoBaseCase != nil || r.Fault != nil && !eval.IsFault(r.Fault)
}

// Counterexample prints the inputs of a failed case, and its runtime error if
// it had one (SPEC §3.2). It fails as [eval.Format] does.
func (r Result) Counterexample(metas o1.Metas) (string, error) {
	text, err := eval.Format(metas, r.Inputs...)
	if err == nil && r.Fault != nil {
		text += "  (runtime error: " + r.Fault.Error() + ")"
	}
	return text, err
}

// Verify tests each property of the function id, on up to workers goroutines.
// The results do not depend on how many. An error, such as a [*o1.LimitError]
// or that of ctx, is no verdict.
func Verify(ctx context.Context, c *eval.Compiler, id o1.ID, workers int) ([]Result, error) {
	return VerifyAgainst(ctx, c, id, id, workers)
}

// VerifyAgainst is like [Verify], with the same inputs, but in the properties
// of spec, self stands for the function body (SPEC §6.4). The two must have the
// same signature.
func VerifyAgainst(ctx context.Context, c *eval.Compiler, spec, body o1.ID, workers int) ([]Result, error) {
	f, err := o1.LookupFunc(c.Defs(), spec)
	if err != nil || len(f.Props) == 0 {
		return nil, err
	}
	self, err := c.Function(body)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(f.Props))
	for i, prop := range f.Props {
		p, err := Prepare(c, prop, self, Options{})
		if err != nil {
			return nil, err
		}
		trial := Trial{Owner: spec, Index: i, Cases: Cases, Fuel: eval.DefaultFuel, Workers: workers}
		results[i], err = p.Test(ctx, trial)
		if err == nil {
			err = budget.Keep(ctx, results[i].nodes*nodeBytes)
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
