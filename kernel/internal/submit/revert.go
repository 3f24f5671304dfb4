package submit

import (
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A RevertRequest asks for names to be given back to earlier versions.
type RevertRequest struct {
	Names []string
	// To is a hash prefix of one of the name's earlier versions. The default is
	// the version before the last move, so a second revert undoes the first.
	To string
	submitter.Submitter
}

// Revert binds each name to a version that it had before. The result is never nil.
func Revert(ctx context.Context, to admit.Admitter, req RevertRequest) (*Result, error) {
	result := &Result{}
	batch, err := to.Begin(req.Submitter)
	if err != nil {
		return result, err
	}
	targets, err := target.Bound(batch.Snapshot, target.Selection{Names: req.Names})
	if err != nil {
		return result, err
	}
	var requests []*admit.Request
	for _, t := range targets {
		request, err := planRevert(ctx, batch, t, req.To)
		if err != nil {
			return result, err
		}
		requests = append(requests, request)
	}
	var reports []examine.Report
	err = batch.Commit(ctx, func(tx *admit.Tx) (err error) {
		reports, err = tx.AdmitPlanned(requests)
		return err
	})
	if err == nil {
		result.Reports = reports
		explain(ctx, to, reports, nil)
	}
	return result, err
}

func planRevert(ctx context.Context, batch *admit.Batch, t target.Target, to string) (*admit.Request, error) {
	id, err := revertTarget(batch.Snapshot, t, to)
	if err != nil {
		return nil, err
	}
	earlier, err := target.Definition(batch.Snapshot, target.Target{Name: t.Name, Hash: id})
	if err != nil {
		return nil, err
	}
	return batch.Prepare(ctx, earlier)
}

func revertTarget(snap *store.Snapshot, t target.Target, to string) (o1.ID, error) {
	if to == "" {
		return history.PreviousVersion(snap, t)
	}
	wanted, err := target.Resolve(snap, to)
	if err != nil {
		return o1.ID{}, err
	}
	versions, err := history.EarlierVersions(snap, t)
	if err == nil && !slices.Contains(versions, wanted.Hash) {
		err = fmt.Errorf("#%s is not an earlier version of %s; `oath log %[2]s` lists them", wanted.Hash.Short(), t.Name)
	}
	return wanted.Hash, err
}
