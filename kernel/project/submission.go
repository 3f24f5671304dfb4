package project

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/kernel/internal/submit"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// Put submits the project to a kernel, which may be in memory. See [Project.Submission]
// and [kernel.Kernel.Submit].
func (p *Project) Put(ctx context.Context, k *kernel.Kernel, by kernel.Submitter) (*kernel.SubmitResult, error) {
	s, warnings, err := p.Submission()
	if err != nil {
		return nil, err
	}
	result, err := k.Submit(ctx, s, by)
	result.Warnings = append(warnings, result.Warnings...)
	return result, err
}

// Submission returns the project's definitions, the parts of the standard library and
// deps/ that they use, and the witnesses and certificates of both, each of which replays
// with no proof file. It needs no solver. The error is [Project.Err]: a project with a mistake
// is not submitted in part.
func (p *Project) Submission() (_ *kernel.Submission, warnings []*syntax.Error, _ error) {
	if err := p.Err(); err != nil {
		return nil, nil, err
	}
	library, err := p.usedLibrary()
	if err != nil {
		return nil, nil, err
	}
	s, warnings := p.submission(library)
	for _, d := range library {
		s.Certificates = append(s.Certificates, stdproof.Certificates(d.ID)...)
	}
	return s, warnings, nil
}

// Mirror returns a kernel in memory that has the project's sound definitions, and all
// of the standard library and deps/, so that they can be searched and described. It
// replays their certificates, but of the standard library's only those that others rest on.
func (p *Project) Mirror(ctx context.Context, opts kernel.Options) (*kernel.Kernel, error) {
	library, err := p.libraryCone(slices.SortedFunc(maps.Keys(p.byID), o1.ID.Compare))
	if err != nil {
		return nil, err
	}
	s, _ := p.submission(library) // its warnings are those of a test
	submit.RecallStandard(s)
	k := kernel.OpenMemory(opts)
	_, err = k.Submit(ctx, s, kernel.Submitter{})
	return k, err
}

// Digest identifies the project's source, its libraries and what is in certs/ now.
func (p *Project) Digest() string {
	certs, _ := fs.Glob(p.disk.FS(filepath.Join(p.Dir, certsDir)), "*") // a name has a digest of the content
	return digestOf(fmt.Append(nil, p.guidedDigest(), certs))
}

func (p *Project) submission(library []*Definition) (*kernel.Submission, []*syntax.Error) {
	s, g := new(kernel.Submission), p.Guide()
	part := func(d *Definition, hidden bool) kernel.Part {
		return kernel.Part{Definition: d.Definition, Hidden: hidden, Witnesses: slices.Concat(proving.Witnesses(g, d.ID, d.Def), p.witnesses[d.ID])}
	}
	for _, d := range library {
		s.Library = append(s.Library, part(d, p.hides(d)))
	}
	for _, d := range p.Definitions {
		s.Own = append(s.Own, part(d, false))
	}
	folder, warnings := p.certificateFolder(g)
	done := o1.RefSet{}
	for _, d := range slices.Concat(library, p.Definitions) {
		if !done[d.ID] {
			done[d.ID], s.Certificates = true, append(s.Certificates, folder.Standalone(d.ID)...)
		}
	}
	return s, slices.Concat(p.Warnings, warnings)
}

// usedLibrary returns what the project reaches beyond its own source, in dependency
// order. That can include an own definition that spells out a standard one.
func (p *Project) usedLibrary() ([]*Definition, error) {
	var used []o1.ID
	for _, d := range p.Definitions {
		used = append(used, o1.Deps(d.Nominal.Def)...)
	}
	return p.libraryCone(used)
}

// libraryCone returns those of some nominal identities that are not the project's own,
// with all that they use, in dependency order.
func (p *Project) libraryCone(ids []o1.ID) (library []*Definition, _ error) {
	cone, err := o1.Cone(p.Nominal, slices.DeleteFunc(ids, func(id o1.ID) bool { return p.byID[id].Origin == Own })...)
	for _, id := range cone {
		library = append(library, p.byID[id])
	}
	return library, err
}

// hides reports whether d's name or one of its constructors means something else here.
func (p *Project) hides(d *Definition) bool {
	if p.Lookup(d.Name) != d {
		return true
	}
	words := d.Naming.Ctors
	if len(words) == 0 {
		_, _, err := o1.FindCtor(p.Nominal, d.Name)
		return err == nil
	}
	return slices.ContainsFunc(words, func(ctor string) bool {
		holder, _, err := o1.FindCtor(p.Nominal, ctor)
		return err != nil || holder != d.Nominal.ID
	})
}

// certificateFolder returns all the certificates that the project has, with a ledger
// that knows every claim which they may be for.
func (p *Project) certificateFolder(g *guide.Guide) (proving.Folder, []*syntax.Error) {
	folder := proving.Folder{Defs: p.Real, Ledger: theorem.NewLedger(), ByClaim: map[theorem.Key][]*theorem.Certificate{}}
	certificates, warnings := p.Certificates()
	for _, c := range certificates {
		folder.ByClaim[c.Claim] = append(folder.ByClaim[c.Claim], c)
	}
	for _, d := range slices.Concat(p.Definitions, p.bundledFunctions()) {
		for i := range d.props() {
			key, _ := folder.Ledger.Key(p.Real, o1.PropRef{Def: d.ID, Prop: i}) // with no key it has no certificate
			if c := stdproof.Certificate(key); c != nil && folder.ByClaim[key] == nil {
				folder.ByClaim[key] = []*theorem.Certificate{c}
			}
		}
	}
	g.State(folder.Ledger)
	return folder, slices.Concat(warnings, g.Errors)
}
