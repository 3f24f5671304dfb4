package report

import (
	"cmp"
	"context"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/explain"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// A property is what explain says of one, in the form that the page's script reads.
type property struct {
	Name           string             `json:"name"`
	Statement      string             `json:"statement"`
	Verdict        string             `json:"verdict"`
	Counterexample string             `json:"counterexample,omitempty"`
	Detail         string             `json:"detail,omitempty"`
	Stuck          *explain.StuckCase `json:"stuck,omitempty"`
	Certificate    *certificate       `json:"certificate,omitempty"`
}

type certificate struct {
	Method      string      `json:"method"`
	Tier        kernel.Tier `json:"tier"`
	Obligations int         `json:"obligations"`
	Rlimit      uint64      `json:"rlimit"`
	Safety      string      `json:"safety"`
	Lemmas      []lemma     `json:"lemmas,omitempty"`
	Trusts      []string    `json:"trusts,omitempty"`
}

// A lemma is a stored property, which has a name, or one that the proof itself proves.
type lemma struct {
	Name      string `json:"name,omitempty"`
	Statement string `json:"statement"`
	// Node is the place of its function among the report's, if it is there.
	Node *int `json:"node,omitempty"`
}

func (n *node) setGrounds(e kernel.Explanation) {
	n.details = details{Headline: e.Headline, Confinement: e.Confinement}
	if n.Level != datatype {
		n.Termination = e.Ends()
	}
	for _, v := range e.Props {
		p := property{Name: v.Name, Statement: v.Statement, Verdict: v.Verdict.String(), Counterexample: v.Counterexample, Detail: v.Detail, Stuck: v.Stuck}
		if v.Vacuous {
			p.Verdict = "vacuous"
		}
		if c := v.Certificate; c != nil {
			p.Certificate = &certificate{Method: c.Method, Tier: v.Tier, Obligations: len(c.Scripts), Rlimit: c.Rlimit, Safety: c.Safety.String(), Trusts: c.Trusts}
		}
		n.Props = append(n.Props, p)
	}
}

// linkLemmas gives n's certificates their lemmas. Every node has its source by now.
func (r *Report) linkLemmas(env o1.Env, n *node, e kernel.Explanation) {
	for i, v := range e.Props {
		if v.Certificate == nil {
			continue
		}
		c := n.Props[i].Certificate
		for j, ref := range v.Certificate.Lemmas {
			l := lemma{Name: v.Lemmas[j]}
			if owner := r.byHash[ref.Def]; owner != nil && 0 <= ref.Prop && ref.Prop < len(owner.Props) {
				l.Statement, l.Node = owner.Props[ref.Prop].Statement, &owner.index
			} else {
				l.Statement = statementOf(env, ref)
			}
			c.Lemmas = append(c.Lemmas, l)
		}
		for _, form := range slices.Concat(v.Discovered.Definitions, v.Discovered.Props) {
			c.Lemmas = append(c.Lemmas, lemma{Statement: form})
		}
	}
}

// statementOf prints a property of a function that is not in the report.
func statementOf(env o1.Env, ref o1.PropRef) string {
	f, err := o1.LookupFunc(env, ref.Def)
	meta, noMeta := env.Meta(ref.Def)
	if cmp.Or(err, noMeta) != nil || ref.Prop < 0 || ref.Prop >= len(f.Props) {
		return "(not in this store)"
	}
	return syntax.Printer{Env: env, Name: meta.Name, Naming: meta.Naming(meta.Name)}.Prop(ref.Prop, f.Props[ref.Prop])
}

// readCounterexamples shows each of n's shrunk, and by the names of its binders.
func (n *node) readCounterexamples(ctx context.Context, k *kernel.Kernel, snap *store.Snapshot) error {
	if n.Level != level(kernel.Falsified) {
		return nil
	}
	ev, err := kernel.ReadEvidence(snap, n.Hash)
	if err != nil {
		return err
	}
	// The store keeps which tests failed, and not on what.
	tests, err := k.Verify(ctx, selection(snap, []*node{n}), kernel.VerifyOptions{ReadOnly: true, Explain: true})
	if err != nil {
		return err
	}
	if tests[0].Hash != n.Hash {
		return store.ErrStale
	}
	for i, test := range tests[0].Props {
		p, ref, shrunk := &n.Props[i], o1.PropRef{Def: n.Hash, Prop: i}, test.Shrunk
		if !test.OK() {
			p.Verdict, p.Counterexample, p.Detail = smt.Falsified.String(), test.Counterexample, test.Error
		} else if found := ev.Prop(i).Counterexample; found != nil {
			shrunk = shrink.Shrinker{Env: snap}.Inputs(ctx, ref, evidence.DecodeInputs(found.Inputs), binder.NewIndex(snap).Of(ref))
		}
		if shrunk != nil && len(shrunk.Inputs) > 0 {
			p.Counterexample = shrunk.String()
		}
		if shrunk != nil && shrunk.Fault != "" {
			p.Detail = "runtime error: " + shrunk.Fault
		}
	}
	return nil
}
