package kernel

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// bindersDir keeps the names of properties' binders, which are no part of an
// object or of its metadata (SPEC §9). A file for each definition would add half
// to the writes of a put, so there is one for each put, named after its first
// journal entry. The names are only for show: the folder can be deleted.
const bindersDir = "binders"

// binderNames holds, for each function, the names of each property's binders.
type binderNames map[o1.ID][][]string

// binders returns the names of the binders of c's properties, as its source has them.
func (c *candidate) binders() (names [][]string) {
	for i := 0; c.Source != nil && i < len(c.tests); i++ {
		_, binders := c.Source.Prop(i)
		names = append(names, binders)
	}
	return names
}

// keepBinders stores the binder names of the reports that bound a name.
func keepBinders(tx *store.Tx, reports []PutReport) error {
	names := binderNames{}
	for _, r := range reports {
		if r.Bound() && slices.ContainsFunc(r.binders, func(binders []string) bool { return len(binders) > 0 }) {
			names[r.Hash] = r.binders
		}
	}
	if len(names) == 0 {
		return nil
	}
	raw, err := json.Marshal(names)
	tx.WriteFile(path.Join(bindersDir, fmt.Sprintf("%012d.json", reports[0].JournalPosition)), raw)
	return err
}

// A binderIndex finds stored binder names. It reads files from the latest back,
// and only as far as it has to. It is safe for concurrent use.
type binderIndex struct {
	from store.Reader

	mu     sync.Mutex
	unread []string
	known  binderNames // nil until the folder is listed
}

// of returns the names of the binders of a property, or nil. A file that cannot
// be read is as good as none.
func (x *binderIndex) of(ref o1.PropRef) []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.known == nil {
		x.known = binderNames{}
		x.unread, _ = x.from.ReadDir(bindersDir)
	}
	for x.known[ref.Def] == nil && len(x.unread) > 0 {
		latest := len(x.unread) - 1
		var names binderNames
		if raw, err := x.from.ReadFile(path.Join(bindersDir, x.unread[latest])); err == nil && json.Unmarshal(raw, &names) == nil {
			for id, props := range names {
				if x.known[id] == nil {
					x.known[id] = props
				}
			}
		}
		x.unread = x.unread[:latest]
	}
	return propBinders(x.known[ref.Def], ref.Prop)
}

// ofAll is like of for each property of the definition id.
func (x *binderIndex) ofAll(id o1.ID, def o1.Def) [][]string {
	f, ok := def.(*o1.Func)
	if !ok {
		return nil
	}
	names := make([][]string, len(f.Props))
	for i, p := range f.Props {
		if len(p.Binders) > 0 {
			names[i] = x.of(o1.PropRef{Def: id, Prop: i})
		}
	}
	return names
}

func propBinders(props [][]string, i int) []string {
	if i < len(props) {
		return props[i]
	}
	return nil
}
