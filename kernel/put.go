package kernel

import (
	"context"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/check"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/kernel/internal/submit"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/kernel/internal/update"
	"github.com/oath/oath/smt/theorem"
)

type (
	// A Source is the Text of one source file, and the File that positions name.
	Source = examine.Source
	// A Submitter says who asks for a change. Its Author is a label, which owns
	// nothing. With a Key the kernel signs as that key, and asserts its License.
	Submitter = submitter.Submitter

	// A PutRequest is Sources, any Proofs for them, and their [Submitter].
	PutRequest = submit.PutRequest
	// A PutResult has the Reports of a put, and the Warnings about each file as a whole.
	PutResult = submit.Result
	// A PutReport is what came of one definition: its Name, Hash, Status and
	// Guarantee, its Props, and the Error that kept it from its name.
	PutReport = examine.Report
	// A PropReport is the outcome of one property's test cases.
	PropReport = examine.PropReport
	// A Shrunk is a counterexample made as simple as it can be, in its author's terms.
	Shrunk = shrink.Shrunk

	// A CheckResult has the Reports of [Kernel.Check], and all its Errors.
	CheckResult = check.Result
	// An InitResult says which of the standard library was Put, Present or Skipped.
	InitResult = submit.InitResult
	// A RevertRequest gives Names back to their previous versions, or To an earlier one.
	RevertRequest = submit.RevertRequest
	// An UpdateRequest selects the names whose old versions are to be left behind.
	UpdateRequest = update.Request
	// An UpdateResult has the Reports of an update, and says whether the names Moved.
	UpdateResult = update.Result
	// An ImportRequest is a Bundle, where it came From, and its [Submitter].
	ImportRequest = submit.ImportRequest
	// An ImportResult has the Reports of the members that were not yet bound.
	ImportResult = submit.ImportResult
)

// ErrConflict reports that another writer moved a name after this change was
// planned on it. Nothing was written, and the change can be tried again.
var ErrConflict = admit.ErrConflict

// Put typechecks, tests, analyses, stores and journals each top-level form, in
// order, and binds its name where policy allows (SPEC §8.3). What it reports is
// on disk for good.
//
// It stops at the first form that is refused, and earlier ones stay stored. If
// the gate or a limit refused it, the last report has the status rejected. If
// it could not be read or elaborated it has no report, and the error is a
// [*syntax.Error]. Either way the attempt is journaled. The result is never nil.
func (k *Kernel) Put(ctx context.Context, req PutRequest) (*PutResult, error) {
	return submit.Source(ctx, k.admitter, req)
}

// Check typechecks, tests and analyses sources as [Kernel.Put] would, but goes
// on past mistakes, and stores and journals nothing. Policy is not consulted.
//
// A mistake is reported once, where it is: what uses the faulty definition is
// checked against its signature if it has one, and is not tested. The error is
// for what kept the check from running.
func (k *Kernel) Check(ctx context.Context, sources ...Source) (*CheckResult, error) {
	return view(k, func(snap *store.Snapshot) (*CheckResult, error) {
		return check.Sources(ctx, examine.New(snap, k.config), sources...)
	})
}

// Init puts the library of package std in the store. It never moves a name that
// is already bound, so it is safe on a store that is in use.
func (k *Kernel) Init(ctx context.Context, by Submitter) (*InitResult, error) {
	return submit.Init(ctx, k.admitter(proving.Offer{}), by)
}

// Revert binds each name to a version that it had before. That is a put like
// any other: tested, journaled, and subject to policy and authority.
func (k *Kernel) Revert(ctx context.Context, req RevertRequest) (*PutResult, error) {
	return submit.Revert(ctx, k.admitter(proving.Offer{}), req)
}

// Update rebuilds every bound definition that uses an earlier version of a
// selected name. If one would be rejected, falsified, blocked or pending, no name
// moves and nothing is journaled. Otherwise all move in one step.
func (k *Kernel) Update(ctx context.Context, req UpdateRequest) (*UpdateResult, error) {
	return update.Run(ctx, k.admitter(proving.Offer{}), req)
}

// Import takes in a bundle, and believes nothing that it claims. A member that the
// gate or a limit refuses is an error, and then nothing is stored. One that gets no
// name is reported and journaled as blocked.
func (k *Kernel) Import(ctx context.Context, req ImportRequest) (*ImportResult, error) {
	return submit.Import(ctx, k.admitter(proving.OfferOf(req.Bundle)), req)
}

// Export bundles a definition, given by name or hash prefix, with its cone and
// the certificates and witnesses of all of them.
func (k *Kernel) Export(name string) (*bundle.Bundle, error) {
	return view(k, func(snap *store.Snapshot) (*bundle.Bundle, error) {
		t, err := target.Resolve(snap, name)
		if err != nil {
			return nil, err
		}
		b, err := bundle.Pack(history.VocabularyOf(snap, t), t.Name, t.Hash)
		ledger := theorem.NewLedger()
		for i := 0; err == nil && i < len(b.Members); i++ {
			m := &b.Members[i]
			m.Certificates, err = proving.Stored(snap, ledger, m.ID)
			if err == nil {
				m.Witnesses, err = proving.StoredWitnesses(snap, m.ID)
			}
		}
		if err != nil {
			return nil, err
		}
		return b, nil
	})
}
