package o1

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Meta is what a store knows about one definition, outside its identity
// (SPEC §8.1, §9). Its JSON form is the file meta/<hash>.json.
//
// Names belong to an alias: the top-level ones are those of the latest put,
// and Aliases keeps the earlier ones. Verdicts belong to the hash.
type Meta struct {
	Name         string            `json:"name"`
	TypeVarNames []string          `json:"tyvar_names,omitempty"`
	CtorNames    []string          `json:"ctor_names,omitempty"`
	PropNames    []string          `json:"prop_names,omitempty"`
	Aliases      map[string]Naming `json:"aliases,omitempty"`

	Guarantee        Guarantee   `json:"guarantee"`
	MutantsKilled    int         `json:"mutants_killed,omitempty"`
	MutantsTotal     int         `json:"mutants_total,omitempty"`
	MutationCampaign string      `json:"mutation_campaign,omitempty"` // digest of SPEC §11
	Waivers          []Waiver    `json:"waived_mutants,omitempty"`
	Termination      Termination `json:"termination,omitempty"`

	SpecAuthor string `json:"spec_author,omitempty"`
	BodyAuthor string `json:"body_author,omitempty"`
	Author     string `json:"author,omitempty"`

	ParamNames  []string          `json:"param_names,omitempty"`
	Confinement []Confinement     `json:"confinement,omitempty"`
	ProvenProps []int             `json:"proven_props,omitempty"`
	Hints       map[int][]PropRef `json:"hints,omitempty"` // by property index (SPEC §7.2)
}

// A Naming is the vocabulary that one name brings to a definition.
type Naming struct {
	TypeVars []string `json:"tyvar_names,omitempty"`
	Ctors    []string `json:"ctor_names,omitempty"`
	Props    []string `json:"prop_names,omitempty"`
	Params   []string `json:"param_names,omitempty"`
}

// A Guarantee sums up what is known of a definition's properties (SPEC §5).
type Guarantee struct {
	Level     Level    `json:"level"`
	Cases     int      `json:"cases,omitempty"`
	Proven    int      `json:"proven,omitempty"`
	Falsified []string `json:"falsified,omitempty"` // names of the failing properties
}

// String returns g as reports and the journal spell it.
func (g Guarantee) String() string {
	switch g.Level {
	case Proven:
		return fmt.Sprintf("PROVEN (all %d properties, Z3 over unbounded ints)", g.Proven)
	case Falsified:
		return "FALSIFIED: " + strings.Join(g.Falsified, ", ")
	case Tested:
		tested := fmt.Sprintf("tested (%d cases per property)", g.Cases)
		if g.Proven > 0 {
			tested += fmt.Sprintf(", %d proven", g.Proven)
		}
		return tested
	}
	return "asserted (no properties checked)"
}

// A Level is a guarantee level (SPEC §5).
type Level string

// The guarantee levels.
const (
	Asserted  Level = "asserted"
	Tested    Level = "tested"
	Falsified Level = "falsified"
	Proven    Level = "proven"
)

// A Termination is a verdict of SPEC §6.1. Datatypes have none.
type Termination string

// The termination verdicts.
const (
	Nonrecursive Termination = "nonrecursive"
	Structural   Termination = "structural"
	Measure      Termination = "measure"
	Unknown      Termination = "unknown"
)

// Total reports whether the verdict shows that every call returns or faults.
func (t Termination) Total() bool { return t == Nonrecursive || t == Structural || t == Measure }

// A Confinement is a verdict of SPEC §6.2 on one parameter. It is empty for a
// first-order one.
type Confinement string

// The confinement verdicts.
const (
	Confined Confinement = "confined"
	Escapes  Confinement = "escapes"
)

// A Waiver records a surviving mutant that was judged equivalent (SPEC §8.1).
type Waiver struct {
	Hash     string `json:"hash"`
	Desc     string `json:"desc"`
	Reason   string `json:"reason"`
	By       string `json:"by,omitempty"`
	Artifact string `json:"artifact,omitempty"`
}

// Naming returns the vocabulary of the given name: its alias entry, or else
// that of the latest put.
func (m *Meta) Naming(name string) Naming {
	if n, ok := m.Aliases[name]; ok && name != m.Name {
		return n
	}
	return Naming{TypeVars: m.TypeVarNames, Ctors: m.CtorNames, Props: m.PropNames, Params: m.ParamNames}
}

// Rename makes name the latest put, and keeps the one before as an alias.
func (m *Meta) Rename(name string, n Naming) {
	if m.Name != "" && m.Name != name {
		m.AddAlias(m.Name, m.Naming(m.Name))
	}
	delete(m.Aliases, name)
	m.Name = name
	m.TypeVarNames, m.CtorNames, m.PropNames, m.ParamNames = n.TypeVars, n.Ctors, n.Props, n.Params
}

// AddAlias gives the definition another name, or that name a new vocabulary, and
// leaves the latest put as it is.
func (m *Meta) AddAlias(name string, n Naming) {
	if m.Aliases == nil {
		m.Aliases = map[string]Naming{}
	}
	m.Aliases[name] = n
}

// AllNames returns every name that the definition was put under, bound or
// not: the latest first, then the aliases in ascending order.
func (m *Meta) AllNames() []string {
	aliases := slices.Sorted(maps.Keys(m.Aliases))
	aliases = slices.DeleteFunc(aliases, func(a string) bool { return a == m.Name })
	return append([]string{m.Name}, aliases...)
}

// PropName is [Naming.PropName] in the vocabulary of the latest put.
func (m *Meta) PropName(i int) string { return m.Naming(m.Name).PropName(i) }

// PropName returns the name of property i, or one made from its index.
func (n Naming) PropName(i int) string {
	if 0 <= i && i < len(n.Props) {
		return n.Props[i]
	}
	return fmt.Sprintf("prop%d", i)
}

// Clone returns a copy that can be changed without affecting m. The lists of
// names are shared: replace them rather than writing into them.
func (m *Meta) Clone() *Meta {
	c := *m
	c.Aliases = maps.Clone(m.Aliases)
	c.Waivers = slices.Clone(m.Waivers)
	c.ProvenProps = slices.Clone(m.ProvenProps)
	c.Hints = maps.Clone(m.Hints)
	for i, hints := range c.Hints {
		c.Hints[i] = slices.Clone(hints)
	}
	return &c
}
