// Package publish is the client's side of a registry (SPEC §8.6, §8.7): it works out
// the statements that a key would sign, so that its holder can look first, and sends them.
package publish

import (
	"context"
	"crypto"
	"errors"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/kernel/internal/submit"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Registry is a store as one authenticated key sees it, here or across a
// network. It is given signed statements and never the key itself.
type Registry interface {
	// Head is Kernel.Head.
	Head(ctx context.Context, name string) (envelope.Head, error)
	// Authority is Kernel.Authority.
	Authority(ctx context.Context, subject string) (*ownership.Authority, error)
	// Publish puts the source of one definition under its signed publication.
	// The results are those of Kernel.Put.
	Publish(ctx context.Context, source examine.Source, signed envelope.Signed) (*submit.Result, error)
	// Declare is Kernel.Declare.
	Declare(ctx context.Context, signed envelope.Signed) (*ownership.Declaration, error)
}

// A Release is one definition's source, with the statement that would publish it.
type Release struct {
	Source    examine.Source
	Statement *envelope.Publication
	// Warnings name the dependencies that the registry lacks, or has in another
	// version. It will then most likely reject the release.
	Warnings []*syntax.Error

	start    syntax.Pos // of Source in its file
	expanded bool       // whether Source is not the author's text, but the expansion of its shorthand
	ctors    []string
}

// place moves a position in r's source to where the author's file has it.
func (r Release) place(e *syntax.Error) {
	if e == nil || e.Line == 0 || r.start.Line == 0 {
		return
	}
	if r.expanded {
		e.Pos, e.Source = r.start, ""
		return
	}
	if e.Line == 1 {
		e.Col += r.start.Col - 1
	}
	e.File, e.Line = r.start.File, e.Line+r.start.Line-1
}

// Plan returns a release for each definition of sources, elaborated against local.
// elsewhere says that the registry is another store than that.
func Plan(ctx context.Context, local o1.Env, to Registry, elsewhere bool, sources []examine.Source, author, license string) ([]Release, error) {
	env := o1.NewMemory(local)
	heads := plannedHeads{registry: to, known: map[string]envelope.Head{}}
	forms, _ := examine.Parse(sources...)
	var plan []Release
	for _, f := range forms {
		def, err := f.Elaborate(env)
		if err != nil {
			heads.hintAtPull(ctx, err)
			return nil, err
		}
		// A registry gets one form at a time, and may know no shorthand.
		text, err := f.Portable(env)
		if err != nil {
			return nil, err
		}
		release := Release{
			Source: examine.Source{File: f.File.Name, Text: []byte(text)},
			start:  f.File.Pos(f.Span), expanded: text != f.File.Source(f.Span), ctors: def.Naming.Ctors,
		}
		if elsewhere {
			release.Warnings, err = heads.compareDeps(ctx, env, def)
		}
		if err == nil {
			_, err = env.Define(def.Name, def.Def, def.Naming)
		}
		if err != nil {
			return nil, err
		}
		head, err := heads.of(ctx, def.Name)
		if err != nil {
			return nil, err
		}
		release.Statement = admit.Publication(def, head, author, license)
		heads.apply(release.Statement)
		plan = append(plan, release)
	}
	return plan, nil
}

// Publish signs each release and submits it, in order. Like a put, it stops
// at the first that is rejected, and its result is never nil.
func Publish(ctx context.Context, to Registry, key crypto.Signer, plan []Release) (*submit.Result, error) {
	all, withheld := &submit.Result{}, submit.Withheld{}
	for _, release := range plan {
		signed, err := envelope.Seal(key, release.Statement)
		if err != nil {
			return all, err
		}
		result, err := to.Publish(ctx, release.Source, signed)
		if refusal, ok := errors.AsType[*syntax.Error](err); ok {
			release.place(refusal)
			withheld.Explain(refusal)
		}
		if result != nil {
			located := slices.Clone(result.Warnings)
			for _, r := range result.Reports {
				located = append(append(located, r.Diagnostic), r.Warnings...)
				withheld.Note(r, release.ctors)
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
