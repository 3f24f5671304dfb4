package source

import (
	"slices"
	"strconv"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A vocabulary holds the names by which one definition reaches the others.
type vocabulary struct {
	defs  map[o1.ID]string
	ctors map[ctorID]string
	used  map[string]bool // all of those names
}

type ctorID struct {
	data  o1.ID
	index int
}

// vocabulary finds a name for all that d mentions, given that d itself is
// called self. What has no name that works is defined again under one.
func (p *program) vocabulary(d o1.Def, self string) (vocabulary, error) {
	v := vocabulary{defs: map[o1.ID]string{}, ctors: map[ctorID]string{}, used: map[string]bool{}}
	for _, id := range o1.Deps(d) {
		name, err := p.nameFor(id, func() string { return p.defName(id) })
		if err != nil {
			return v, err
		}
		v.defs[id], v.used[name] = name, true
	}
	for _, c := range ctorsUsed(d) {
		name, err := p.nameFor(c.data, func() string { return p.ctorName(c, self) })
		if err != nil {
			return v, err
		}
		v.ctors[c], v.used[name] = name, true
	}
	return v, nil
}

// nameFor returns what find does, after making up names for id if it needs to.
func (p *program) nameFor(id o1.ID, find func() string) (string, error) {
	if name := find(); name != "" {
		return name, nil
	}
	err := p.defineMadeUp(p.objects[id])
	return find(), err
}

// candidates returns the names that id has so far, with its own before any
// that were made up.
func (p *program) candidates(id o1.ID) []string {
	own := slices.Clone(p.objects[id].names)
	slices.Reverse(own)
	return append(own, p.definedAs(id)...)
}

func (p *program) defName(id o1.ID) string {
	_, isData := p.objects[id].def.(*o1.Data)
	for _, name := range p.candidates(id) {
		if isData && !syntax.IsTypeKeyword(name) {
			return name
		}
		if !isData && !isKeyword(name) && findCtor(p.finder, name).data.IsZero() {
			return name
		}
	}
	return ""
}

func (p *program) ctorName(c ctorID, self string) string {
	meta, err := p.store.Meta(c.data)
	if err != nil {
		return ""
	}
	for _, alias := range p.candidates(c.data) {
		name := meta.Naming(alias).Ctors[c.index]
		if findCtor(p.finder, name) == c && name != self && !isKeyword(name) {
			return name
		}
	}
	return ""
}

// findCtor returns the zero ctorID for a name that is no constructor.
func findCtor(ctors *o1.CtorFinder, name string) ctorID {
	data, index, _ := ctors.Find(name)
	return ctorID{data, index}
}

// ctorsUsed returns the constructors that d applies or matches, each once.
func ctorsUsed(d o1.Def) (ctors []ctorID) {
	f, ok := d.(*o1.Func)
	if !ok {
		return nil
	}
	seen := map[ctorID]bool{}
	add := func(c ctorID) {
		if !seen[c] {
			seen[c], ctors = true, append(ctors, c)
		}
	}
	visit := func(t o1.Term) bool {
		switch t := t.(type) {
		case *o1.Ctor:
			add(ctorID{t.Data, t.Index})
		case *o1.Match:
			for i := range t.Arms {
				add(ctorID{t.Data, i})
			}
		}
		return true
	}
	o1.Inspect(f.Body, visit)
	for _, p := range f.Props {
		o1.Inspect(p.Body, visit)
	}
	return ctors
}

// isKeyword reports whether a name means something else at the head of a list,
// or on its own.
func isKeyword(name string) bool { return syntax.IsKeyword(name) || name == "true" || name == "false" }

// symbolAt returns names[i] if it is there and can be written, or else a name
// made from the index.
func symbolAt(names []string, i int, prefix string) string {
	if i < len(names) && syntax.IsSymbol(names[i]) {
		return names[i]
	}
	return prefix + strconv.Itoa(i)
}
