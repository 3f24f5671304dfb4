package kernel

import (
	"context"
	"crypto"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/kernel/internal/publish"
)

type (
	// A Registry is a store as one authenticated key sees it, here or across a
	// network. It is given signed statements and never the key itself.
	Registry = publish.Registry
	// A Release is one definition's Source, with the Statement that would publish it.
	Release = publish.Release
	// An Authority says who governs a prefix or a name (SPEC §8.7).
	Authority = ownership.Authority
	// A Declaration is an accepted reservation, grant or revocation.
	Declaration = ownership.Declaration
)

// Head returns the parent and revision that a publication of name must cite now
// (SPEC §8.6.2).
func (k *Kernel) Head(name string) (envelope.Head, error) {
	standing, err := view(k, func(snap *store.Snapshot) (history.Standing, error) { return history.Of(snap, name) })
	return standing.Head(), err
}

// Authority returns who governs a pattern such as alice/*, or a name, which need
// not be bound.
func (k *Kernel) Authority(subject string) (*Authority, error) { return ownership.Of(k.store, subject) }

// Declare journals a signed reservation or delegation from the given key, which
// the caller has authenticated. A refusal is an [*envelope.Error], and is not journaled.
func (k *Kernel) Declare(ctx context.Context, signed envelope.Signed, principal string) (*Declaration, error) {
	return ownership.Declare(ctx, k.store, signed, principal)
}

// PlanPublication returns what the given public key would sign to publish each
// definition of sources in a registry, so that its holder can look first. It
// changes nothing.
//
// The hashes come from elaborating against k's own store. The registry works them
// out again, and rejects a statement with which it disagrees (ENV-STORE-ARTIFACT).
func (k *Kernel) PlanPublication(ctx context.Context, to Registry, sources []Source, author, license string) ([]Release, error) {
	local, _ := to.(localRegistry)
	return view(k, func(snap *store.Snapshot) ([]Release, error) {
		return publish.Plan(ctx, snap, to, local.k != k, sources, author, license)
	})
}

// Publish signs each release and submits it, in order. Like [Kernel.Put] it stops
// at the first that is rejected, and its result is never nil.
func Publish(ctx context.Context, to Registry, key crypto.Signer, plan []Release) (*PutResult, error) {
	return publish.Publish(ctx, to, key, plan)
}

// PlanReservation returns what the given public key would sign to reserve a prefix.
func PlanReservation(ctx context.Context, to Registry, pattern envelope.Pattern, pubkey string) (*envelope.Reservation, error) {
	if err := pattern.Check(); err != nil {
		return nil, err
	}
	now, err := to.Authority(ctx, string(pattern))
	if err != nil {
		return nil, err
	}
	return &envelope.Reservation{Namespace: pattern, Authority: now.Holder, AuthorityRev: now.Rev, Pubkey: pubkey}, nil
}

// PlanDelegation returns what the given public key, as the holder of a prefix,
// would sign to grant its use to subject or to revoke that.
func PlanDelegation(ctx context.Context, to Registry, op envelope.Op, pattern envelope.Pattern, pubkey, subject string) (*envelope.Delegation, error) {
	r, err := PlanReservation(ctx, to, pattern, pubkey)
	if err != nil {
		return nil, err
	}
	return &envelope.Delegation{Op: op, Namespace: pattern, Subject: subject, Authority: r.Authority, AuthorityRev: r.AuthorityRev, Pubkey: pubkey}, nil
}

// As returns k as the given public key sees it. The caller promises that whoever
// it acts for holds that key.
func (k *Kernel) As(principal string) Registry { return localRegistry{k, principal} }

type localRegistry struct {
	k         *Kernel
	principal string
}

func (r localRegistry) Head(_ context.Context, name string) (envelope.Head, error) {
	return r.k.Head(name)
}

func (r localRegistry) Authority(_ context.Context, subject string) (*Authority, error) {
	return r.k.Authority(subject)
}

func (r localRegistry) Publish(ctx context.Context, source Source, signed envelope.Signed) (*PutResult, error) {
	return r.k.Put(ctx, PutRequest{Sources: []Source{source}, Submitter: Submitter{Principal: r.principal, Statement: &signed}})
}

func (r localRegistry) Submit(ctx context.Context, s *Submission) (*SubmitResult, error) {
	return r.k.Submit(ctx, s, Submitter{Principal: r.principal})
}

func (r localRegistry) Declare(ctx context.Context, signed envelope.Signed) (*Declaration, error) {
	return r.k.Declare(ctx, signed, r.principal)
}
