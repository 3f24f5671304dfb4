package kernel

import (
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A RevertRequest asks for names to be given back to earlier versions.
type RevertRequest struct {
	Names []string
	// To is a hash prefix of one of the name's earlier versions. The default is
	// the version before the last move, so a second revert undoes the first.
	To string
	Submitter
}

// Revert binds each name to a version that it had before. That is a put like
// any other: tested, journaled, and subject to policy and authority.
func (k *Kernel) Revert(ctx context.Context, req RevertRequest) (*PutResult, error) {
	result := &PutResult{}
	d, err := k.newDraft()
	if err != nil {
		return result, err
	}
	targets, err := boundTargets(d.snap, Named(req.Names...))
	if err != nil {
		return result, err
	}
	moves := make([]move, len(targets))
	for i, t := range targets {
		id, err := revertTarget(d.snap, t, req.To)
		if err != nil {
			return result, err
		}
		def, meta, err := lookup(d.snap, id)
		if err != nil {
			return result, err
		}
		earlier := &syntax.Definition{Name: t.Name, Def: def, ID: id, Naming: meta.Naming(t.Name)}
		if moves[i], err = d.plan(ctx, earlier, t.Hash); err != nil {
			return result, err
		}
	}
	var reports []PutReport
	err = k.store.Update(ctx, func(tx *store.Tx) (err error) {
		reports, err = k.admitMoves(tx, moves, req.Submitter)
		return err
	})
	if err == nil {
		result.Reports = reports
		k.warnOfOldCallers(reports)
	}
	return result, err
}

func revertTarget(snap *store.Snapshot, t Target, to string) (o1.ID, error) {
	if to == "" {
		return previousVersion(snap, t)
	}
	wanted, err := resolve(snap, to)
	if err != nil {
		return o1.ID{}, err
	}
	versions, err := earlierVersions(snap, t)
	if err == nil && !slices.Contains(versions, wanted.Hash) {
		err = fmt.Errorf("#%s is not an earlier version of %s; `oath log %[2]s` lists them", wanted.Hash.Short(), t.Name)
	}
	return wanted.Hash, err
}
