package kernel

import (
	"context"
	"fmt"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// A CrossRequest names two functions that were written to one brief.
type CrossRequest struct {
	A, B string // names, or prefixes of hashes
	// Record journals the verdict. Without it nothing is written.
	Record bool
	Submitter
}

// A CrossSide is one function, with its properties' results on the other's body.
type CrossSide struct {
	Target
	Props []PropReport `json:"props"`
}

// A CrossResult is the outcome of a cross-check.
type CrossResult struct {
	A        CrossSide `json:"a"`
	B        CrossSide `json:"b"`
	Agree    bool      `json:"agree"`
	Recorded bool      `json:"recorded,omitempty"`
}

// Status returns the status under which the verdict is journaled.
func (r *CrossResult) Status() journal.Status {
	if r.Agree {
		return journal.Accepted
	}
	return journal.Falsified
}

// Cross tests the properties of each of two functions against the other's body
// (SPEC §6.4). It refuses them as [analysis.Cross] does.
func (k *Kernel) Cross(ctx context.Context, req CrossRequest) (*CrossResult, error) {
	d, err := k.newDraft()
	if err != nil {
		return nil, err
	}
	a, err := resolve(d.snap, req.A)
	if err != nil {
		return nil, err
	}
	b, err := resolve(d.snap, req.B)
	if err != nil {
		return nil, err
	}
	check, err := analysis.Cross(ctx, d.compiler, a.Hash, b.Hash, k.workers)
	if err != nil {
		return nil, fmt.Errorf("cannot cross-check %s and %s: %w", a.Name, b.Name, err)
	}
	result := &CrossResult{Agree: check.Agree(), Recorded: req.Record}
	if result.A, err = crossSide(d.env, a, check.AOnB); err != nil {
		return nil, err
	}
	if result.B, err = crossSide(d.env, b, check.BOnA); err != nil {
		return nil, err
	}
	if req.Record {
		if err := k.recordCross(ctx, result, req.Submitter); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func crossSide(metas o1.Metas, t Target, results []gen.Result) (CrossSide, error) {
	meta, err := metas.Meta(t.Hash)
	side := CrossSide{Target: t, Props: make([]PropReport, len(results))}
	for i := 0; i < len(results) && err == nil; i++ {
		side.Props[i], err = newPropReport(metas, propName(meta, t.Name, i), results[i])
	}
	return side, err
}

func (k *Kernel) recordCross(ctx context.Context, r *CrossResult, by Submitter) error {
	return k.store.Update(ctx, func(tx *store.Tx) error {
		_, err := tx.Append(journal.Entry{
			Author: by.author(), Context: by.Context, Name: r.A.Name + " ×cross× " + r.B.Name,
			Kind: journal.KindCross, Status: r.Status(), Hash: r.A.Hash.String(), Prev: r.B.Hash.String(),
		})
		return err
	})
}
