// Package propose writes the parts of a certificate that every search needs: the
// names, the citations and the definitions that it carries. It is not trusted.
package propose

import (
	"maps"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/theorem"
)

// A Namer finds what an environment calls the bare definitions of one goal. It
// walks from the goal no further than it must.
type Namer struct {
	// Used has the names given so far. Those that it starts with are kept.
	Used map[o1.ID][]string

	env     o1.Env
	ledger  *theorem.Ledger
	todo    []o1.ID
	seen    map[o1.ID]bool
	sources map[o1.ID]o1.ID // for each bare hash, the first definition that has it
	lemmas  []*theorem.Theorem
}

// NewNamer returns a Namer that has yet to be told where to start.
func NewNamer(env o1.Env, l *theorem.Ledger, used map[o1.ID][]string) *Namer {
	n := &Namer{Used: map[o1.ID][]string{}, env: env, ledger: l, seen: map[o1.ID]bool{}, sources: map[o1.ID]o1.ID{}}
	maps.Copy(n.Used, used)
	return n
}

// From lets n name the given definitions and what their bodies reach.
func (n *Namer) From(ids ...o1.ID) { n.todo = append(n.todo, ids...) }

// FromProps is From for all that some properties mention.
func (n *Namer) FromProps(refs ...o1.PropRef) {
	for _, ref := range refs {
		if prop, err := claim.Detach(n.env, ref); err == nil {
			mentioned := o1.RefSet{}
			mentioned.AddProp(prop)
			n.From(ref.Def)
			n.From(mentioned.Sorted()...)
		}
	}
}

// FromLemmas is From for all that some theorems are about.
func (n *Namer) FromLemmas(lemmas ...*theorem.Theorem) { n.lemmas = append(n.lemmas, lemmas...) }

// Names returns the name of a bare definition, and then those of its constructors.
func (n *Namer) Names(bare o1.ID) []string {
	if names, ok := n.Used[bare]; ok {
		return names
	}
	names := n.lookup(bare)
	if names != nil {
		n.Used[bare] = names
	}
	return names
}

func (n *Namer) lookup(bare o1.ID) []string {
	if _, err := o1.LookupData(n.ledger.Claims(), bare); err == nil {
		if names := Names(n.env, bare); names != nil {
			return names
		}
	} else if id, ok := n.source(bare); ok {
		return Names(n.env, id)
	}
	for _, t := range n.lemmas {
		if names := t.Certificate().Names[bare]; names != nil {
			return names
		}
	}
	return nil
}

func (n *Namer) source(bare o1.ID) (o1.ID, bool) {
	for next := 0; ; {
		if id, ok := n.sources[bare]; ok {
			return id, true
		}
		switch {
		case len(n.todo) > 0:
			n.visit()
		case next < len(n.lemmas):
			n.FromProps(n.ledger.Props(n.lemmas[next].Key())...)
			next++
		default:
			return o1.ID{}, false
		}
	}
}

func (n *Namer) visit() {
	id := n.todo[0]
	n.todo = n.todo[1:]
	f, err := o1.LookupFunc(n.env, id)
	if n.seen[id] || err != nil {
		return
	}
	n.seen[id] = true
	if bare, err := n.ledger.Claims().Strip(n.env, id); err == nil && n.sources[bare].IsZero() {
		n.sources[bare] = id
	}
	callees := o1.RefSet{}
	callees.AddTerm(f.Body)
	n.From(callees.Sorted()...)
}

// Names returns the names that SPEC §7.1 gives a stored definition and its constructors.
func Names(env o1.Env, id o1.ID) []string {
	if _, err := o1.LookupFunc(env, id); err == nil {
		return []string{o1.Label(env, id)}
	}
	meta, err := env.Meta(id)
	if err != nil || meta.Name == "" {
		return nil
	}
	return append([]string{meta.Name}, meta.CtorNames...)
}

// PropName reads like "reverse.twice".
func PropName(env o1.Env, ref o1.PropRef) string {
	function := o1.Label(env, ref.Def)
	return function + "." + PropLabel(env, function, ref)
}

// PropLabel returns what a property is called under one name of its function.
func PropLabel(env o1.Env, function string, ref o1.PropRef) string {
	var naming o1.Meta
	if meta, err := env.Meta(ref.Def); err == nil {
		naming.PropNames = meta.Naming(function).Props
	}
	return naming.PropName(ref.Prop)
}

// Prop undoes PropName. Either part of a name may have dots of its own.
func Prop(env o1.Env, name string) (ref o1.PropRef, ok bool) {
	for i := range len(name) {
		if name[i] != '.' {
			continue
		}
		id, err := env.Resolve(name[:i])
		if err != nil {
			continue
		}
		if meta, err := env.Meta(id); err == nil {
			if n := slices.Index(meta.Naming(name[:i]).Props, name[i+1:]); n >= 0 {
				return o1.PropRef{Def: id, Prop: n}, true
			}
		}
	}
	return ref, false
}

// Env returns env with the bare definitions of a ledger in it, under the given
// names. It is for printing.
func Env(env o1.Env, l *theorem.Ledger, names map[o1.ID][]string) *o1.Memory {
	named := o1.NewMemory(withBare{env, l.Claims()})
	for _, id := range slices.SortedFunc(maps.Keys(names), o1.ID.Compare) {
		if _, bound := o1.BoundName(env, id); !bound && len(names[id]) > 0 {
			named.SetMeta(id, &o1.Meta{Name: names[id][0], CtorNames: names[id][1:]})
			named.Bind(names[id][0], id)
		}
	}
	return named
}

type withBare struct {
	o1.Env
	claims *claim.Index
}

func (e withBare) Def(id o1.ID) (o1.Def, error) {
	if d, err := e.claims.Def(id); err == nil {
		return d, nil
	}
	return e.Env.Def(id)
}
