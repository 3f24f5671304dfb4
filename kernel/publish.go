package kernel

import (
	"context"
	"crypto"
	"errors"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Registry is a store as one authenticated key sees it, here or across a
// network. It is given signed statements and never the key itself.
type Registry interface {
	// Head is [Kernel.Head].
	Head(ctx context.Context, name string) (envelope.Head, error)
	// Authority is [Kernel.Authority].
	Authority(ctx context.Context, subject string) (*Authority, error)
	// Publish puts the source of one definition under its signed publication.
	// The results are those of [Kernel.Put].
	Publish(ctx context.Context, source Source, signed envelope.Signed) (*PutResult, error)
	// Declare is [Kernel.Declare].
	Declare(ctx context.Context, signed envelope.Signed) (*Declaration, error)
}

// As returns k as the given public key sees it. The caller vouches that whoever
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

func (r localRegistry) Declare(ctx context.Context, signed envelope.Signed) (*Declaration, error) {
	return r.k.Declare(ctx, signed, r.principal)
}

// A Release is one definition's source, with the statement that would publish it.
type Release struct {
	Source    Source
	Statement *envelope.Publication
	// Warnings name the dependencies that the registry lacks, or has in another
	// version. It will then most likely reject the release.
	Warnings []*syntax.Error

	start syntax.Pos // of Source in its file
}

// place moves a position in r's source to where the author's file has it.
func (r Release) place(e *syntax.Error) {
	if e == nil || e.Line == 0 || r.start.Line == 0 {
		return
	}
	if e.Line == 1 {
		e.Col += r.start.Col - 1
	}
	e.File, e.Line = r.start.File, e.Line+r.start.Line-1
}

// PlanPublication returns what the given public key would sign to publish each
// definition of sources in a registry, so that its holder can look first. It
// changes nothing.
//
// The hashes come from elaborating against k's own store. The registry works them
// out again, and rejects a statement with which it disagrees (ENV-STORE-ARTIFACT).
func (k *Kernel) PlanPublication(ctx context.Context, to Registry, sources []Source, author, license string) ([]Release, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	env := o1.NewMemory(snap)
	heads := plannedHeads{registry: to, known: map[string]envelope.Head{}}
	var plan []Release
	for _, f := range parseSources(sources, new([]*syntax.Error)) {
		if f.err != nil {
			return nil, f.err
		}
		def, err := syntax.Elaborate(env, f.file, f.form)
		if err != nil {
			heads.hintAtPull(ctx, err)
			return nil, err
		}
		var warnings []*syntax.Error
		if local, ok := to.(localRegistry); !ok || local.k != k {
			if warnings, err = heads.compareDeps(ctx, env, def); err != nil {
				return nil, err
			}
		}
		meta, err := (&candidate{Definition: def}).merge(env)
		if err != nil {
			return nil, err
		}
		env.SetDef(def.ID, def.Def)
		env.SetMeta(def.ID, meta)
		env.Bind(def.Name, def.ID)

		head, err := heads.of(ctx, def.Name)
		if err != nil {
			return nil, err
		}
		p := publication(def, head, author, license)
		heads.apply(p)
		source := Source{File: f.file.Name, Text: []byte(f.file.Source(f.form.Span))}
		plan = append(plan, Release{Source: source, Statement: p, Warnings: warnings, start: f.file.Pos(f.form.Span)})
	}
	return plan, nil
}

// Publish signs each release and submits it, in order. Like [Kernel.Put] it stops
// at the first that is rejected, and its result is never nil.
func Publish(ctx context.Context, to Registry, key crypto.Signer, plan []Release) (*PutResult, error) {
	all := &PutResult{}
	for _, release := range plan {
		signed, err := envelope.Seal(key, release.Statement)
		if err != nil {
			return all, err
		}
		result, err := to.Publish(ctx, release.Source, signed)
		if refusal, ok := errors.AsType[*syntax.Error](err); ok {
			release.place(refusal)
			hintAtWithheld(refusal, all.Reports)
		}
		if result != nil {
			located := slices.Clone(result.Warnings)
			for _, r := range result.Reports {
				located = append(append(located, r.Diagnostic), r.Warnings...)
			}
			for _, e := range located {
				release.place(e)
			}
			all.Reports, all.Warnings = append(all.Reports, result.Reports...), append(all.Warnings, result.Warnings...)
		}
		if n := len(all.Reports); err != nil || n > 0 && all.Reports[n-1].Status == journal.Rejected {
			return all, err
		}
	}
	return all, nil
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
