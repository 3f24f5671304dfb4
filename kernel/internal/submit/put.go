// Package submit has the ways in which definitions are offered to a store: source
// text, a bundle, the standard library, and an earlier version of a name. Each works
// out what to ask of package admit, and what to tell the submitter afterwards.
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
	"github.com/oath/oath/smt/theorem"
)

// A PutRequest is source text and who submits it.
type PutRequest struct {
	Sources []examine.Source
	// Proofs are proof files for them, whose certificates join the following.
	Proofs []examine.Source
	// Certificates are replayed for the properties that have their claims, and kept
	// if they are accepted. One that is not costs nothing.
	Certificates []*theorem.Certificate
	submitter.Submitter
}

// A Result is what came of a put.
type Result struct {
	Reports []examine.Report
	// Warnings are those about a file as a whole.
	Warnings []*syntax.Error
	// Guidance is what came of any proof files.
	Guidance proving.Guidance
}

// Functions returns what selects the functions that a put stored: the name of
// each that is bound, and the hash of each that waits for its name or was denied
// it. Where a name was put twice, only the last counts.
func (r *Result) Functions() []string {
	var names []string
	for _, report := range r.Reports {
		names = slices.DeleteFunc(names, func(name string) bool { return report.Bound() && name == report.Name })
		switch {
		case report.Kind != journal.KindFunc || report.Hash.IsZero():
		case report.Bound():
			names = append(names, report.Name)
		default:
			names = append(names, report.Hash.String())
		}
	}
	return names
}

// An Item is one definition of a put, which may need the names of those before it.
type Item interface {
	// Elaborate returns the definition, which has passed the gate of SPEC §2. A
	// [*syntax.Error] is a refusal of it.
	Elaborate(env o1.Env) (*syntax.Definition, error)
}

// Put admits items in order, and stops at the first that is rejected or that cannot
// be elaborated. The latter has no report, and its [*syntax.Error] is returned.
func Put[I Item](ctx context.Context, to admit.Admitter, by submitter.Submitter, items []I) ([]examine.Report, error) {
	p := &put{to: to, by: by, withheld: Withheld{}}
	for _, item := range items {
		p.items = append(p.items, item)
	}
	// A batch is examined as if each of its names will be bound. When one is not,
	// the items that this affects are examined again. Batches then start small and
	// double, which keeps a file of blocked forms linear.
	var err error
	for size := len(items); len(p.items) > 0 && err == nil; {
		var done int
		done, err = p.batch(ctx, min(size, len(p.items)))
		if errors.Is(err, admit.ErrLeftBehind) {
			// The users of the constructors may be among the rest. If not, they are blocked.
			p.keepOrder, size, err = size >= len(p.items), len(p.items), nil
			continue
		}
		p.items, size = p.items[done:], 2*done
	}
	if errors.Is(err, errRejected) {
		err = nil
	}
	explain(ctx, to, p.reports, p.admitted)
	return p.reports, err
}

// errRejected ends a put whose last report is a rejection.
var errRejected = errors.New("rejected")

// A put is one call of Put.
type put struct {
	to    admit.Admitter
	by    submitter.Submitter
	items []Item // those still to do
	// keepOrder is set once constructors have failed to change places.
	keepOrder bool

	reports  []examine.Report
	admitted []*admit.Request
	withheld Withheld
}

// batch examines the next size items and admits them in one update. It returns how
// many it has dealt with, which is at least one unless there is an error.
func (p *put) batch(ctx context.Context, size int) (int, error) {
	batch, err := p.to.Begin(p.by)
	if err != nil {
		return 0, err
	}
	batch.MayReorder = !p.keepOrder
	requests, refusal, err := prepare(ctx, batch, p.items[:size])
	if err != nil {
		return 0, err
	}
	var reports []examine.Report
	err = batch.Commit(ctx, func(tx *admit.Tx) (err error) {
		reports, err = admitInOrder(tx, requests)
		if err != nil || slices.ContainsFunc(reports, func(r examine.Report) bool { return !r.Bound() }) {
			refusal = nil // it was judged among names that did not come about
		}
		if refusal == nil {
			return err
		}
		report, err := tx.Reject(refusal)
		if refusal.Stage == syntax.Gate {
			reports = append(reports, report)
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("nothing more was stored: %w", err)
	}
	p.reports = append(p.reports, reports...)
	for i, r := range requests[:min(len(requests), len(reports))] {
		p.admitted = append(p.admitted, r)
		p.withheld.Note(reports[i], r.Naming.Ctors)
	}
	switch {
	case len(reports) > 0 && reports[len(reports)-1].Status == journal.Rejected:
		return len(reports), errRejected
	case refusal != nil:
		p.withheld.Explain(refusal)
		return len(reports), refusal
	}
	return len(reports), nil
}

// prepare returns a request for each item, up to the first that is refused.
func prepare(ctx context.Context, batch *admit.Batch, items []Item) (requests []*admit.Request, refusal *syntax.Error, _ error) {
	for _, item := range items {
		var request *admit.Request
		def, err := item.Elaborate(batch.Examiner.Env())
		if err == nil {
			request, err = batch.Prepare(ctx, def)
		}
		if errors.As(err, &refusal) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		requests = append(requests, request)
	}
	return requests, refusal, nil
}

// admitInOrder admits requests for as long as each still means what it meant when it
// was examined.
func admitInOrder(tx *admit.Tx, requests []*admit.Request) (reports []examine.Report, _ error) {
	unbound := o1.RefSet{}
	for _, r := range requests {
		if len(unbound) > 0 && slices.ContainsFunc(o1.Deps(r.Def), func(id o1.ID) bool { return unbound[id] }) {
			break
		}
		report, err := tx.Admit(r)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
		if report.Bound() {
			continue
		}
		unbound[r.ID] = true
		// A datatype's constructors can hide others without being mentioned.
		if report.Status == journal.Rejected || report.Kind == journal.KindData {
			break
		}
	}
	return reports, nil
}
