package tree

import (
	"maps"
	"slices"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A Program holds some definitions and all that they and their properties use.
type Program struct {
	Datas []*Data // each after those that it mentions

	defs  map[o1.ID]*o1.Func
	funcs map[o1.ID]*Func
	datas map[o1.ID]*Data
}

// A Data is a datatype with its names.
type Data struct {
	*o1.Data
	ID        o1.ID
	Name      string
	CtorNames []string
	Form      boundary.Form
	Recursive bool
}

// Load reads roots from env.
func Load(env o1.Env, roots []o1.ID) (*Program, error) {
	cone, err := o1.Cone(env, roots...)
	if err != nil {
		return nil, err
	}
	p := &Program{defs: map[o1.ID]*o1.Func{}, funcs: map[o1.ID]*Func{}, datas: map[o1.ID]*Data{}}
	for _, id := range cone {
		if err := p.load(env, id); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Program) load(env o1.Env, id o1.ID) error {
	if p.funcs[id] != nil || p.datas[id] != nil {
		return nil
	}
	def, err := env.Def(id)
	if err != nil {
		return err
	}
	for _, dep := range o1.Deps(def) {
		if err := p.load(env, dep); err != nil {
			return err
		}
	}
	meta, err := env.Meta(id)
	if err != nil {
		return err
	}
	name, _ := o1.BoundName(env, id)
	switch def := def.(type) {
	case *o1.Data:
		p.datas[id] = newData(id, def, name, meta)
		p.Datas = append(p.Datas, p.datas[id])
	case *o1.Func:
		f := p.definition(name, meta.Naming(name).Params, def)
		totality, err := analysis.Termination(calleesEnd{env}, def, nil)
		if err != nil {
			return err
		}
		f.Structural = totality.Verdict == o1.Structural
		p.defs[id], p.funcs[id] = def, f
	}
	return nil
}

// calleesEnd has the termination analysis judge a function's own calls alone.
type calleesEnd struct{ o1.Env }

func (calleesEnd) Meta(o1.ID) (*o1.Meta, error) { return &o1.Meta{Termination: o1.Structural}, nil }

// newData names a datatype. In a store it may have several names, and then one
// that gives it a standard form wins: a string literal must be a string.
func newData(id o1.ID, def *o1.Data, name string, meta *o1.Meta) *Data {
	for _, alias := range append([]string{meta.Name}, slices.Sorted(maps.Keys(meta.Aliases))...) {
		if boundary.Classify(def, meta.Naming(alias).Ctors) >= boundary.List {
			name = alias
		}
	}
	d := &Data{Data: def, ID: id, Name: name, CtorNames: make([]string, len(def.Ctors))}
	copy(d.CtorNames, meta.Naming(name).Ctors)
	d.Form = boundary.Classify(def, d.CtorNames)
	d.Recursive = slices.ContainsFunc(slices.Concat(def.Ctors...), mentionsRec)
	return d
}

func mentionsRec(t o1.Type) bool {
	_, rec := t.(*o1.RecType)
	return rec || slices.ContainsFunc(o1.TypeChildren(t), mentionsRec)
}

// Func returns a function of the program.
func (p *Program) Func(id o1.ID) *Func { return p.funcs[id] }

// Data returns a datatype of the program.
func (p *Program) Data(id o1.ID) *Data { return p.datas[id] }

// Inline reports whether the constructor's one field is a record, whose own
// fields stand in its place in Go.
func (d *Data) Inline(ctor int) bool {
	_, inline := boundary.Fields(d.Form, d.Ctors[ctor])
	return inline
}

// IsSequence reports whether d is List or Str.
func (d *Data) IsSequence() bool { return d.Form == boundary.List || d.Form == boundary.Str }

// Knows reports whether the program has each datatype that t mentions.
func (p *Program) Knows(t o1.Type) bool {
	data, ok := t.(*o1.DataType)
	return (!ok || p.datas[data.ID] != nil) && !slices.ContainsFunc(o1.TypeChildren(t), func(part o1.Type) bool { return !p.Knows(part) })
}
