package submit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A SubmitResult is what came of a [Submission].
type SubmitResult struct {
	// Reports are those of its own parts, up to the first that is rejected.
	Reports []examine.Report `json:"reports"`
	// Library has one for each part of the library that was new, or got a name. One that
	// is blocked is stored all the same, and serves the own parts as well as any.
	Library []examine.Report `json:"library,omitempty"`
	// Adoption counts the properties of the own parts that were not refused.
	proving.Adoption
}

// Parts submits s. Its library is taken in as an import is, and then its own parts
// are put. The result is never nil.
func Parts(ctx context.Context, admitter func(proving.Offer) admit.Admitter, by submitter.Submitter, s *Submission) (*SubmitResult, error) {
	result := &SubmitResult{Reports: []examine.Report{}}
	if by.Principal == "" && slices.ContainsFunc(s.Own, func(p Part) bool { return p.Statement != nil }) {
		return result, errors.New("a signed statement is taken only from a caller who is authenticated by that key")
	}
	offer := s.offer()
	to, takeIn := admitter(offer), admitLibrary
	if s.recall {
		takeIn = admitRecalling
	}
	var err error
	result.Library, err = takeIn(ctx, to, by, s.Library)
	if err != nil {
		return result, err
	}
	library, err := proving.Adopt(ctx, to.Store, to.Config, offer, hashesOf(s.Library))
	if err != nil {
		return result, err
	}
	own := &ownParts{to: to, by: by, parts: s.Own}
	err = own.admit(ctx, true)
	if errors.Is(err, admit.ErrLeftBehind) {
		err = own.admit(ctx, false)
	}
	if err != nil {
		return result, err
	}
	result.Reports = own.reports
	explain(ctx, to, own.reports, own.requests)
	result.Adoption, err = proving.Adopt(ctx, to.Store, to.Config, offer, notRefused(own.reports))
	assure(to, own.reports)
	result.Warnings = slices.Concat(library.Warnings, result.Warnings)
	return result, err
}

func hashesOf(parts []Part) (ids []o1.ID) {
	for _, p := range parts {
		ids = append(ids, p.ID)
	}
	return ids
}

func notRefused(reports []examine.Report) (ids []o1.ID) {
	for _, r := range reports {
		if r.Bound() || r.Status == journal.Pending {
			ids = append(ids, r.Hash)
		}
	}
	return ids
}

// ownParts is the put of a submission's own parts.
type ownParts struct {
	to    admit.Admitter
	by    submitter.Submitter
	parts []Part

	requests []*admit.Request
	reports  []examine.Report
}

// admit examines the parts, and admits them in one update.
func (o *ownParts) admit(ctx context.Context, mayReorder bool) error {
	batch, err := o.to.Begin(o.by)
	if err != nil {
		return err
	}
	batch.MayReorder = mayReorder
	o.requests, o.reports = nil, []examine.Report{}
	var refusal *syntax.Error
	for _, p := range o.parts {
		r, err := prepareObject(ctx, batch, p.Definition)
		if errors.As(err, &refusal) {
			break
		} else if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
		r.Statement, r.Current = p.Statement, true
		if p.binders != nil {
			r.Binders = p.binders
		}
		o.requests = append(o.requests, r)
	}
	return batch.Commit(ctx, func(tx *admit.Tx) error { return o.commit(tx, refusal) })
}

// commit blocks what is built on a part that was blocked. Otherwise a name could move
// to a definition that rests on one which the policy or an owner has refused.
func (o *ownParts) commit(tx *admit.Tx, refusal *syntax.Error) error {
	blocked := map[o1.ID]string{}
	for i, r := range o.requests {
		report, err := tx.Admit(r, func(*admit.Attempt) error {
			for _, dep := range o1.Deps(r.Def) {
				if name, ok := blocked[dep]; ok {
					return admit.Blocked("it uses %s, which is blocked", name)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		o.reports = append(o.reports, report)
		switch report.Status {
		case journal.Rejected:
			o.requests = o.requests[:i+1]
			return nil
		case journal.Blocked:
			// An object that has some name already is fit to use, if it reads the same.
			if _, named := o1.BoundName(tx, r.ID); !named || reordered(tx, r.Definition) {
				blocked[r.ID] = r.Name
			}
		}
	}
	if refusal == nil {
		return nil
	}
	report, err := tx.Reject(refusal)
	o.reports = append(o.reports, report)
	return err
}
