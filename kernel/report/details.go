package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/explain"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
)

// details are what the page's panel shows of a definition.
type details struct {
	Headline    string     `json:"headline"`
	Termination string     `json:"termination,omitempty"`
	Confinement string     `json:"confinement,omitempty"`
	Source      string     `json:"source"`
	Props       []property `json:"props,omitempty"`
	Mutation    *mutation  `json:"mutation,omitempty"`
	License     string     `json:"license,omitempty"`
	Publisher   string     `json:"publisher,omitempty"`
	History     []event    `json:"history,omitempty"`
}

type mutation struct {
	Killed    int        `json:"killed"`
	Total     int        `json:"total"`
	Survivors []survivor `json:"survivors,omitempty"`
}

type survivor struct {
	Description string `json:"description"`
	Before      string `json:"before,omitempty"`
	After       string `json:"after,omitempty"`
	Waived      string `json:"waived,omitempty"` // the reason
}

// An event is one journal entry under a definition's name.
type event struct {
	Seq    int64          `json:"seq"`
	Time   string         `json:"time"`
	Author string         `json:"author"`
	Status journal.Status `json:"status"`
	Hash   string         `json:"hash,omitempty"`
	Error  string         `json:"error,omitempty"`
	Signed bool           `json:"signed,omitempty"`
}

// selection selects nodes, by name where a name is bound to them: a name is found
// at once, and a hash only by listing the store.
func selection(snap *store.Snapshot, nodes []*node) (sel kernel.Selection) {
	for _, n := range nodes {
		if id, err := snap.Resolve(n.Name); err == nil && id == n.Hash {
			sel.Names = append(sel.Names, n.Name)
		} else {
			sel.Names = append(sel.Names, "#"+n.Hash.String())
		}
	}
	return sel
}

func (r *Report) readDetails(ctx context.Context, k *kernel.Kernel, snap *store.Snapshot, x *explain.Explainer) error {
	ids := make([]o1.ID, len(r.nodes))
	for i, n := range r.nodes {
		ids[i] = n.Hash
	}
	// Where some object has no source text, the projections stand in.
	forms, err := describe.Forms(snap, ids...)
	if err != nil && !errors.As(err, new(*source.UnspellableError)) {
		return err
	}
	grounds := make([]kernel.Explanation, len(r.nodes))
	for i, n := range r.nodes {
		grounds[i], err = x.Grounds(n.target())
		if err != nil {
			return err
		}
		n.setGrounds(grounds[i])
		if err := errors.Join(n.readSource(snap, forms[n.Hash]), n.readHistory(snap), n.readCounterexamples(ctx, k, snap)); err != nil {
			return err
		}
	}
	for i, n := range r.nodes {
		r.linkLemmas(snap, n, grounds[i])
	}
	return errors.Join(r.readMutants(ctx, k, snap), r.readLicenses(k, snap))
}

func (n *node) readSource(snap *store.Snapshot, form string) error {
	if form != "" {
		n.setSource(strings.TrimSpace(form))
		return nil
	}
	const withBody = true
	p, err := describe.Project(snap, n.target(), withBody)
	n.Source = strings.TrimSpace(p.Signature + "\n" + p.Body)
	return err
}

// setSource shows the node, and each of its properties, as source. The canonical
// layout starts a line with each property.
func (n *node) setSource(form string) {
	n.Source = form
	parts := strings.Split(strings.TrimSuffix(form, ")"), "\n  (prop ")[1:]
	if len(parts) != len(n.Props) {
		return
	}
	for i, part := range parts {
		n.Props[i].Statement = "(prop " + strings.ReplaceAll(part, "\n  ", "\n")
	}
}

// maxHistory is how many of a name's latest entries the page holds.
const maxHistory = 50

// readHistory reads the entries of the node's name, and which others it has now.
func (n *node) readHistory(snap *store.Snapshot) error {
	meta, err := snap.Meta(n.Hash)
	if err != nil {
		return err
	}
	name := meta.Name
	for _, other := range meta.AllNames() {
		if id, err := snap.Resolve(other); other == n.Name {
			name = other
		} else if err == nil && id == n.Hash {
			n.Aliases = append(n.Aliases, other)
		}
	}
	entries, err := snap.History(name)
	for _, e := range slices.Backward(entries[max(len(entries)-maxHistory, 0):]) {
		n.History = append(n.History, event{e.Seq, e.Time, e.Author, e.Status, e.Hash, e.Error, e.Publication() != nil})
	}
	return err
}

// readMutants scores the functions that pass their properties. Against one that
// fails, every mutant would count as killed.
func (r *Report) readMutants(ctx context.Context, k *kernel.Kernel, snap *store.Snapshot) error {
	scorable := slices.DeleteFunc(slices.Clone(r.nodes), func(n *node) bool { return len(n.Props) == 0 || n.Level == level(o1.Falsified) })
	mutations, err := k.Mutate(ctx, selection(snap, scorable), kernel.MutateOptions{ReadOnly: true})
	for _, m := range mutations {
		n := r.byHash[m.Hash]
		if n == nil || len(m.Mutants) == 0 {
			continue
		}
		n.Mutation = &mutation{Killed: m.Score.Killed, Total: m.Score.Total}
		for _, mutant := range m.Mutants {
			s := survivor{Description: mutant.Description, Before: mutant.Before, After: mutant.After}
			if mutant.Waiver != nil {
				s.Waived = mutant.Waiver.Reason
			}
			if mutant.Fate != kernel.Killed {
				n.Mutation.Survivors = append(n.Mutation.Survivors, s)
			}
		}
	}
	return err
}

// readLicenses reads the terms that were asserted for each node. An evaluation
// lists them for a whole cone, so only the nodes that nothing uses are asked about.
func (r *Report) readLicenses(k *kernel.Kernel, snap *store.Snapshot) error {
	tops := slices.DeleteFunc(slices.Clone(r.nodes), func(n *node) bool { return len(n.users) > 0 })
	licensings, err := k.License(selection(snap, tops), license.DefaultModel())
	for _, l := range licensings {
		for _, member := range l.Members {
			if id, _ := o1.ParseID(member.Artifact); r.byHash[id] != nil {
				n := r.byHash[id]
				n.Publisher = member.Publisher
				if member.License != license.None {
					n.License = member.License
				}
			}
		}
	}
	return err
}
