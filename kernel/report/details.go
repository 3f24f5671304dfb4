package report

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/source"
	"github.com/oath/oath/smt"
)

// details are what the page's panel shows of a definition.
type details struct {
	Guarantee   string         `json:"guarantee"`
	Termination o1.Termination `json:"termination,omitempty"`
	Confinement string         `json:"confinement,omitempty"`
	Source      string         `json:"source"`
	Props       []property     `json:"props,omitempty"`
	Mutation    *mutation      `json:"mutation,omitempty"`
	License     string         `json:"license,omitempty"`
	Publisher   string         `json:"publisher,omitempty"`
	History     []event        `json:"history,omitempty"`
}

type property struct {
	Name           string       `json:"name"`
	Statement      string       `json:"statement"`
	Verdict        string       `json:"verdict"`
	Counterexample string       `json:"counterexample,omitempty"`
	Detail         string       `json:"detail,omitempty"`
	Certificate    *certificate `json:"certificate,omitempty"`
}

type certificate struct {
	Method      string      `json:"method"`
	Tier        kernel.Tier `json:"tier"`
	Obligations int         `json:"obligations"`
	Rlimit      uint64      `json:"rlimit"`
	Safety      string      `json:"safety"`
	Lemmas      []string    `json:"lemmas,omitempty"`
	Trusts      []string    `json:"trusts,omitempty"`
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

// readProjections reads each node's assurance, and the text that `oath get` shows.
func (r *Report) readProjections(k *kernel.Kernel, snap *store.Snapshot) error {
	projections, err := k.Get(selection(snap, r.nodes))
	if err != nil {
		return err
	}
	for _, p := range projections {
		n := r.byHash[p.Hash]
		if n == nil {
			return store.ErrStale
		}
		n.Level = level(p.Assurance)
		if p.Kind == "data" {
			n.Level = datatype
		}
		n.details = details{
			Guarantee: p.Headline, Termination: p.Termination, Confinement: p.Confinement,
			Source: strings.TrimSpace(p.Signature + "\n" + p.Body),
		}
		for _, statement := range p.Props {
			n.Props = append(n.Props, property{Statement: statement})
		}
	}
	return nil
}

func (r *Report) readDetails(ctx context.Context, k *kernel.Kernel, snap *store.Snapshot) error {
	ids := make([]o1.ID, len(r.nodes))
	for i, n := range r.nodes {
		ids[i] = n.Hash
	}
	// Where some object has no source text, the projections stand in.
	forms, err := source.Forms(snap, ids...)
	if err != nil && !errors.As(err, new(*source.UnspellableError)) {
		return err
	}
	for _, n := range r.nodes {
		if form := forms[n.Hash]; form != "" {
			n.setSource(strings.TrimSpace(form))
		}
		meta, err := snap.Meta(n.Hash)
		if err != nil {
			return err
		}
		if err := errors.Join(n.readVerdicts(ctx, k, snap, meta), n.readHistory(snap, meta)); err != nil {
			return err
		}
	}
	return errors.Join(r.readMutants(ctx, k, snap), r.readLicenses(k, snap))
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

func (n *node) readVerdicts(ctx context.Context, k *kernel.Kernel, snap *store.Snapshot, meta *o1.Meta) error {
	if len(n.Props) == 0 {
		return nil
	}
	verdicts, err := kernel.Verdicts(snap, kernel.Target{Name: n.Name, Hash: n.Hash})
	if err != nil {
		return err
	}
	ev, err := kernel.ReadEvidence(snap, n.Hash)
	if err != nil {
		return err
	}
	for i, v := range verdicts {
		p, stored := &n.Props[i], ev.Prop(i)
		p.Name, p.Verdict, p.Counterexample, p.Detail = v.Name, v.Verdict.String(), v.Counterexample, v.Detail
		switch proof, tier := stored.Report(slices.Contains(meta.ProvenProps, i)); {
		case proof != nil:
			p.Certificate = describe(snap, proof, tier)
		case v.Standing:
			p.Verdict, p.Detail = "recorded", "recorded as proven, with no certificate here"
		case v.Verdict == smt.Open && stored.Attempt == nil:
			p.Verdict, p.Detail = "tested", "passes its tests; no proof was attempted"
		}
	}
	if meta.Guarantee.Level != o1.Falsified {
		return nil
	}
	// The store keeps which tests failed, and not on what.
	tests, err := k.Verify(ctx, selection(snap, []*node{n}), kernel.VerifyOptions{ReadOnly: true})
	if err != nil {
		return err
	} else if tests[0].Hash != n.Hash {
		return store.ErrStale
	}
	for i, t := range tests[0].Props {
		if p := &n.Props[i]; !t.OK() {
			p.Verdict, p.Counterexample, p.Detail = smt.Falsified.String(), t.Counterexample, t.Error
		}
	}
	return nil
}

func describe(env o1.Env, c *smt.Certificate, tier kernel.Tier) *certificate {
	d := &certificate{Method: c.Method, Tier: tier, Obligations: len(c.Scripts), Rlimit: c.Rlimit, Safety: c.Safety.String(), Trusts: c.Trusts}
	for _, ref := range c.Lemmas {
		meta, err := env.Meta(ref.Def)
		if err != nil {
			meta = new(o1.Meta)
		}
		d.Lemmas = append(d.Lemmas, o1.Label(env, ref.Def)+"."+meta.PropName(ref.Prop))
	}
	return d
}

// maxHistory is how many of a name's latest entries the page holds.
const maxHistory = 50

// readHistory reads the entries of the node's name, and which others it has now.
func (n *node) readHistory(snap *store.Snapshot, meta *o1.Meta) error {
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
				if n.Publisher = member.Publisher; member.License != license.None {
					n.License = member.License
				}
			}
		}
	}
	return err
}
