// Package project reads a folder of source as a whole, with no store.
//
// [Load] returns the definitions in dependency order, whatever their order in
// the files. The standard library and the bundles in deps/ are in scope, and the
// project's own names and constructors win over theirs. A mistake is reported
// once, and costs only the definitions that need what it is in. A [Loader] does
// the same again after an edit, and keeps the work that still holds.
//
// [Project.Test] tests and proves it, and keeps the proofs in the folder certs/.
//
// # Two views
//
// Two datatypes of one shape have one hash, but in a project they are two types.
// So each definition is there twice. In [Project.Real] it has its hash: that is
// the view to test, prove and store. In [Project.Nominal] its identity also covers
// its name, so that the ordinary typechecker keeps a Usd from a Eur and the
// ordinary printers use the names as written. The two have the same tree, and
// the standard library is the same in both.
package project

import (
	"errors"
	"slices"

	"github.com/oath/oath/internal/disk"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
	"github.com/oath/oath/smt/theorem"
)

// A Project is source that has been loaded. Nothing changes it afterwards, so it
// is safe for concurrent use.
type Project struct {
	Dir    string         // where deps/ and certs/ are
	Files  []*syntax.File // the .oath files that could be read, each named by its path
	Proofs []Source       // the .proof files

	// Definitions has those of the project's own that are sound, each after
	// those that it uses, and otherwise in the order of the source.
	Definitions []*Definition
	Aliases     []*Alias

	Errors   []*syntax.Error // in the order of the source
	Warnings []*syntax.Error
	Skipped  []Skipped

	// Real and Nominal hold the sound definitions, with the standard library
	// and deps/.
	Real, Nominal *shorthand.Env

	byID      map[o1.ID]*Definition      // by nominal identity
	disk      disk.Disk                  // that Dir is on
	whole     bool                       // it is all of the folder Dir
	bundled   []*theorem.Certificate     // those that deps/ carries
	witnesses map[o1.ID][]bundle.Witness // those too
	forms     []*Form
}

// A Source is the bytes of one file.
type Source struct {
	Path string
	Text []byte
}

// An Origin says where a definition is from.
type Origin uint8

// The origins.
const (
	Own        Origin = iota // the project's source
	Dependency               // a bundle in deps/
	Standard                 // the standard library
)

// A Definition is a datatype or a function, in both views. One from a bundle has
// no source, so its Source and Form are nil and its Pos is the bundle.
type Definition struct {
	*syntax.Definition
	Nominal *syntax.Definition

	Origin  Origin
	Form    *syntax.Form // as written, before shorthand is expanded
	Pos     syntax.Pos
	Comment string // the lines just above it, without their semicolons
}

// An Alias is a (type Name Type) form.
type Alias struct {
	Name    string
	Type    o1.Type // in the nominal view
	Form    *syntax.Form
	Pos     syntax.Pos
	Comment string
}

// A Skipped is a definition with no mistake of its own, as far as can be told.
type Skipped struct {
	Name  string `json:"name"`
	Needs string `json:"needs"` // the definition whose mistake is in the way
	syntax.Pos
}

// A Form is a top-level form of the project, sound or not.
type Form struct {
	File *syntax.File
	*syntax.Form
	Mentions []shorthand.Mention
}

// Load reads folders and files as one project. A folder stands for the .oath and
// .proof files within it, less those in dot-folders and testdata. The error is
// for a path that is not there or holds no source; whatever else is wrong is in
// [Project.Errors].
func Load(paths ...string) (*Project, error) { return new(Loader).Load(paths...) }

// Sources returns the files that [Load] would read, and an error for any that it could not.
func Sources(paths ...string) ([]Source, error) {
	in, err := findInputs(paths, nil)
	for _, unread := range in.errors {
		err = errors.Join(err, unread)
	}
	return slices.Concat(in.sources, in.proofs, in.bundles), err
}

// LoadSources is [Load] for files in memory. The extension of a path says
// whether it is a proof file, a bundle or source.
func LoadSources(sources ...Source) *Project {
	var in inputs
	for _, src := range sources {
		in.add(src)
	}
	return new(Loader).load(in)
}

// Err returns the project's errors as one, or nil.
func (p *Project) Err() error {
	errs := make([]error, len(p.Errors))
	for i, err := range p.Errors {
		errs[i] = err
	}
	return errors.Join(errs...)
}

// Lookup returns the sound definition that name means in the project, or nil.
func (p *Project) Lookup(name string) *Definition {
	id, err := p.Nominal.Resolve(name)
	if err != nil {
		return nil
	}
	return p.byID[id]
}

// ByNominal returns the definition with an identity of the nominal view, or nil.
func (p *Project) ByNominal(id o1.ID) *Definition { return p.byID[id] }

// Forms returns every top-level form, in the order of the source.
func (p *Project) Forms() []*Form { return p.forms }
