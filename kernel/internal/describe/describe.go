// Package describe shows stored definitions to a reader: a summary, a projection, source
// text, a diff, what depends on one, and the slice of context that an author needs.
package describe

import (
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/mutation"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An Info sums up what a store knows of one definition.
type Info struct {
	target.Target
	evidence.Tally
	// Headline is the assurance as one line of text.
	Headline    string         `json:"headline"`
	Kind        string         `json:"kind"` // "data" or "func"
	Ctors       int            `json:"ctors,omitempty"`
	Level       o1.Level       `json:"level"`
	Guarantee   string         `json:"guarantee"`
	Termination o1.Termination `json:"termination,omitempty"`
	// Argued says that a proof on record shows the function to end, which Termination,
	// the verdict of SPEC §6.1, does not count.
	Argued      bool            `json:"termination_argued,omitempty"`
	Confinement string          `json:"confinement,omitempty"`
	Score       *mutation.Score `json:"score,omitempty"` // nil for a datatype
	// Findings are the counterexamples that Level does not reflect.
	Findings []evidence.Finding `json:"counterexamples,omitempty"`
}

// Ends says in words whether the function is known to end on every input.
func (i Info) Ends() string {
	switch i.Termination {
	case o1.Nonrecursive:
		return "total (non-recursive, all callees total)"
	case o1.Structural:
		return "total (structural recursion)"
	case o1.Measure:
		return "total (integer ranking function, Z3-verified)"
	}
	return "not proven total (fuel-bounded at runtime)"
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

// Summary sums up t.
func Summary(snap *store.Snapshot, t target.Target) (Info, error) {
	def, meta, err := target.Lookup(snap, t.Hash)
	if err != nil {
		return Info{}, err
	}
	info := Info{Target: t, Kind: def.Kind(), Level: meta.Guarantee.Level, Guarantee: meta.Guarantee.String()}
	if data, ok := def.(*o1.Data); ok {
		info.Ctors, info.Tally, info.Headline = len(data.Ctors), evidence.TallyOf(meta, nil), info.Guarantee
		return info, nil
	}
	ev, err := evidence.Read(snap, t.Hash)
	if err != nil {
		return Info{}, err
	}
	info.Termination, info.Confinement = meta.Termination, examine.CapabilitiesText(meta)
	info.Argued = evidence.Argued(snap, t.Hash)
	info.Score, info.Findings = mutation.ScoreOf(t.Hash, meta), ev.Written(snap, t.Hash, meta.Naming(t.Name))
	info.Tally = evidence.TallyOf(meta, ev.Verdicts(meta, t.Name, len(def.(*o1.Func).Props)))
	info.Headline = evidence.Headline(meta, info.Tally, info.Findings)
	return info, nil
}

// Project shows t in the vocabulary of the name that selected it.
func Project(snap *store.Snapshot, t target.Target, withBody bool) (Projection, error) {
	info, err := Summary(snap, t)
	if err != nil {
		return Projection{}, err
	}
	def, meta, err := target.Lookup(snap, t.Hash)
	if err != nil {
		return Projection{}, err
	}
	p, env := Projection{Info: info}, history.Vocabulary(snap, []string{t.Name}, o1.Deps(def))
	for _, dep := range o1.Deps(def) {
		// Printing would fall back on the hash, and hide damaged metadata.
		if _, err := snap.Meta(dep); err != nil {
			return Projection{}, err
		}
		p.Deps = append(p.Deps, o1.Label(env, dep))
	}
	slices.Sort(p.Deps)
	printer := syntax.Printer{Env: env, Name: t.Name, Naming: meta.Naming(t.Name)}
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
	target.Target
	// Dependents are in ascending order of hash, and include superseded
	// definitions, as name@hash (SPEC §8.3).
	Dependents []target.Target `json:"dependents"`
	// Warnings name what uses an earlier version of the name instead.
	Warnings []*syntax.Error `json:"warnings,omitempty"`
}

// DependentsOf finds what refers directly to t.
func DependentsOf(snap *store.Snapshot, t target.Target) (Dependents, error) {
	ids, err := snap.Dependents(t.Hash)
	if err != nil {
		return Dependents{}, err
	}
	found := Dependents{Target: t, Dependents: []target.Target{}}
	for _, id := range ids {
		if _, err := snap.Meta(id); err != nil {
			return Dependents{}, err
		}
		found.Dependents = append(found.Dependents, target.Target{Name: o1.Label(snap, id), Hash: id})
	}
	if target.IsBound(snap, t.Name, t.Hash) {
		found.Warnings = history.LeftBehind(snap, t, o1.ID{})
	}
	return found, nil
}

// TotalitySuffix returns what follows a guarantee in a one-line report. argued is as in [Info].
func TotalitySuffix(t o1.Termination, argued bool) string {
	switch {
	case argued:
		return " · total by proof"
	case t.Total():
		return " · total"
	case t == "":
		return ""
	}
	return " · termination unproven"
}
