package project

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/theorem"
	"github.com/oath/oath/types"
)

// StandardFile is the name that positions in the standard library have.
const StandardFile = "std.oath"

// A scope is definitions in both views.
type scope struct {
	real, nominal *view
	byID          map[o1.ID]*Definition // by nominal identity
}

// clone returns a copy of s with room for more definitions.
func (s scope) clone(more int) scope {
	return scope{s.real.clone(more), s.nominal.clone(more), grown(s.byID, more)}
}

func (s scope) define(d *Definition) {
	if s.real != s.nominal {
		s.real.define(d.Definition)
	}
	s.nominal.define(d.Nominal)
	s.byID[d.Nominal.ID] = d
}

// hide takes their meaning from a name and from constructors.
func (s scope) hide(name string, ctors ...string) {
	for _, v := range []*view{s.real, s.nominal} {
		delete(v.names, name)
		for _, ctor := range ctors {
			delete(v.ctors, ctor)
		}
	}
}

func (s scope) realID(nominal o1.ID) o1.ID { return s.byID[nominal].ID }

var standard = sync.OnceValue(func() scope {
	s := scope{newView(), newView(), map[o1.ID]*Definition{}}
	file, err := syntax.Parse(StandardFile, []byte(std.Source()))
	for i := 0; err == nil && i < len(file.Forms); i++ {
		var d *syntax.Definition
		form := file.Forms[i]
		d, err = syntax.Elaborate(s.real, file, form)
		if err == nil {
			s.define(&Definition{Definition: d, Nominal: d, Origin: Standard, Form: form, Pos: file.Pos(form.Span), Comment: file.CommentAbove(form)})
		}
	}
	if err != nil {
		panic(err) // the library is embedded, and tested
	}
	return s
})

// nominalID is [salt], except that a copy of a standard definition is that
// definition: a project that spells out List can still call length.
func nominalID(id o1.ID, name string, ctors []string) o1.ID {
	if d := standard().byID[id]; d != nil && d.Name == name && slices.Equal(d.Naming.Ctors, ctors) {
		return id
	}
	return salt(id, name, ctors)
}

// A library is what a project has in scope besides its own source.
type library struct {
	scope
	bundles []Source
	errors  []*syntax.Error
	// certificates and witnesses are those of the bundles.
	certificates []*theorem.Certificate
	witnesses    map[o1.ID][]bundle.Witness
	// clashes has the names and constructors to which two bundles give
	// different meanings, with the paths of those bundles.
	clashes map[symbol][2]string
}

func newLibrary(bundles []Source) *library {
	l := &library{scope: standard().clone(0), bundles: bundles, clashes: map[symbol][2]string{}, witnesses: map[o1.ID][]bundle.Witness{}}
	var roots, others []*Definition
	for _, src := range bundles {
		named, err := l.read(src)
		if err != nil {
			refusal := fileError(src.Path, err)
			refusal.Hint = "fetch it again, or remove it"
			l.errors = append(l.errors, refusal)
			continue
		}
		roots, others = append(roots, named[0]), append(others, named[1:]...)
	}
	l.bind(others)
	l.bind(roots)
	return l
}

// read stores the members of a bundle, and returns those that may have their
// names, the root first. It stores nothing from a bundle that fails the gate.
func (l *library) read(src Source) (named []*Definition, _ error) {
	b, err := bundle.Read(bytes.NewReader(src.Text))
	if err != nil {
		return nil, err
	}
	checked, nominal := o1.NewMemory(nil), map[o1.ID]o1.ID{}
	var members []*Definition
	for _, m := range b.Members {
		if err := types.Check(checked, m.Def); err != nil {
			return nil, &bundle.Error{Err: fmt.Errorf("%s: %w", m.Name, err)}
		}
		checked.SetDef(m.ID, m.Def)
		d, err := member(m, nominal)
		if err != nil {
			return nil, err
		}
		d.Pos.File, nominal[m.ID] = src.Path, d.Nominal.ID
		members = append(members, d)
	}
	l.certificates = append(l.certificates, b.Certificates()...)
	taken := map[string]bool{}
	for i, d := range slices.Backward(members) {
		l.witnesses[d.ID] = append(l.witnesses[d.ID], b.Members[i].Witnesses...)
		l.real.store(d.Definition)
		l.nominal.store(d.Nominal)
		if l.byID[d.Nominal.ID] == nil {
			l.byID[d.Nominal.ID] = d
		}
		if len(named) == 0 || !taken[d.Name] && !b.Members[i].Superseded {
			named, taken[d.Name] = append(named, d), true
		}
	}
	return named, nil
}

// member returns m in both views, given the nominal identities of what it uses.
func member(m bundle.Member, nominal map[o1.ID]o1.ID) (*Definition, error) {
	real := &syntax.Definition{Name: m.Name, Def: m.Def, ID: m.ID, Naming: m.Naming}
	d := &Definition{Definition: real, Nominal: real, Origin: Dependency}
	// A bundle has one name for a hash, so a List may come under any.
	if _, isData := m.Def.(*o1.Data); isData && standard().byID[m.ID] != nil {
		return d, nil
	}
	def := relinker(func(id o1.ID) o1.ID { return nominal[id] }).def(m.Def)
	id, err := o1.Hash(def)
	d.Nominal = &syntax.Definition{Name: m.Name, Def: def, ID: nominalID(id, m.Name, m.Naming.Ctors), Naming: m.Naming}
	return d, err
}

// bind gives definitions their names, over those that are bound already.
func (l *library) bind(defs []*Definition) {
	owners := map[symbol]*Definition{}
	for _, d := range defs {
		l.real.define(d.Definition)
		l.nominal.define(d.Nominal)
		for _, s := range symbols(d.Name, d.Def.Kind() == "func", d.Naming.Ctors) {
			switch first := owners[s]; {
			case first == nil:
				owners[s] = d
				delete(l.clashes, s)
			case first.Nominal.ID != d.Nominal.ID:
				l.clashes[s] = [2]string{first.Pos.File, d.Pos.File}
			}
		}
	}
}

// A symbol is a name in one of two spaces. Definitions and aliases share one,
// and functions are also in that of constructors.
type symbol struct {
	name    string
	isValue bool
}

func symbols(name string, isFunc bool, ctors []string) []symbol {
	all := []symbol{{name: name}}
	if isFunc {
		all = append(all, symbol{name, true})
	}
	for _, ctor := range ctors {
		all = append(all, symbol{ctor, true})
	}
	return all
}
