package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// ErrOwnHint refuses a hint at the function that it is for (SPEC §7.2).
var ErrOwnHint = errors.New("a function's own properties are lemmas for each other already, and none may be its own")

// A Hint offers one property's proof a lemma that the relevance filter of SPEC
// §7.2 might leave out.
type Hint struct {
	Prop  string     `json:"prop"`
	Lemma string     `json:"lemma"` // as DEFINITION.PROPERTY
	Ref   o1.PropRef `json:"ref"`
	// Inert is set for as long as the lemma is not proven.
	Inert bool `json:"inert"`
}

// Hints are those of one function.
type Hints struct {
	Target
	Hints []Hint `json:"hints"`
}

// A HintRequest lists, adds or removes hints.
type HintRequest struct {
	Name string
	// Prop is a property's name or index. Only Remove can do without one.
	Prop string
	// Lemmas are properties of other functions, as DEFINITION.PROPERTY.
	Lemmas []string
	// Remove takes the Lemmas away, or with none, every hint.
	Remove bool
}

// Hint changes a function's hints as req asks, and returns them all. Hints are
// metadata: they change no hash, and add nothing to the journal.
func (k *Kernel) Hint(ctx context.Context, req HintRequest) (*Hints, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	t, err := target.Resolve(snap, req.Name)
	if err != nil {
		return nil, err
	}
	props, err := namedProps(snap, t, req.Prop)
	if err != nil {
		return nil, err
	}
	var lemmas []o1.PropRef
	for _, name := range req.Lemmas {
		ref, err := resolveProp(snap, name)
		if err != nil {
			return nil, err
		}
		if ref.Def == t.Hash && !req.Remove {
			return nil, fmt.Errorf("%s: %w", name, ErrOwnHint)
		}
		lemmas = append(lemmas, ref)
	}
	switch {
	case len(lemmas) == 0 && !req.Remove:
		return hintsOf(snap, t)
	case req.Prop == "" && !req.Remove:
		return nil, errors.New("a hint is for one property: name it")
	}
	var hints *Hints
	err = k.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.ChangeMeta(t.Hash, func(m *o1.Meta) { changeHints(m, props, lemmas, req.Remove) }); err != nil {
			return err
		}
		hints, err = hintsOf(tx, t)
		return err
	})
	return hints, err
}

// changeHints keeps each list a set, in canonical order.
func changeHints(m *o1.Meta, props []int, lemmas []o1.PropRef, remove bool) {
	if m.Hints == nil {
		m.Hints = map[int][]o1.PropRef{}
	}
	for _, i := range props {
		refs := slices.DeleteFunc(slices.Clone(m.Hints[i]), func(ref o1.PropRef) bool {
			return len(lemmas) == 0 || slices.Contains(lemmas, ref)
		})
		if !remove {
			refs = append(refs, lemmas...)
		}
		slices.SortFunc(refs, func(a, b o1.PropRef) int { return cmp.Or(a.Def.Compare(b.Def), a.Prop-b.Prop) })
		if m.Hints[i] = slices.Compact(refs); len(refs) == 0 {
			delete(m.Hints, i)
		}
	}
}

func hintsOf(env o1.Env, t Target) (*Hints, error) {
	meta, err := env.Meta(t.Hash)
	if err != nil {
		return nil, err
	}
	hints := &Hints{Target: t, Hints: []Hint{}}
	for _, i := range slices.Sorted(maps.Keys(meta.Hints)) {
		for _, ref := range meta.Hints[i] {
			target, err := env.Meta(ref.Def)
			if err != nil && !errors.Is(err, o1.ErrNotFound) {
				return nil, err
			}
			inert := err != nil || !slices.Contains(target.ProvenProps, ref.Prop)
			hints.Hints = append(hints.Hints, Hint{meta.Naming(t.Name).PropName(i), propLabel(env, ref), ref, inert})
		}
	}
	return hints, nil
}

// propLabel returns how reports refer to a property: DEFINITION.PROPERTY.
func propLabel(env o1.Env, ref o1.PropRef) string {
	name := o1.Label(env, ref.Def)
	meta, err := env.Meta(ref.Def)
	if err != nil {
		meta = &o1.Meta{}
	}
	return name + "." + meta.Naming(name).PropName(ref.Prop)
}

// namedProps returns the property of t with the given name or index, or all of
// them for "".
func namedProps(env o1.Env, t Target, prop string) ([]int, error) {
	def, meta, err := target.Lookup(env, t.Hash)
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
		if names = append(names, meta.Naming(t.Name).PropName(i)); prop == "" || prop == names[i] || prop == strconv.Itoa(i) {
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

// resolveProp reads DEFINITION.PROPERTY. Either name may have dots of its own.
func resolveProp(snap *store.Snapshot, name string) (o1.PropRef, error) {
	failure := fmt.Errorf("%q names no property: write DEFINITION.PROPERTY", name)
	for dot := len(name) - 2; dot > 0; dot-- {
		if name[dot] != '.' {
			continue
		}
		t, err := target.Resolve(snap, name[:dot])
		if err == nil {
			var props []int
			if props, err = namedProps(snap, t, name[dot+1:]); err == nil {
				return o1.PropRef{Def: t.Hash, Prop: props[0]}, nil
			}
		}
		failure = err
	}
	return o1.PropRef{}, failure
}
