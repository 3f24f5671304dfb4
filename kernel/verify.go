package kernel

import (
	"context"
	"errors"
	"reflect"

	"github.com/oath/oath/gen"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// ErrNotFunction refuses a datatype where only a function will do.
var ErrNotFunction = errors.New("it is a datatype; only function definitions have properties")

// A PropReport is the outcome of one property's test cases (SPEC §5).
type PropReport struct {
	Name           string `json:"name"`
	Passed         int    `json:"passed"` // the cases before the failure, or all
	Failed         bool   `json:"failed"`
	Counterexample string `json:"counterexample,omitempty"` // as SPEC §3.2 prints it
	Error          string `json:"error,omitempty"`          // why no case could be generated
	// Shrunk is set by Put, Check and, if asked, Verify.
	Shrunk *Shrunk `json:"shrunk,omitempty"`

	result gen.Result
}

// OK reports whether the property passed every case.
func (p PropReport) OK() bool { return !p.Failed && p.Error == "" }

// newPropReport prints the counterexample of r, if it has one.
func newPropReport(metas o1.Metas, name string, r gen.Result) (p PropReport, err error) {
	p = PropReport{Name: name, Passed: r.Passed, Failed: r.Failed, result: r}
	if r.NoBaseCase != nil {
		p.Error = r.NoBaseCase.Error()
	} else if r.Failed {
		p.Counterexample, err = r.Counterexample(metas)
	}
	return p, err
}

// test runs the properties of the function id, which have the given names.
func (d *draft) test(ctx context.Context, id o1.ID, naming o1.Naming) ([]PropReport, error) {
	results, err := gen.Verify(ctx, d.compiler, id, d.k.workers)
	if err != nil {
		return nil, err
	}
	names := o1.Meta{PropNames: naming.Props}
	reports := make([]PropReport, len(results))
	for i, r := range results {
		if reports[i], err = newPropReport(d.env, names.PropName(i), r); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// A Verification is the result of running a stored function's tests again.
type Verification struct {
	Target
	Level     o1.Level     `json:"level"`
	Guarantee string       `json:"guarantee"`
	Props     []PropReport `json:"props"`

	Warnings []*syntax.Error `json:"warnings,omitempty"`
}

// VerifyOptions configure [Kernel.Verify].
type VerifyOptions struct {
	// ReadOnly leaves the stored guarantees as they are.
	ReadOnly bool
	// Explain adds the shrunk form of each counterexample, and a warning for each
	// property whose conclusion no case reached.
	Explain bool
}

// Verify runs the tests of the selected functions again (SPEC §4, §5), and
// rewrites a stored guarantee that they do not bear out. It adds nothing to the
// journal. A datatype is [ErrNotFunction], unless only All selected it.
//
// Properties have the names of the latest put, whichever alias is asked for, as
// they do in the guarantee and in the fixtures of SPEC §10.
func (k *Kernel) Verify(ctx context.Context, sel Selection, opts VerifyOptions) ([]Verification, error) {
	d, err := k.newDraft()
	if err != nil {
		return nil, err
	}
	var stale []Verification
	results, err := eachFunc(d.snap, sel, func(t Target, f *o1.Func) (Verification, error) {
		stored, err := d.env.Meta(t.Hash)
		if err != nil {
			return Verification{}, err
		}
		naming := stored.Naming(stored.Name)
		tests, err := d.test(ctx, t.Hash, naming)
		if err != nil {
			return Verification{}, err
		}
		meta := stored.Clone()
		recordTests(meta, tests)
		v := Verification{Target: t, Level: meta.Guarantee.Level, Guarantee: meta.Guarantee.String(), Props: tests}
		c := &candidate{Definition: &syntax.Definition{Name: t.Name, Def: f, ID: t.Hash, Naming: naming}, tests: tests}
		d.adviseOnTests(ctx, c, meta)
		if opts.Explain {
			if err := d.explainTests(ctx, c); err != nil {
				return Verification{}, err
			}
		}
		v.Warnings = c.warnings
		if !reflect.DeepEqual(meta, stored) {
			stale = append(stale, v)
		}
		return v, nil
	})
	if len(stale) == 0 || opts.ReadOnly {
		return results, err
	}
	return results, errors.Join(err, k.store.Update(ctx, func(tx *store.Tx) error {
		for _, v := range stale {
			if err := changeMeta(tx, v.Hash, func(m *o1.Meta) { recordTests(m, v.Props) }); err != nil {
				return err
			}
		}
		return nil
	}))
}
