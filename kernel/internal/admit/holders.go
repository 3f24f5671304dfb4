package admit

import (
	"github.com/oath/oath/o1"
)

// holders remembers, through one update, which type name each constructor goes to. To
// look afresh each time is quadratic in the datatypes that share a constructor.
type holders map[string]holder

type holder struct {
	name  string
	data  o1.ID
	index int
}

func (h holders) find(finder *o1.CtorFinder, ctor string) (found holder, err error) {
	if known, ok := h[ctor]; ok {
		return known, nil
	}
	found.name, found.data, found.index, err = finder.Holder(ctor)
	if err == nil {
		h[ctor] = found
	}
	return found, err
}

// noteBinding takes in a name that is about to be bound.
func (h holders) noteBinding(a *Attempt) {
	if len(h) == 0 {
		return
	}
	if before, err := a.Tx.Meta(a.Bound); err == nil {
		for _, ctor := range before.Naming(a.Name).Ctors {
			if h[ctor].name == a.Name {
				delete(h, ctor)
			}
		}
	}
	for i, ctor := range a.written.Naming(a.Name).Ctors {
		if a.Name < h[ctor].name {
			h[ctor] = holder{a.Name, a.ID, i}
		}
	}
}
