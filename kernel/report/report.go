// Package report shows what a store records of some definitions, and of all that
// they rest on, as one HTML page or as a graph in the DOT language.
//
// [Build] reads the store, and [Report.WriteHTML] writes a page that loads nothing
// and works offline. A report is a reading of the record: package audit is the
// check.
package report

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/explain"
	"github.com/oath/oath/o1"
)

// A Report is a dependency graph, with what is known of each definition in it.
type Report struct {
	names  []string // those asked for; none for the whole store
	nodes  []*node  // each after its dependencies
	byHash map[o1.ID]*node

	project   string // its folder's name, if the report is of one
	graphOnly bool
}

// A level is a function's assurance, or says that the definition is a datatype.
type level string

const datatype level = "type"

// levels returns them all, the weakest first.
func levels() []level {
	return []level{level(o1.Falsified), level(o1.Asserted), level(o1.Tested), level(o1.Proven), datatype}
}

// Mark tells levels apart without colour.
func (l level) Mark() string { return []string{"✗", "○", "◐", "✓", "◇"}[l.strength()] }

func (l level) strength() int { return slices.Index(levels(), l) }

// A node is one definition. Its JSON form is what the page's script reads.
type node struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
	Hash    o1.ID    `json:"hash"`
	Level   level    `json:"level"`
	// Deps and Weakest are places in the report's nodes. Weakest is the function
	// that explain names as the weakest in the cone.
	Deps    []int `json:"deps"`
	Weakest int   `json:"weakest"`
	details

	// WeakestLink is set on the one weakest function of the whole report.
	WeakestLink bool `json:"-"`
	// Undermined is set if it is not falsified itself, and uses what is.
	Undermined bool `json:"undermined,omitempty"`
	index      int
	users      []*node
}

func (n *node) target() kernel.Target { return kernel.Target{Name: n.Name, Hash: n.Hash} }

// ErrEmpty reports a selection with nothing in it.
var ErrEmpty = errors.New("the store has no names, so there is nothing to report")

// Options configure [Build].
type Options struct {
	// GraphOnly leaves out all that [Report.WriteDOT] has no use for. Such a
	// report has no page.
	GraphOnly bool
}

// Build reads the selected definitions and all that they depend on. It runs their
// mutants, which the store does not list, and records nothing.
func Build(ctx context.Context, k *kernel.Kernel, sel kernel.Selection, opts Options) (*Report, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	targets, err := sel.Resolve(snap)
	if err != nil {
		return nil, err
	} else if len(targets) == 0 {
		return nil, ErrEmpty
	}
	r := &Report{byHash: map[o1.ID]*node{}, graphOnly: opts.GraphOnly}
	if !sel.All {
		for _, t := range targets {
			r.names = append(r.names, t.Name)
		}
	}
	if err := r.readGraph(snap, targets); err != nil {
		return nil, err
	}
	x := explain.New(snap)
	if err := r.readAssurances(snap, x, targets); err != nil {
		return nil, err
	}
	if opts.GraphOnly {
		return r, nil
	}
	if err := r.readDetails(ctx, k, snap, x); err != nil {
		return nil, err
	}
	return r, nil
}

// readGraph makes a node of each definition in the cone of targets.
func (r *Report) readGraph(env o1.Env, targets []kernel.Target) error {
	roots := make([]o1.ID, len(targets))
	asked := map[o1.ID]string{}
	for i, t := range slices.Backward(targets) {
		roots[i], asked[t.Hash] = t.Hash, t.Name
	}
	cone, err := o1.Cone(env, roots...)
	if err != nil {
		return err
	}
	for i, id := range cone {
		def, err := env.Def(id)
		if err != nil {
			return err
		}
		n := &node{Name: asked[id], Hash: id, Deps: []int{}, index: i}
		if n.Name == "" {
			n.Name = o1.Label(env, id)
		}
		for _, depID := range o1.Deps(def) {
			dep := r.byHash[depID]
			n.Deps, dep.users = append(n.Deps, dep.index), append(dep.users, n)
		}
		r.nodes, r.byHash[id] = append(r.nodes, n), n
	}
	return nil
}

// readAssurances gives each node its level and its weakest link, and marks the weakest
// of those of the targets. Where every function is proven there is none.
func (r *Report) readAssurances(snap *store.Snapshot, x *explain.Explainer, targets []kernel.Target) error {
	for _, n := range r.nodes {
		info, err := describe.Summary(snap, n.target())
		if err != nil {
			return err
		}
		cone, err := x.Cone(n.target())
		if err != nil {
			return err
		}
		n.Level, n.Weakest = level(info.Assurance), r.byHash[cone.Weakest.Hash].index
		n.Undermined = cone.Assurance == kernel.Falsified && info.Assurance != kernel.Falsified
		if info.Kind == "data" {
			n.Level = datatype
		}
	}
	var weakest *node
	for _, t := range targets {
		if n := r.nodes[r.byHash[t.Hash].Weakest]; weakest == nil || n.Level.strength() < weakest.Level.strength() {
			weakest = n
		}
	}
	weakest.WeakestLink = weakest.Level.strength() < level(kernel.Proven).strength()
	return nil
}
