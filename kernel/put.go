package kernel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Source is the bytes of one source file.
type Source struct {
	File string // what positions call it; may be empty
	Text []byte
}

// A PutRequest is source text and who submits it.
type PutRequest struct {
	Sources []Source
	Submitter
}

// A PutResult is what came of a [PutRequest].
type PutResult struct {
	Reports []PutReport
	// Warnings are those about a file as a whole.
	Warnings []*syntax.Error
}

// Put typechecks, tests, analyses, stores and journals each top-level form, in
// order, and binds its name where policy allows (SPEC §8.3). What it reports is
// on disk for good.
//
// It stops at the first form that is refused, and earlier ones stay stored. If
// the gate or a limit refused it, the last report has the status rejected. If
// it could not be read or elaborated it has no report, and the error is a
// [*syntax.Error]. Either way the attempt is journaled. The result is never nil.
func (k *Kernel) Put(ctx context.Context, req PutRequest) (*PutResult, error) {
	result := &PutResult{}
	if err := req.Submitter.validate(); err != nil {
		return result, err
	}
	forms := parseSources(req.Sources, &result.Warnings)
	// A batch is examined as if each of its names will be bound. When one is
	// not, the forms that this affects are examined again. Batches then start
	// small and double, which keeps a file of blocked forms linear.
	var err error
	for size := len(forms); len(forms) > 0 && err == nil; {
		var done int
		done, err = k.putBatch(ctx, forms[:min(size, len(forms))], req.Submitter, result)
		forms, size = forms[done:], 2*done
	}
	if errors.Is(err, errRejected) {
		err = nil
	}
	k.warnOfOldCallers(result.Reports)
	k.shrinkReports(ctx, result.Reports)
	return result, err
}

// errRejected ends a put whose last report is a rejection.
var errRejected = errors.New("rejected")

// A form is a top-level form, or the error of a file that has none to give.
type form struct {
	file *syntax.File
	form *syntax.Form
	err  error
}

// parseSources returns the forms of sources, up to the first unreadable file.
func parseSources(sources []Source, warnings *[]*syntax.Error) []form {
	var forms []form
	for _, src := range sources {
		file, err := syntax.Parse(src.File, src.Text)
		if err != nil {
			return append(forms, form{err: err})
		}
		*warnings = append(*warnings, file.Warnings...)
		for _, f := range file.Forms {
			forms = append(forms, form{file: file, form: f})
		}
	}
	return forms
}

// examineForm elaborates f and examines it. A [*syntax.Error] is a refusal of
// the form; any other error says nothing about it.
func (d *draft) examineForm(ctx context.Context, f form) (*candidate, error) {
	if f.err != nil {
		return nil, f.err
	}
	def, err := syntax.Elaborate(d.env, f.file, f.form)
	if err != nil {
		return nil, err
	}
	c, err := d.examine(ctx, def)
	if errors.As(err, new(*o1.LimitError)) {
		refusal := f.file.Errorf(f.form.Span, "testing %s stopped: %v", def.Name, err)
		refusal.Stage, refusal.Name, refusal.Kind, refusal.Err = syntax.Gate, def.Name, def.Def.Kind(), err
		return nil, refusal
	}
	return c, err
}

// putBatch examines forms and admits them in one update. It returns how many
// it has dealt with, which is at least one unless there is an error.
func (k *Kernel) putBatch(ctx context.Context, forms []form, by Submitter, result *PutResult) (int, error) {
	d, err := k.newDraft()
	if err != nil {
		return 0, err
	}
	var candidates []*candidate
	var refusal *syntax.Error
	for _, f := range forms {
		c, err := d.examineForm(ctx, f)
		if errors.As(err, &refusal) {
			break
		} else if err == nil {
			err = d.prepareAdmission(ctx, c)
		}
		if err != nil {
			return 0, err
		}
		candidates = append(candidates, c)
	}

	var reports []PutReport
	err = k.store.Update(ctx, func(tx *store.Tx) (err error) {
		var asExamined bool
		if reports, asExamined, err = k.admitInOrder(tx, candidates, by); err != nil || !asExamined {
			refusal = nil // it was judged among names that did not come about
			return err
		}
		if refusal == nil {
			return nil
		}
		report, err := k.reject(tx, refusal, by)
		if refusal.Stage == syntax.Gate {
			reports = append(reports, report)
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("nothing more was stored: %w", err)
	}
	result.Reports = append(result.Reports, reports...)
	switch {
	case len(reports) > 0 && reports[len(reports)-1].Status == journal.Rejected:
		return len(reports), errRejected
	case refusal != nil:
		hintAtWithheld(refusal, result.Reports)
		return len(reports), refusal
	}
	return len(reports), nil
}

// admitInOrder admits candidates for as long as each still means what it meant
// when it was examined. asExamined reports that every name was bound.
func (k *Kernel) admitInOrder(tx *store.Tx, candidates []*candidate, by Submitter) (reports []PutReport, asExamined bool, err error) {
	unbound := o1.RefSet{}
	for _, c := range candidates {
		if len(unbound) > 0 && slices.ContainsFunc(o1.Deps(c.Def), func(id o1.ID) bool { return unbound[id] }) {
			break
		}
		report, err := k.admit(tx, c, by)
		if err != nil {
			return nil, false, err
		}
		reports = append(reports, report)
		if report.Bound() {
			continue
		}
		unbound[c.ID] = true
		// A datatype's constructors can hide others without being mentioned.
		if report.Status == journal.Rejected || report.Kind == journal.KindData {
			break
		}
	}
	return reports, len(unbound) == 0, keepBinders(tx, reports)
}
