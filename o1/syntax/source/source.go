// Package source turns stored definitions back into source text, as
// `oath get --source` does.
//
// The text that [Print] returns puts to the same hashes in an empty store. It
// uses literals and leaves out type arguments wherever SPEC §1.4 and §2.1 give
// the same object back. Metadata has only the names of parameters, so other
// variables are named after their types, unless the store is a [BinderNamer].
//
// Some objects cannot be reached by their own names: a superseded version has
// none, a constructor's name may belong to another datatype as well, and a
// function may be called like a primitive. These are also defined under a name
// made from their hash, such as rate@1d861a2ef673.
package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
)

// An UnspellableError reports an object that no source text gives, such as one
// whose record field has a space in its name.
type UnspellableError struct {
	Name   string
	ID     o1.ID
	Reason string
}

func (e *UnspellableError) Error() string {
	return text.Safe(fmt.Sprintf("%s (#%s) cannot be written as source: %s", e.Name, e.ID.Short(), e.Reason))
}

// A BinderNamer is an [o1.Env] that knows what the binders of a property were
// called. [Print] and [Forms] use those names. BinderNames may return nil.
type BinderNamer interface {
	BinderNames(o1.PropRef) []string
}

// Print returns source for the given bound names, for any further definitions
// given by hash, and for all that those depend on, dependencies first. Each
// definition is read back and its hash compared before it is returned.
func Print(env o1.Env, names []string, ids ...o1.ID) (string, error) {
	p, err := write(env, names, ids)
	if err != nil {
		return "", err
	}
	return strings.Join(p.forms, "\n"), nil
}

// Forms is [Print] on ids, with the text of each definition kept apart.
func Forms(env o1.Env, ids ...o1.ID) (map[o1.ID]string, error) {
	p, err := write(env, nil, ids)
	if err != nil {
		return nil, err
	}
	forms := make(map[o1.ID]string, len(p.objects))
	for id, o := range p.objects {
		forms[id] = o.form
	}
	return forms, nil
}

func write(env o1.Env, names []string, ids []o1.ID) (*program, error) {
	roots := make([]o1.ID, len(names))
	for i, name := range names {
		var err error
		roots[i], err = env.Resolve(name)
		if err != nil {
			return nil, err
		}
	}
	cone, err := o1.Cone(env, append(roots, ids...)...)
	if err != nil {
		return nil, err
	}
	p := &program{origin: env, store: o1.NewMemory(nil), objects: map[o1.ID]*object{}, taken: map[string]bool{}}
	p.finder = &o1.CtorFinder{Env: p.store}
	for _, id := range cone {
		p.objects[id], err = loadObject(env, id)
		if err != nil {
			return nil, err
		}
	}
	for i, name := range names {
		p.objects[roots[i]].request(name)
	}
	for _, id := range cone {
		p.reserve(p.objects[id])
	}
	return p, p.defineAll(cone)
}

// An object is one definition of the cone.
type object struct {
	id    o1.ID
	def   o1.Def
	meta  *o1.Meta
	names []string // those that the source must bind to it; the last is its own
	form  string   // the last that defines it
}

func loadObject(env o1.Env, id o1.ID) (*object, error) {
	def, err := env.Def(id)
	if err != nil {
		return nil, err
	}
	meta, err := env.Meta(id)
	return &object{id: id, def: def, meta: meta}, err
}

// request adds a name. That of the latest put stays last, because values are
// printed in the vocabulary of the latest put (SPEC §3.2).
func (o *object) request(name string) {
	switch {
	case slices.Contains(o.names, name):
	case name == o.meta.Name:
		o.names = append(o.names, name)
	default:
		o.names = slices.Insert(o.names, 0, name)
	}
}

// A program is the source written so far, with the store that it would give.
type program struct {
	origin  o1.Env
	objects map[o1.ID]*object
	taken   map[string]bool // names that a made-up one must avoid
	store   *o1.Memory
	finder  *o1.CtorFinder // in store, where no name ever moves
	forms   []string
}

// reserve settles the names of o, and keeps made-up names clear of them.
func (p *program) reserve(o *object) {
	if name, bound := o1.BoundName(p.origin, o.id); bound && len(o.names) == 0 && syntax.IsSymbol(name) {
		o.request(name)
	}
	for _, name := range o.names {
		p.taken[name] = true
		for _, ctor := range o.meta.Naming(name).Ctors {
			p.taken[ctor] = true
		}
	}
}

func (p *program) defineAll(cone []o1.ID) error {
	for _, id := range cone {
		o := p.objects[id]
		if len(o.names) == 0 {
			if err := p.defineMadeUp(o); err != nil {
				return err
			}
		}
		for _, name := range o.names {
			if err := p.define(o, name, o.meta.Naming(name)); err != nil {
				return err
			}
		}
	}
	// A made-up name must not stay the latest put. Going backwards is enough,
	// since a definition only ever needs new names for what comes before it.
	for _, id := range slices.Backward(cone) {
		o := p.objects[id]
		if n := len(o.names); n > 0 && p.definedAs(id)[0] != o.names[n-1] {
			if err := p.define(o, o.names[n-1], o.meta.Naming(o.names[n-1])); err != nil {
				return err
			}
		}
	}
	return nil
}

// definedAs returns the names that the source has given id, the latest first.
// No name is ever moved to another hash.
func (p *program) definedAs(id o1.ID) []string {
	meta, err := p.store.Meta(id)
	if err != nil {
		return nil
	}
	return meta.AllNames()
}

// defineMadeUp defines o under names that nothing else has, or ever will.
func (p *program) defineMadeUp(o *object) error {
	naming := o.meta.Naming(o.meta.Name)
	if data, ok := o.def.(*o1.Data); ok {
		ctors := make([]string, len(data.Ctors))
		for i := range ctors {
			ctors[i] = p.makeUp(symbolAt(naming.Ctors, i, "C"), o.id)
		}
		naming.Ctors = ctors
	}
	return p.define(o, p.makeUp(o.meta.Name, o.id), naming)
}

func (p *program) makeUp(original string, id o1.ID) string {
	const roomForSuffix = 32
	if !syntax.IsSymbol(original) || len(original) > o1.MaxNameBytes-roomForSuffix {
		original = "def"
	}
	name := original + "@" + id.Short()
	for n := 2; p.taken[name] || p.boundElsewhere(name, id); n++ {
		name = fmt.Sprintf("%s@%s-%d", original, id.Short(), n)
	}
	p.taken[name] = true
	return name
}

// boundElsewhere keeps the source from moving a name, should it be put back
// into the store that it came from.
func (p *program) boundElsewhere(name string, id o1.ID) bool {
	other, err := p.origin.Resolve(name)
	return err == nil && other != id
}

// define writes o under one name, and checks that it reads back as o.
func (p *program) define(o *object, name string, naming o1.Naming) error {
	unspellable := func(reason string) error { return &UnspellableError{Name: name, ID: o.id, Reason: reason} }
	if !syntax.IsSymbol(name) {
		return unspellable("its name does not read as one symbol")
	}
	vocabulary, err := p.vocabulary(o.def, name)
	if err != nil {
		return err
	}
	w := &writer{vocabulary: vocabulary, store: p.store, finder: p.finder, name: name}
	if namer, ok := p.origin.(BinderNamer); ok {
		w.binderNames = func(prop int) []string { return namer.BinderNames(o1.PropRef{Def: o.id, Prop: prop}) }
	}
	w.def(o.def, naming)
	if w.problem != "" {
		return unspellable(w.problem)
	}
	flat := strings.Join(w.words, "")
	file, err := syntax.Parse("", []byte(flat))
	if err != nil {
		return unspellable(err.Error())
	}
	d, err := syntax.Elaborate(p.store, file, file.Forms[0])
	if err != nil {
		return unspellable(err.Error())
	} else if d.ID != o.id {
		return unspellable("the nearest source gives #" + d.ID.Short())
	}
	form, err := layout.Format(file)
	if err != nil {
		form = flat + "\n" // indentation would take it past the limit on a file
	}
	p.forms, o.form = append(p.forms, form), form
	_, err = p.store.Define(name, o.def, d.Naming)
	return err
}
