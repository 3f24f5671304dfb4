package smt

import (
	"cmp"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/theorem"
)

// Adapt offers the argument of an old certificate for a goal whose functions have
// changed since. Each function, datatype and lemma that it cites becomes the one
// that now has its name, and a strategy does without the lemmas that l lacks. The
// result is worth a [theorem.Check] before any search.
func Adapt(env o1.Env, l *theorem.Ledger, goal o1.PropRef, old *theorem.Certificate) (*theorem.Certificate, error) {
	g, err := NewGoal(env, l, nil, goal)
	if err != nil {
		return nil, err
	}
	c := *old
	c.Name, c.Claim, c.Unasked = propose.PropName(env, goal), g.key, true
	c.Proof = *g.adapt(old, old.Proof)
	if old.Faults != nil {
		c.Faults = g.adapt(old, *old.Faults)
	}
	g.rename(&c)
	return &c, nil
}

func (g *Goal) adapt(old *theorem.Certificate, proof theorem.Proof) *theorem.Proof {
	if !proof.Along.IsZero() {
		proof.Along = g.owner
	}
	keys, lemmas := map[theorem.Key]theorem.Key{}, proof.Lemmas
	proof.Lemmas = nil
	for _, cited := range lemmas {
		if t := g.successor(cited); t != nil {
			keys[cited.Claim], cited.Claim = t.Key(), t.Key()
			proof.Lemmas = append(proof.Lemmas, cited)
		}
	}
	if proof.Tree == nil {
		return &proof
	}
	proof.Tree = &check.Wire{Nodes: slices.Clone(proof.Tree.Nodes), Steps: slices.Clone(proof.Tree.Steps)}
	for i, node := range proof.Tree.Nodes {
		if names := old.Names[node.ID]; len(names) > 0 {
			id, _ := g.env.Resolve(names[0])
			if bare, err := g.ledger.Claims().Strip(g.env, id); err == nil {
				proof.Tree.Nodes[i].ID = bare
			}
		}
	}
	for i := range proof.Tree.Steps {
		step := &proof.Tree.Steps[i]
		step.Facts = slices.Clone(step.Facts)
		for j, fact := range step.Facts {
			step.Facts[j].Claim = cmp.Or(keys[fact.Claim], fact.Claim)
		}
	}
	return &proof
}

// successor returns the theorem that now has the name of a lemma, or else its key.
func (g *Goal) successor(cited theorem.Citation) *theorem.Theorem {
	if ref, ok := propose.Prop(g.env, cited.Name); ok {
		if key, err := g.ledger.Key(g.env, ref); err == nil && key != g.key {
			return g.ledger.Lookup(key)
		}
	}
	if t := g.ledger.Lookup(cited.Claim); t != nil {
		return t
	}
	all := g.ledger.Theorems()
	if i := slices.IndexFunc(all, func(t *theorem.Theorem) bool { return t.Name() == cited.Name }); i >= 0 {
		return all[i]
	}
	return nil
}
