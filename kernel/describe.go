package kernel

import (
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An Info sums up what a store knows of one definition.
type Info struct {
	Target
	Kind        string         `json:"kind"` // "data" or "func"
	Ctors       int            `json:"ctors,omitempty"`
	Level       o1.Level       `json:"level"`
	Guarantee   string         `json:"guarantee"`
	Termination o1.Termination `json:"termination,omitempty"`
	Confinement string         `json:"confinement,omitempty"`
	Score       *Score         `json:"score,omitempty"` // nil for a datatype
	// Findings are the counterexamples that Level does not reflect.
	Findings []Finding `json:"counterexamples,omitempty"`
}

// A Projection is a definition as it is shown for reading. It is not source.
type Projection struct {
	Info
	// Signature is a function's name and type, or a datatype's declaration.
	Signature string   `json:"signature"`
	Body      string   `json:"body,omitempty"`
	Props     []string `json:"props,omitempty"`
	Deps      []string `json:"deps,omitempty"` // direct, and sorted
}

// List sums up the selected definitions.
func (k *Kernel) List(sel Selection) ([]Info, error) { return each(k, sel, describe) }

// Get shows the selected definitions.
func (k *Kernel) Get(sel Selection) ([]Projection, error) {
	return each(k, sel, func(snap *store.Snapshot, t Target) (Projection, error) {
		return project(snap, t, true)
	})
}

// lookup returns a stored definition with its metadata.
func lookup(env o1.Env, id o1.ID) (o1.Def, *o1.Meta, error) {
	def, err := env.Def(id)
	if err != nil {
		return nil, nil, err
	}
	meta, err := env.Meta(id)
	return def, meta, err
}

func describe(snap *store.Snapshot, t Target) (Info, error) {
	def, meta, err := lookup(snap, t.Hash)
	if err != nil {
		return Info{}, err
	}
	info := Info{Target: t, Kind: def.Kind(), Level: meta.Guarantee.Level, Guarantee: meta.Guarantee.String()}
	if data, ok := def.(*o1.Data); ok {
		info.Ctors = len(data.Ctors)
		return info, nil
	}
	ev, err := ReadEvidence(snap, t.Hash)
	if err != nil {
		return Info{}, err
	}
	info.Termination, info.Confinement = meta.Termination, capabilitiesText(meta)
	info.Score, info.Findings = scoreOf(t.Hash, meta), ev.findings(meta.Naming(t.Name))
	return info, nil
}

// project shows t in the vocabulary of the name that selected it.
func project(snap *store.Snapshot, t Target, withBody bool) (Projection, error) {
	info, err := describe(snap, t)
	if err != nil {
		return Projection{}, err
	}
	def, meta, err := lookup(snap, t.Hash)
	if err != nil {
		return Projection{}, err
	}
	p := Projection{Info: info}
	for _, dep := range o1.Deps(def) {
		// Printing would fall back on the hash, and hide damaged metadata.
		if _, err := snap.Meta(dep); err != nil {
			return Projection{}, err
		}
		p.Deps = append(p.Deps, o1.Label(snap, dep))
	}
	slices.Sort(p.Deps)
	printer := syntax.Printer{Env: snap, Name: t.Name, Naming: meta.Naming(t.Name)}
	switch def := def.(type) {
	case *o1.Data:
		p.Signature = printer.Data(def)
	case *o1.Func:
		p.Signature = printer.Signature(def)
		if withBody {
			p.Body = printer.Body(def.Body)
		}
		for i, prop := range def.Props {
			p.Props = append(p.Props, printer.Prop(i, prop))
		}
	}
	return p, nil
}

// Dependents lists what refers directly to one definition.
type Dependents struct {
	Target
	// Dependents are in ascending order of hash, and include superseded
	// definitions, as name@hash (SPEC §8.3).
	Dependents []Target `json:"dependents"`
	// Warnings name what uses an earlier version of the name instead.
	Warnings []*syntax.Error `json:"warnings,omitempty"`
}

// Dependents finds what refers directly to each selected definition.
func (k *Kernel) Dependents(sel Selection) ([]Dependents, error) {
	return each(k, sel, func(snap *store.Snapshot, t Target) (Dependents, error) {
		ids, err := snap.Dependents(t.Hash)
		if err != nil {
			return Dependents{}, err
		}
		found := Dependents{Target: t, Dependents: []Target{}}
		for _, id := range ids {
			if _, err := snap.Meta(id); err != nil {
				return Dependents{}, err
			}
			found.Dependents = append(found.Dependents, Target{Name: o1.Label(snap, id), Hash: id})
		}
		if stillBound(snap, t.Name, t.Hash) == nil {
			found.Warnings = leftBehind(snap, t, o1.ID{})
		}
		return found, nil
	})
}
