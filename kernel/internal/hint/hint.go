// Package hint keeps the lemmas that an author offers to a proof (SPEC §7.2).
package hint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// ErrOwnHint refuses a hint at the function that it is for (SPEC §7.2).
var ErrOwnHint = errors.New("a function's own properties are lemmas for each other already, and none may be its own")

// A Hint offers one property's proof a lemma that the relevance filter of SPEC
// §7.2 might leave out.
type Hint struct {
	Prop  string     `json:"prop"`  // its index, if it shares its name
	Lemma string     `json:"lemma"` // as DEFINITION.PROPERTY
	Ref   o1.PropRef `json:"ref"`
	// Inert is set for as long as the lemma is not proven.
	Inert bool `json:"inert"`
}

// Hints are those of one function.
type Hints struct {
	target.Target
	Hints []Hint `json:"hints"`
}

// A Request lists, adds or removes hints.
type Request struct {
	Name string
	// Prop is a property's name or index. Only Remove can do without one.
	Prop string
	// Lemmas are properties of other functions, as DEFINITION.PROPERTY.
	Lemmas []string
	// Remove takes the Lemmas away, or with none, every hint.
	Remove bool
	// Caller, if set, is who asks through a registry. It may remove hints only from
	// a function whose name it could bind.
	Caller *submitter.Submitter
}

// Change changes a function's hints as req asks, and returns them all.
func Change(ctx context.Context, s *store.Store, req Request) (*Hints, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	t, err := target.Resolve(snap, req.Name)
	if err != nil {
		return nil, err
	}
	props, err := target.Props(snap, t, req.Prop)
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
		return Of(snap, t)
	case req.Prop == "" && !req.Remove:
		return nil, errors.New("a hint is for one property: name it")
	}
	var hints *Hints
	err = s.Update(ctx, func(tx *store.Tx) error {
		if err := req.checkCaller(s, tx, t.Hash); err != nil {
			return err
		}
		if err := tx.ChangeMeta(t.Hash, func(m *o1.Meta) { changeHints(m, props, lemmas, req.Remove) }); err != nil {
			return err
		}
		hints, err = Of(tx, t)
		return err
	})
	return hints, err
}

// checkCaller goes by the name that the function prints under, since anyone can give
// it a further one.
func (req Request) checkCaller(s *store.Store, tx *store.Tx, id o1.ID) error {
	if req.Caller == nil || !req.Remove {
		return nil
	}
	rules, rulesErr := ownership.Load(s)
	meta, metaErr := tx.Meta(id)
	if err := cmp.Or(rulesErr, metaErr); err != nil {
		return err
	}
	why, err := rules.Refusal(tx, meta.Name, req.Caller.Principal)
	if why != "" {
		return fmt.Errorf("only its owner may remove the hints of %s", meta.Name)
	}
	return err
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
		m.Hints[i] = slices.Compact(refs)
		if len(refs) == 0 {
			delete(m.Hints, i)
		}
	}
}

// Of returns the hints of t.
func Of(env store.Reader, t target.Target) (*Hints, error) {
	meta, err := env.Meta(t.Hash)
	if err != nil {
		return nil, err
	}
	hints := &Hints{Target: t, Hints: []Hint{}}
	for _, i := range slices.Sorted(maps.Keys(meta.Hints)) {
		for _, ref := range meta.Hints[i] {
			verdicts, err := evidence.Verdicts(env, target.Target{Hash: ref.Def})
			if err != nil && !errors.Is(err, o1.ErrNotFound) {
				return nil, err
			}
			proven := 0 <= ref.Prop && ref.Prop < len(verdicts) && (verdicts[ref.Prop].Method != "" || verdicts[ref.Prop].Standing)
			hints.Hints = append(hints.Hints, Hint{target.PropName(meta.Naming(t.Name), i), target.PropLabel(env, ref), ref, !proven})
		}
	}
	return hints, nil
}

// resolveProp reads DEFINITION.PROPERTY. Either name may have dots of its own.
func resolveProp(snap *store.Snapshot, name string) (o1.PropRef, error) {
	failure := fmt.Errorf("%q names no property: write DEFINITION.PROPERTY", name)
	for dot := len(name) - 2; dot > 0; dot-- {
		if name[dot] != '.' {
			continue
		}
		t, err := target.Resolve(snap, name[:dot])
		var props []int
		if err == nil {
			props, err = target.Props(snap, t, name[dot+1:])
		}
		if err == nil {
			return o1.PropRef{Def: t.Hash, Prop: props[0]}, nil
		}
		failure = err
	}
	return o1.PropRef{}, failure
}
