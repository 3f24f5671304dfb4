package examine

import (
	"context"
	"errors"
	"reflect"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Verification is the result of running a stored function's tests again.
type Verification struct {
	target.Target
	Level     o1.Level     `json:"level"`
	Guarantee string       `json:"guarantee"`
	Props     []PropReport `json:"props"`
	// Findings are counterexamples that the cases miss, from an earlier search.
	Findings []evidence.Finding `json:"counterexamples,omitempty"`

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

// Verify runs the tests of stored functions again, and rewrites a guarantee that
// they do not bear out.
func Verify(ctx context.Context, s *store.Store, config Config, sel target.Selection, opts VerifyOptions) ([]Verification, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	x, binders := New(snap, config), binder.NewIndex(snap)
	var stale []Verification
	results, err := target.EachFunc(snap, sel, func(t target.Target, f *o1.Func) (v Verification, err error) {
		stored, err := snap.Meta(t.Hash)
		if err != nil {
			return v, err
		}
		c := &Candidate{Definition: &syntax.Definition{Name: t.Name, Def: f, ID: t.Hash, Naming: stored.Naming(stored.Name)}, Meta: stored.Clone()}
		c.Tests, err = Test(ctx, snap, x.compiler, c.ID, c.Naming, config.Workers)
		if err == nil {
			c.Findings, err = x.findings(c)
		}
		if err != nil {
			return v, err
		}
		RecordTests(c.Meta, c.Tests)
		x.adviseOnTests(ctx, c)
		if opts.Explain {
			if c.Meta.Guarantee.Level == o1.Falsified {
				c.Binders = binders.OfAll(c.ID, f)
				c.Shrink(ctx, shrink.Shrinker{Env: snap, Compiler: x.compiler, Command: config.Command})
			}
			err = x.warnOfUnreachedConclusions(ctx, c)
		}
		v = Verification{Target: t, Level: c.Meta.Guarantee.Level, Guarantee: c.Meta.Guarantee.String(), Props: c.Tests, Findings: c.Findings, Warnings: c.Warnings}
		if !reflect.DeepEqual(c.Meta, stored) {
			stale = append(stale, v)
		}
		return v, err
	})
	if len(stale) == 0 || opts.ReadOnly {
		return results, err
	}
	return results, errors.Join(err, s.Update(ctx, func(tx *store.Tx) error {
		for _, v := range stale {
			if err := tx.ChangeMeta(v.Hash, func(m *o1.Meta) { RecordTests(m, v.Props) }); err != nil {
				return err
			}
		}
		return nil
	}))
}
