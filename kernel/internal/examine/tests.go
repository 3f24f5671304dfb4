package examine

import (
	"context"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/o1"
)

// A PropReport is the outcome of one property's test cases (SPEC §5).
type PropReport struct {
	Name           string `json:"name"`
	Passed         int    `json:"passed"` // the cases before the failure, or all
	Failed         bool   `json:"failed"`
	Counterexample string `json:"counterexample,omitempty"` // as SPEC §3.2 prints it
	Error          string `json:"error,omitempty"`          // why no case could be generated
	// Shrunk is set by Put, Check and, if asked, Verify.
	Shrunk *shrink.Shrunk `json:"shrunk,omitempty"`

	result gen.Result
}

// OK reports whether the property passed every case.
func (p PropReport) OK() bool { return !p.Failed && p.Error == "" }

// NewPropReport prints the counterexample of r, if it has one.
func NewPropReport(metas o1.Metas, name string, r gen.Result) (p PropReport, err error) {
	p = PropReport{Name: name, Passed: r.Passed, Failed: r.Failed, result: r}
	if r.NoBaseCase != nil {
		p.Error = r.NoBaseCase.Error()
	} else if r.Failed {
		p.Counterexample, err = r.Counterexample(metas)
	}
	return p, err
}

// Test runs the properties of the function id, which have the given names.
func Test(ctx context.Context, metas o1.Metas, compiler *eval.Compiler, id o1.ID, naming o1.Naming, workers int) ([]PropReport, error) {
	results, err := gen.Verify(ctx, compiler, id, workers)
	if err != nil {
		return nil, err
	}
	reports := make([]PropReport, len(results))
	for i, r := range results {
		reports[i], err = NewPropReport(metas, naming.PropName(i), r)
		if err == nil {
			err = budget.KeepText(ctx, reports[i].Counterexample)
		}
		if err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// RecordTests writes the outcome of a function's tests into its metadata
// (SPEC §5). Proofs are kept unless a property fails.
func RecordTests(m *o1.Meta, tests []PropReport) {
	var failing []string
	for i, t := range tests {
		if !t.OK() {
			failing = append(failing, m.PropName(i))
		}
	}
	switch {
	case len(tests) == 0:
		m.Guarantee, m.ProvenProps = o1.Guarantee{Level: o1.Asserted}, nil
	case len(failing) > 0:
		m.Guarantee, m.ProvenProps = o1.Guarantee{Level: o1.Falsified, Falsified: failing}, nil
	default:
		level := o1.Tested
		if m.Guarantee.Level == o1.Proven && allProven(m, len(tests)) {
			level = o1.Proven
		}
		m.Guarantee = o1.Guarantee{Level: level, Cases: tests[0].Passed, Proven: len(m.ProvenProps)}
	}
}

// allProven reports whether each of n properties is recorded as proven.
func allProven(m *o1.Meta, n int) bool {
	for i := range n {
		if !slices.Contains(m.ProvenProps, i) {
			return false
		}
	}
	return true
}

// Case returns the case on which p failed, if it did.
func Case(p PropReport) gen.Result { return p.result }

// Shrink adds the shrunk form to each counterexample of c.
func (c *Candidate) Shrink(ctx context.Context, s shrink.Shrinker) {
	for i, t := range c.Tests {
		c.Tests[i].Shrunk = s.Test(ctx, o1.PropRef{Def: c.ID, Prop: i}, t.result, func() []string {
			if i < len(c.Binders) {
				return c.Binders[i]
			}
			return nil
		})
	}
}

// Shrinker returns one for the definitions that have been examined, and not stored.
func (x *Examiner) Shrinker() shrink.Shrinker {
	return shrink.Shrinker{Env: x.env, Compiler: x.compiler}
}
