package submit

import (
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/policy"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
)

// libraryContext is journaled with each part of a submission's library.
const libraryContext = "import:library"

// admitLibrary stores parts as an import would. The submitter's key lends its authority
// and signs the entries, but makes no statement: that would claim another's names, and
// assert a licence for another's work.
func admitLibrary(ctx context.Context, to admit.Admitter, by submitter.Submitter, parts []Part) (reports []examine.Report, _ error) {
	by.Context = libraryContext
	batch, err := to.Begin(by)
	if err != nil {
		return nil, err
	}
	batch.Foreign = true
	batch.By.Notary, batch.By.Key, batch.By.Statement = by.Key, nil, nil
	var requests []*admit.Request
	hidden := map[*admit.Request]bool{}
	for _, p := range parts {
		if reordered(batch.Snapshot, p.Definition) {
			return nil, misordered(p.Name)
		}
		wanted, err := wantsAdmitting(batch, p)
		if err != nil {
			return nil, err
		} else if !wanted {
			continue
		}
		r, err := prepareObject(ctx, batch, p.Definition)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		r.Current = true
		requests, hidden[r] = append(requests, r), p.Hidden
	}
	if len(requests) == 0 {
		return nil, nil
	}
	err = batch.Commit(ctx, func(tx *admit.Tx) error {
		for _, r := range requests {
			report, err := admitToLibrary(tx, r, hidden[r])
			if err != nil {
				return err
			}
			reports = append(reports, report)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return reports, nil
}

// admitRecalling is [admitLibrary] for a submission given to [RecallStandard].
func admitRecalling(ctx context.Context, to admit.Admitter, by submitter.Submitter, parts []Part) ([]examine.Report, error) {
	gate := to.Gate
	to.Gate = func(ctx context.Context, snap *store.Snapshot, env o1.Env, c *examine.Candidate, rule policy.Rule) (admit.Check, error) {
		if stddef.Has(c.Name, c.ID) && !rule.RequireProven {
			return nil, nil
		}
		return gate(ctx, snap, env, c, rule)
	}
	reports, err := admitLibrary(ctx, to, by, parts)
	if err != nil {
		return nil, err
	}
	return reports, proving.RecallStandard(ctx, to.Store, hashesOf(parts))
}

func misordered(name string) error {
	return fmt.Errorf("the store has the constructors of %s in another order, so here its users would mean something else; nothing was stored", name)
}

// wantsAdmitting reports whether p is new to the store, or has yet to try for a free name.
func wantsAdmitting(batch *admit.Batch, p Part) (bool, error) {
	if _, err := batch.Snapshot.Meta(p.ID); errors.Is(err, o1.ErrNotFound) {
		return true, nil
	}
	if _, err := batch.Snapshot.Resolve(p.Name); err == nil || p.Hidden {
		return false, nil
	}
	entries, err := batch.Snapshot.History(p.Name)
	for _, e := range entries {
		if e.Hash == p.ID.String() && e.Context == libraryContext {
			return false, nil
		}
	}
	return true, err
}

func admitToLibrary(tx *admit.Tx, r *admit.Request, hidden bool) (examine.Report, error) {
	if reordered(tx, r.Definition) {
		return examine.Report{}, misordered(r.Name)
	}
	_, err := tx.Meta(r.ID)
	isNew := errors.Is(err, o1.ErrNotFound)
	report, err := tx.Admit(r, func(a *admit.Attempt) error {
		switch {
		case hidden:
			return admit.Blocked("import: its name or a constructor means something else to the submitter")
		case a.Bound == a.ID:
			return nil // another writer has just brought it
		}
		return checkImport(a, a.ID, false, "")
	})
	if err == nil && isNew && stddef.Has(r.Name, r.ID) {
		err = tx.ChangeMeta(r.ID, func(meta *o1.Meta) { meta.Waivers = std.Waivers(r.Name) })
	}
	return report, err
}
