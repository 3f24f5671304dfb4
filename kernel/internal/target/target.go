// Package target turns the names and hash prefixes that a user gives into stored
// definitions, and runs a job on each so that one failure hides no other result.
package target

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Selection picks definitions from a store.
type Selection struct {
	// Names holds names, or else prefixes of hashes: four hex digits or more,
	// alone or as reports show them (#1a2b3c, name@1a2b3c).
	Names []string
	// All adds every bound name, also where several share a hash.
	All bool
}

// A Target is one selected definition, under the name that selected it.
type Target struct {
	Name string `json:"name"`
	Hash o1.ID  `json:"hash"`
}

// An UnknownNameError reports a name that selects nothing. It matches
// [o1.ErrNotFound].
type UnknownNameError struct {
	Name string
	Near string // a bound name that is spelt much like it, if there is one
}

func (e *UnknownNameError) Error() string {
	if e.Near != "" {
		return fmt.Sprintf("no definition named %q; did you mean %s?", e.Name, e.Near)
	}
	return fmt.Sprintf("no definition named %q", e.Name)
}

func (e *UnknownNameError) Unwrap() error { return o1.ErrNotFound }

// ErrNotFunction refuses a datatype where only a function will do.
var ErrNotFunction = errors.New("it is a datatype; only function definitions have properties")

// Resolve returns what s selects in a snapshot, in order and each name once.
func (s Selection) Resolve(snap *store.Snapshot) ([]Target, error) {
	names := s.Names
	if s.All {
		bound, err := snap.Names()
		if err != nil {
			return nil, err
		}
		names = slices.Concat(names, bound)
	}
	var targets []Target
	seen := map[Target]bool{}
	for _, name := range names {
		t, err := Resolve(snap, name)
		if err != nil {
			return nil, err
		}
		if !seen[t] {
			seen[t] = true
			targets = append(targets, t)
		}
	}
	return targets, nil
}

// MinPrefix is the fewest hex digits that are taken for a hash.
const MinPrefix = 4

// Resolve returns what one name or hash prefix selects.
func Resolve(snap *store.Snapshot, name string) (Target, error) {
	id, err := snap.Resolve(name)
	if !errors.Is(err, o1.ErrNotFound) {
		return Target{Name: name, Hash: id}, err
	}
	prefix := name[strings.LastIndexAny(name, "#@")+1:]
	if len(prefix) < MinPrefix || strings.Trim(prefix, "0123456789abcdef") != "" {
		return Target{}, unknownName(snap, name)
	}
	ids, err := snap.Objects()
	if err != nil {
		return Target{}, err
	}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id o1.ID) bool { return !strings.HasPrefix(id.String(), prefix) })
	switch len(ids) {
	case 0:
		return Target{}, unknownName(snap, name)
	case 1:
		return Target{Name: o1.Label(snap, ids[0]), Hash: ids[0]}, nil
	}
	return Target{}, fmt.Errorf("%d hashes start with %s, such as #%s and #%s; give more digits",
		len(ids), prefix, ids[0].Short(), ids[1].Short())
}

func unknownName(snap *store.Snapshot, name string) error {
	names, err := snap.Names()
	if err != nil {
		return err
	}
	return &UnknownNameError{Name: name, Near: text.Nearest(name, names)}
}

// Funcs is like Resolve for work that only functions take. It skips the
// datatypes that All selects, and one that is named is [ErrNotFunction].
func (s Selection) Funcs(snap *store.Snapshot) ([]Target, error) {
	named, err := Selection{Names: s.Names}.Resolve(snap)
	if err != nil {
		return nil, err
	}
	// A damaged object is left in, for the work on it to report.
	isData := func(t Target) bool {
		def, _ := snap.Def(t.Hash)
		_, ok := def.(*o1.Data)
		return ok
	}
	if i := slices.IndexFunc(named, isData); i >= 0 {
		return nil, fmt.Errorf("%s: %w", named[i].Name, ErrNotFunction)
	}
	targets, err := s.Resolve(snap)
	return slices.DeleteFunc(targets, isData), err
}

// Bound is [Selection.Resolve] for work on names, which a superseded definition
// no longer has.
func Bound(snap *store.Snapshot, sel Selection) ([]Target, error) {
	targets, err := sel.Resolve(snap)
	for _, t := range targets {
		if !IsBound(snap, t.Name, t.Hash) {
			return nil, fmt.Errorf("%s is superseded; give a name that is bound", t.Name)
		}
	}
	return targets, err
}

// IsBound reports whether name now points at id.
func IsBound(names o1.Names, name string, id o1.ID) bool {
	now, err := names.Resolve(name)
	return err == nil && now == id
}

// Lookup returns a stored definition with its metadata.
func Lookup(env o1.Env, id o1.ID) (o1.Def, *o1.Meta, error) {
	def, err := env.Def(id)
	if err != nil {
		return nil, nil, err
	}
	meta, err := env.Meta(id)
	return def, meta, err
}

// Definition returns t with the vocabulary that its name gave it.
func Definition(env o1.Env, t Target) (*syntax.Definition, error) {
	def, meta, err := Lookup(env, t.Hash)
	if err != nil {
		return nil, err
	}
	return &syntax.Definition{Name: t.Name, Def: def, ID: t.Hash, Naming: meta.Naming(t.Name)}, nil
}

// SpeltOut returns the object whose hash word spells as reports do, unless word is a
// bound name. Its Name is the one that it was last put under.
func SpeltOut(snap *store.Snapshot, word string) (Target, bool) {
	if !spelling.MatchString(word) {
		return Target{}, false
	}
	t, err := Resolve(snap, word)
	if err != nil || IsBound(snap, word, t.Hash) {
		return Target{}, false
	}
	meta, err := snap.Meta(t.Hash)
	if err != nil {
		return Target{}, false
	}
	return Target{Name: meta.Name, Hash: t.Hash}, true
}

var spelling = regexp.MustCompile(`(^|[#@])[0-9a-f]{12,64}$`)
