// Package cross tests the properties of each of two functions against the other's
// body (SPEC §6.4).
package cross

import (
	"context"
	"fmt"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A Request names two functions that were written to one brief.
type Request struct {
	A, B string // names, or prefixes of hashes
	// Record journals the verdict. Without it nothing is written.
	Record bool
	submitter.Submitter
}

// A Side is one function, with its properties' results on the other's body.
type Side struct {
	target.Target
	Props []examine.PropReport `json:"props"`
}

// A Result is the outcome of a cross-check.
type Result struct {
	A        Side `json:"a"`
	B        Side `json:"b"`
	Agree    bool `json:"agree"`
	Recorded bool `json:"recorded,omitempty"`
}

// Status returns the status under which the verdict is journaled.
func (r *Result) Status() journal.Status {
	if r.Agree {
		return journal.Accepted
	}
	return journal.Falsified
}

// Check runs a cross-check, and journals its verdict if req asks for that.
func Check(ctx context.Context, s *store.Store, workers int, req Request) (*Result, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	a, err := target.Resolve(snap, req.A)
	if err != nil {
		return nil, err
	}
	b, err := target.Resolve(snap, req.B)
	if err != nil {
		return nil, err
	}
	check, err := analysis.Cross(ctx, eval.NewCompiler(snap), a.Hash, b.Hash, workers)
	if err != nil {
		return nil, fmt.Errorf("cannot cross-check %s and %s: %w", a.Name, b.Name, err)
	}
	result := &Result{Agree: check.Agree(), Recorded: req.Record}
	result.A, err = newSide(snap, a, check.AOnB)
	if err != nil {
		return nil, err
	}
	result.B, err = newSide(snap, b, check.BOnA)
	if err != nil {
		return nil, err
	}
	if req.Record {
		if err := record(ctx, s, result, req.Submitter); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func newSide(metas o1.Metas, t target.Target, results []gen.Result) (Side, error) {
	meta, err := metas.Meta(t.Hash)
	side := Side{Target: t, Props: make([]examine.PropReport, len(results))}
	for i := 0; i < len(results) && err == nil; i++ {
		side.Props[i], err = examine.NewPropReport(metas, meta.Naming(t.Name).PropName(i), results[i])
	}
	return side, err
}

func record(ctx context.Context, s *store.Store, r *Result, by submitter.Submitter) error {
	identity, err := submitter.Identify(by)
	if err != nil {
		return err
	}
	return s.Update(ctx, func(tx *store.Tx) error {
		_, err := identity.Record(tx, journal.Entry{
			Name: r.A.Name + " ×cross× " + r.B.Name,
			Kind: journal.KindCross, Status: r.Status(), Hash: r.A.Hash.String(), Prev: r.B.Hash.String(),
		})
		return err
	})
}
