package target

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/o1"
)

// Props returns the property of t with the given name or index, or all of them for "".
func Props(env o1.Env, t Target, prop string) ([]int, error) {
	def, meta, err := Lookup(env, t.Hash)
	if err != nil {
		return nil, err
	}
	f, ok := def.(*o1.Func)
	if !ok {
		return nil, fmt.Errorf("%s: %w", t.Name, ErrNotFunction)
	}
	var names []string
	var found []int
	for i := range f.Props {
		names = append(names, meta.Naming(t.Name).PropName(i))
		if prop == "" || prop == names[i] || prop == strconv.Itoa(i) {
			found = append(found, i)
		}
	}
	switch {
	case prop == "" || len(found) == 1:
		return found, nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s has %d properties named %q; give an index, one of %v", t.Name, len(found), prop, found)
	}
	return nil, fmt.Errorf("%s has no property %q; it has: %s", t.Name, prop, cmp.Or(strings.Join(names, ", "), "none"))
}

// PropName returns what selects property i: its name, or its index if another
// property has that name too.
func PropName(naming o1.Naming, i int) string {
	name := naming.PropName(i)
	if first := slices.Index(naming.Props, name); first >= 0 && slices.Contains(naming.Props[first+1:], name) {
		return strconv.Itoa(i)
	}
	return name
}

// PropLabel returns how reports refer to a property: DEFINITION.PROPERTY.
func PropLabel(env o1.Env, ref o1.PropRef) string {
	name := o1.Label(env, ref.Def)
	meta, err := env.Meta(ref.Def)
	if err != nil {
		meta = &o1.Meta{}
	}
	return name + "." + PropName(meta.Naming(name), ref.Prop)
}
