// Package admit is the only way in which a name is bound (SPEC §8.3, §8.6.4).
//
// [Admitter.Begin] starts a [Batch] on a snapshot. [Batch.Prepare] does the slow
// work on each definition with no lock held. [Batch.Commit] then takes the lock, and
// [Tx.Admit] checks each against the store as it has come to stand: the author's
// statement, who owns the name, what the binding would do to the meaning of other
// words, the policy, and last the [Gate].
package admit

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/policy"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// ErrConflict reports that another writer moved a name after this change was
// planned on it. Nothing was written, and the change can be tried again.
var ErrConflict = errors.New("another writer moved the name meanwhile; nothing was changed, so run this again")

// A Gate decides whether a candidate is proven well enough for its rule. It runs
// outside the lock, where it may take long, and returns what is left to check inside,
// or nil. env is snap with the batch's definitions so far.
type Gate func(ctx context.Context, snap *store.Snapshot, env o1.Env, c *examine.Candidate, rule policy.Rule) (Check, error)

// An Admitter admits definitions to one store.
type Admitter struct {
	Store *store.Store
	examine.Config
	Gate Gate
}

// A Batch is some definitions of one submitter on their way into the store.
type Batch struct {
	Snapshot *store.Snapshot
	Examiner *examine.Examiner
	By       submitter.Identity

	// Foreign says that the definitions are not the submitter's own. They then change
	// the meaning of no word, and nothing about an object that is in use.
	Foreign bool
	// MayReorder lets constructors change places although stored definitions use them.
	// Commit then returns [ErrLeftBehind] unless all of those are bound again.
	MayReorder bool

	admitter Admitter
	rules    *ownership.Rules
}

// Begin starts a batch.
func (a Admitter) Begin(by submitter.Submitter) (*Batch, error) {
	identity, err := submitter.Identify(by)
	if err != nil {
		return nil, err
	}
	snap, err := a.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	rules, err := ownership.Load(a.Store)
	if err != nil {
		return nil, err
	}
	return &Batch{Snapshot: snap, Examiner: examine.New(snap, a.Config), By: identity, admitter: a, rules: rules}, nil
}

// MayBind reports whether the submitter could bind a name in the batch's snapshot.
func (b *Batch) MayBind(name string) (bool, error) { return b.mayBind(b.Snapshot, name) }

func (b *Batch) mayBind(from store.Reader, name string) (bool, error) {
	why, err := b.rules.Refusal(from, name, b.By.Pubkey)
	return why == "", err
}

// A Request is a candidate that is ready for [Tx.Admit].
type Request struct {
	*examine.Candidate
	Rule policy.Rule
	// EntryKind is the kind of its journal entry, if not that of the definition.
	EntryKind journal.Kind
	// Statement, if set, stands in for that of the batch's submitter.
	Statement *envelope.Signed
	// Current says that it was elaborated for this submission, though it may have no Source.
	Current bool

	mutants []analysis.Mutant // if the rule asks for a score
	gate    Check
	// keepTerms repeats the licence that the submitter last asserted, if it gives none.
	keepTerms bool
}

// Prepare examines def, which has passed the gate of SPEC §2, and does the slow
// work that its rule asks for. A [*syntax.Error] is a refusal of def.
func (b *Batch) Prepare(ctx context.Context, def *syntax.Definition) (*Request, error) {
	c, err := b.Examiner.Examine(ctx, def)
	if err != nil {
		return nil, err
	}
	r := &Request{Candidate: c, Rule: b.rules.Policy.For(c.Name)}
	if pattern := b.rules.Policy.NearMiss(c.Name); pattern != "" {
		c.Warn(nil, "the policy's rule for %q does not apply to %s", pattern, c.Name).Hint = "a pattern is one exact name, prefix/* or *; any other * is part of a name"
	}
	if len(c.Tests) > 0 && r.Rule.MinMutationScore > 0 {
		// A stored score is not taken on trust (SPEC §8.5).
		r.mutants, err = b.Examiner.Mutate(ctx, c.ID)
	}
	if err == nil {
		r.gate, err = b.admitter.Gate(ctx, b.Snapshot, b.Examiner.Env(), c, r.Rule)
	}
	return r, err
}

// A Tx is a batch's one update of the store.
type Tx struct {
	*store.Tx

	batch   *Batch
	binders binder.Names // of what it has bound
	order   *order
	holders holders
	first   int64 // the position of its first entry
}

// Commit runs admit under the store's lock, and keeps all that it did or nothing.
func (b *Batch) Commit(ctx context.Context, admit func(*Tx) error) error {
	return b.admitter.Store.Update(ctx, func(update *store.Tx) error {
		order, err := readOrder(b.Snapshot, update)
		if err != nil {
			return err
		}
		tx := &Tx{Tx: update, batch: b, binders: binder.Names{}, order: order, holders: holders{}}
		if err := admit(tx); err != nil {
			return err
		}
		return cmp.Or(order.finish(update), binder.Keep(update, tx.first, tx.binders))
	})
}

// Unmoved returns [ErrConflict] unless name is where the batch's snapshot has it.
func (tx *Tx) Unmoved(name string) error {
	// Resolving fails only for a free name, which gives the zero hash.
	then, _ := tx.batch.Snapshot.Resolve(name)
	if now, _ := tx.Resolve(name); now != then {
		return fmt.Errorf("%s: %w", name, ErrConflict)
	}
	return nil
}

// AdmitPlanned admits moves that the kernel has planned itself, as opposed to those
// that source text asks for. Each holds only from the binding that the batch saw, and
// keeps the licence that its submitter had given the name.
func (tx *Tx) AdmitPlanned(requests []*Request) ([]examine.Report, error) {
	reports := []examine.Report{}
	for _, r := range requests {
		if err := tx.Unmoved(r.Name); err != nil {
			return nil, err
		}
		r.keepTerms = true
		report, err := tx.Admit(r)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}
