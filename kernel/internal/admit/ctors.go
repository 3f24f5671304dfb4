package admit

import (
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// Moved returns a constructor that has another place among ctors than it has in known.
func Moved(known, ctors []string) (ctor string, moved bool) {
	had := map[string]bool{}
	for _, ctor := range known {
		had[ctor] = true
	}
	for i, ctor := range ctors[:min(len(known), len(ctors))] {
		if had[ctor] && known[i] != ctor {
			return ctor, true
		}
	}
	return "", false
}

// usersOfCtors finds all that builds or matches a value of a datatype, and all above that.
func usersOfCtors(from store.Reader, data o1.ID) (*reordering, error) {
	found := &reordering{o1.RefSet{}, map[string]bool{}}
	for queue := []o1.ID{data}; len(queue) > 0; queue = queue[1:] {
		users, err := from.Dependents(queue[0])
		if err != nil {
			return nil, err
		}
		for _, id := range users {
			def, meta, err := target.Lookup(from, id)
			if err != nil {
				return nil, err
			}
			if found.stale[id] || queue[0] == data && !UsesCtors(def, data) {
				continue
			}
			found.stale[id], queue = true, append(queue, id)
			for _, name := range meta.AllNames() {
				if target.IsBound(from, name, id) {
					found.owed[name] = true
				}
			}
		}
	}
	return found, nil
}

// UsesCtors reports whether def itself builds or matches a value of a datatype.
func UsesCtors(def o1.Def, data o1.ID) (uses bool) {
	f, ok := def.(*o1.Func)
	if !ok {
		return false
	}
	visit := func(t o1.Term) bool {
		switch t := t.(type) {
		case *o1.Ctor:
			uses = uses || t.Data == data
		case *o1.Match:
			uses = uses || t.Data == data
		}
		return !uses
	}
	o1.Inspect(f.Body, visit)
	for _, p := range f.Props {
		o1.Inspect(p.Body, visit)
	}
	return uses
}

func reachesCtors(defs o1.Defs, id, data o1.ID) (bool, error) {
	cone, err := o1.Cone(defs, id)
	return slices.ContainsFunc(cone, func(member o1.ID) bool {
		def, _ := defs.Def(member) // which Cone has read
		return UsesCtors(def, data)
	}), err
}
