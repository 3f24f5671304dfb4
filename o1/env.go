package o1

import (
	"errors"
	"fmt"
	"slices"
)

// ErrNotFound is wrapped by the error of a lookup that finds nothing. Any
// other error means that the lookup itself failed.
var ErrNotFound = errors.New("not found")

// Defs finds definitions by identity. What it returns has passed the gate of
// SPEC §2. Like the other lookups it must be safe for concurrent use.
type Defs interface {
	Def(ID) (Def, error)
}

// Metas finds metadata by identity. The result is shared: [Meta.Clone] it
// before changing it.
type Metas interface {
	Meta(ID) (*Meta, error)
}

// Names is the index from names to the definitions now bound to them.
type Names interface {
	// Resolve returns what name is bound to.
	Resolve(name string) (ID, error)
	// Names returns every bound name, in ascending bytewise order.
	Names() ([]string, error)
	// TypesWith returns, in any order, every bound name whose vocabulary has
	// the constructor. It may list others too: [FindCtor] checks each.
	TypesWith(ctor string) ([]string, error)
}

// An Env is all three lookups.
type Env interface {
	Defs
	Metas
	Names
}

// LookupFunc returns the function with the given identity.
func LookupFunc(defs Defs, id ID) (*Func, error) { return lookup[*Func](defs, id, "a function") }

// LookupData returns the datatype with the given identity.
func LookupData(defs Defs, id ID) (*Data, error) { return lookup[*Data](defs, id, "a datatype") }

func lookup[D Def](defs Defs, id ID, want string) (D, error) {
	def, err := defs.Def(id)
	d, ok := def.(D)
	if err == nil && !ok {
		err = fmt.Errorf("#%s is not %s", id.Short(), want)
	}
	return d, err
}

// FindCtor resolves a constructor's name to its datatype and index. The first
// bound type name to have it wins, through its own vocabulary (SPEC §1.4).
func FindCtor(env Env, ctor string) (data ID, index int, err error) {
	return (&CtorFinder{Env: env}).Find(ctor)
}

// A CtorFinder is [FindCtor] for many names in an Env that does not change
// meanwhile. Finding all the constructors of a datatype takes linear time.
type CtorFinder struct {
	Env     Env
	indices map[string]map[string]int // of large datatypes, by type name
}

// Find is [FindCtor].
func (f *CtorFinder) Find(ctor string) (data ID, index int, err error) {
	_, data, index, err = f.Holder(ctor)
	return data, index, err
}

// Holder is like Find, and also returns the type name that wins.
func (f *CtorFinder) Holder(ctor string) (typeName string, data ID, index int, err error) {
	env := f.Env
	names, err := env.TypesWith(ctor)
	if err != nil {
		return "", ID{}, 0, err
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		id, err := env.Resolve(name)
		if errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return "", ID{}, 0, err
		}
		m, err := env.Meta(id)
		if err != nil {
			return "", ID{}, 0, err
		}
		if i := f.index(name, m.Naming(name).Ctors, ctor); i >= 0 {
			return name, id, i, nil
		}
	}
	return "", ID{}, 0, fmt.Errorf("constructor %s: %w", ctor, ErrNotFound)
}

// index returns the first place of ctor among those of the type name, or -1.
func (f *CtorFinder) index(name string, ctors []string, ctor string) int {
	const few = 64
	if len(ctors) <= few {
		return slices.Index(ctors, ctor)
	}
	if f.indices[name] == nil {
		indices := make(map[string]int, len(ctors))
		for i, c := range slices.Backward(ctors) {
			indices[c] = i
		}
		if f.indices == nil {
			f.indices = map[string]map[string]int{}
		}
		f.indices[name] = indices
	}
	if i, ok := f.indices[name][ctor]; ok {
		return i
	}
	return -1
}

// BoundName returns a name that is now bound to id: that of the latest put if
// it still is, else the first such alias. If id is superseded under all its
// names, BoundName returns the latest and false.
func BoundName(env Env, id ID) (name string, bound bool) {
	m, err := env.Meta(id)
	if err != nil {
		return "", false
	}
	for _, name := range m.AllNames() {
		if now, err := env.Resolve(name); err == nil && now == id {
			return name, true
		}
	}
	return m.Name, false
}

// Label returns how reports refer to id: its [BoundName], name@hash if it is
// superseded, or #hash if it has no metadata.
func Label(env Env, id ID) string {
	name, bound := BoundName(env, id)
	switch {
	case bound:
		return name
	case name == "":
		return "#" + id.Short()
	}
	return name + "@" + id.Short()
}
