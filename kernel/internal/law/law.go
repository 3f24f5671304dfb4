// Package law searches a store by what its functions promise: it finds those that state
// a property, whatever they call it and whichever basic types it is stated over. It also
// searches by type and by words.
package law

import (
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// A Search looks for the definitions that satisfy one function's properties.
type Search struct {
	Query string       `json:"query"`
	By    SearchMethod `json:"by"`
	Props []PropSearch `json:"props"`
}

// A SearchMethod says how a [Search] was made.
type SearchMethod string

// The methods.
const (
	ByName  SearchMethod = "name"    // by the shape of a stored function's properties
	BySpec  SearchMethod = "spec"    // by the shape of the properties in source
	ByProof SearchMethod = "implies" // by proving the properties in source
)

// A PropSearch is the part of a [Search] for one property.
type PropSearch struct {
	Name string `json:"name"`
	// Key is the hash of the property's shape, and Level what is known of it for
	// the query's own body. Neither is set by proof.
	Key     o1.ID    `json:"key,omitzero"`
	Level   o1.Level `json:"level,omitempty"`
	Matches []Match  `json:"matches"`
}

// A Match is a named function that states, or provably has, a property.
type Match struct {
	target.Target
	Prop string `json:"prop,omitempty"` // what it calls the property
	// Level is tested, proven, or falsified if it has a known counterexample.
	Level  o1.Level `json:"level"`
	Method string   `json:"method,omitempty"` // of the proof that the search made
}

// Find looks for other functions that state the properties of the selected ones,
// whatever they call them and whichever basic types they are stated over.
func Find(snap *store.Snapshot, sel target.Selection) ([]Search, error) {
	index, err := indexProps(snap)
	if err != nil {
		return nil, err
	}
	searches, err := target.EachFunc(snap, sel, func(t target.Target, f *o1.Func) (Search, error) {
		if len(f.Props) == 0 && slices.Contains(sel.Names, t.Name) {
			return Search{}, errNoQuery
		}
		own, err := statedProps(snap, t, f)
		return index.search(ByName, t, own), err
	})
	return slices.DeleteFunc(searches, func(s Search) bool { return len(s.Props) == 0 }), err
}

var errNoQuery = errors.New("it has no properties to query on")

// FindSpec is like Find for the functions in a source file. Their bodies need
// only typecheck, and nothing is stored.
func FindSpec(snap *store.Snapshot, src examine.Source) ([]Search, error) {
	queries, err := Queries(o1.NewMemory(snap), src)
	if err != nil {
		return nil, err
	}
	index, err := indexProps(snap)
	if err != nil {
		return nil, err
	}
	var searches []Search
	for _, q := range queries {
		var props []statedProp
		for i, p := range q.Def.(*o1.Func).Props {
			props = append(props, statedProp{key: shapeOf(p), Match: Match{Prop: q.Naming.Props[i], Level: o1.Tested}})
		}
		searches = append(searches, index.search(BySpec, target.Target{Name: q.Name}, props))
	}
	return searches, nil
}

// Queries defines the forms of src in env, and returns those that have properties.
func Queries(env *o1.Memory, src examine.Source) (queries []*syntax.Definition, _ error) {
	forms, _ := examine.Parse(src)
	for _, form := range forms {
		def, err := form.Elaborate(env)
		if err == nil {
			_, err = env.Define(def.Name, def.Def, def.Naming)
		}
		if err != nil {
			return nil, err
		}
		if len(def.Naming.Props) > 0 {
			queries = append(queries, def)
		}
	}
	if len(queries) == 0 {
		return nil, errors.New("the source has no defn with properties to query on")
	}
	return queries, nil
}

// shapeOf returns the hash of p with the basic types of its binders replaced by
// type variables, numbered by first appearance.
func shapeOf(p o1.Prop) o1.ID {
	var seen []o1.Basic
	var generalise func(ts []o1.Type) []o1.Type
	generalise = func(ts []o1.Type) (general []o1.Type) {
		for _, t := range ts {
			if basic, ok := t.(o1.Basic); ok {
				if !slices.Contains(seen, basic) {
					seen = append(seen, basic)
				}
				t = o1.TypeVar(slices.Index(seen, basic))
			}
			general = append(general, o1.RebuildType(t, generalise(o1.TypeChildren(t))))
		}
		return general
	}
	// Only a property that this makes larger than any object has no encoding.
	// Such ones would share a key.
	encoded, _ := o1.EncodeProp(o1.Prop{Binders: generalise(p.Binders), Body: p.Body})
	return sha256.Sum256(encoded)
}

// A statedProp is one property of a named function, with the hash of its shape.
type statedProp struct {
	key o1.ID
	Match
}

func statedProps(snap *store.Snapshot, t target.Target, f *o1.Func) ([]statedProp, error) {
	verdicts, err := evidence.Verdicts(snap, t)
	if err != nil {
		return nil, err
	}
	props := make([]statedProp, len(f.Props))
	for i, p := range f.Props {
		props[i] = statedProp{key: shapeOf(p), Match: Match{Target: t, Prop: verdicts[i].Name, Level: o1.Tested}}
		if slices.Contains([]smt.Verdict{smt.Falsified, smt.Refuted, smt.Faults}, verdicts[i].Verdict) {
			props[i].Level = o1.Falsified
		} else if verdicts[i].Proven() {
			props[i].Level = o1.Proven
		}
	}
	return props, nil
}

// A propIndex holds the properties of all named functions, by shape.
type propIndex map[o1.ID][]Match

func indexProps(snap *store.Snapshot) (propIndex, error) {
	all, err := target.EachFunc(snap, target.Selection{All: true}, func(t target.Target, f *o1.Func) ([]statedProp, error) { return statedProps(snap, t, f) })
	index := propIndex{}
	for _, p := range slices.Concat(all...) {
		index[p.key] = append(index[p.key], p.Match)
	}
	return index, err
}

// search looks up each distinct one of a query's properties.
func (index propIndex) search(by SearchMethod, query target.Target, props []statedProp) Search {
	s := Search{Query: query.Name, By: by}
	seen := o1.RefSet{}
	for _, p := range props {
		if !seen[p.key] {
			seen[p.key] = true
			others := slices.DeleteFunc(append([]Match{}, index[p.key]...), func(m Match) bool { return m.Hash == query.Hash })
			s.Props = append(s.Props, PropSearch{Name: p.Prop, Key: p.key, Level: p.Level, Matches: others})
		}
	}
	return s
}
