// Package binder keeps the names of properties' binders, which are no part of an
// object or of its metadata (SPEC §9). They are only for show: their folder can be
// deleted.
package binder

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// dir has a file for each put, named after its first journal entry. One for each
// definition would add half to the writes of a put.
const dir = "binders"

// Names holds, for each function, the names of each property's binders.
type Names map[o1.ID][][]string

// Keep stores the names of a put whose first entry has the given position.
func Keep(tx *store.Tx, position int64, names Names) error {
	maps.DeleteFunc(names, func(_ o1.ID, props [][]string) bool { return len(slices.Concat(props...)) == 0 })
	if len(names) == 0 {
		return nil
	}
	raw, err := json.Marshal(names)
	tx.WriteFile(path.Join(dir, fmt.Sprintf("%012d.json", position)), raw)
	return err
}

// An Index finds stored binder names. It reads files from the latest back,
// and only as far as it has to. It is safe for concurrent use.
type Index struct {
	from store.Reader

	mu     sync.Mutex
	unread []string
	known  Names // nil until the folder is listed
}

// NewIndex returns an index of the names in a store.
func NewIndex(from store.Reader) *Index { return &Index{from: from} }

// Of returns the names of the binders of a property, or nil. A file that cannot
// be read is as good as none.
func (x *Index) Of(ref o1.PropRef) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.known == nil {
		x.known = Names{}
		x.unread, _ = x.from.ReadDir(dir)
	}
	for x.known[ref.Def] == nil && len(x.unread) > 0 {
		latest := len(x.unread) - 1
		var names Names
		raw, _ := x.from.ReadFile(path.Join(dir, x.unread[latest]))
		if json.Unmarshal(raw, &names) == nil {
			for id, props := range names {
				if x.known[id] == nil {
					x.known[id] = props
				}
			}
		}
		x.unread = x.unread[:latest]
	}
	if props := x.known[ref.Def]; ref.Prop < len(props) {
		return props[ref.Prop]
	}
	return nil
}

// OfAll is like Of for each property of the definition id.
func (x *Index) OfAll(id o1.ID, def o1.Def) [][]string {
	f, ok := def.(*o1.Func)
	if !ok {
		return nil
	}
	names := make([][]string, len(f.Props))
	for i, p := range f.Props {
		if len(p.Binders) > 0 {
			names[i] = x.Of(o1.PropRef{Def: id, Prop: i})
		}
	}
	return names
}
