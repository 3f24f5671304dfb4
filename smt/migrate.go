package smt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/theorem"
)

// Migrate converts a certificate of format 1, with its tree if it is of the
// extended tier. It checks nothing.
func Migrate(env o1.Env, l *theorem.Ledger, goal o1.PropRef, old *Certificate, tree json.RawMessage) (*theorem.Certificate, error) {
	g, err := NewGoal(env, l, nil, goal)
	if err != nil {
		return nil, err
	}
	c := &theorem.Certificate{Format: theorem.Format, Name: propose.PropName(env, goal), Claim: g.key}
	if old == nil {
		old = &Certificate{Safety: Safety{Unasked: true}}
	}
	if tree != nil {
		c.Proof, err = g.migrateTree(tree)
	} else {
		c.Proof, err = g.migrateProof(&old.Proof)
	}
	if err != nil {
		return nil, err
	}
	c.Unasked = old.Safety.Unasked
	if old.Safety.Proof != nil {
		faults, err := g.migrateProof(old.Safety.Proof)
		c.Unasked = err != nil
		if err == nil {
			c.Faults = &faults
		}
	}
	g.rename(c)
	return c, nil
}

func (g *Goal) migrateProof(old *Proof) (theorem.Proof, error) {
	proof := theorem.Proof{Strategy: old.Strategy, Rlimit: old.Rlimit, Plain: true}
	if old.Strategy.Kind == Recursion {
		proof.Along = g.owner
	}
	for _, ref := range old.Library {
		// One that is gone cost only its declarations, unless it was asserted.
		key, err := g.ledger.Key(g.env, ref)
		if asserted := slices.Contains(old.Lemmas, ref); err == nil {
			hinted := asserted && strings.HasSuffix(old.Method, "(hinted)")
			proof.Lemmas = append(proof.Lemmas, theorem.Citation{Name: propose.PropName(g.env, ref), Claim: key, Hinted: hinted, Unused: !asserted})
		} else if asserted {
			return proof, badCertificate(err)
		}
	}
	return proof, nil
}

// migrateTree puts bare hashes and keys in place of hashes and property numbers.
func (g *Goal) migrateTree(tree json.RawMessage) (proof theorem.Proof, err error) {
	var old struct {
		Version int
		Steps   []struct{ Facts []struct{ Prop o1.PropRef } }
	}
	proof = theorem.Proof{Rlimit: propose.TreeRlimit, Plain: true, Tree: new(check.Wire)}
	err = errors.Join(json.Unmarshal(tree, &old), json.Unmarshal(tree, proof.Tree))
	if err == nil && old.Version != 1 {
		err = fmt.Errorf("its tree has version %d", old.Version)
	}
	for i := 0; i < len(proof.Tree.Nodes) && err == nil; i++ {
		if node := &proof.Tree.Nodes[i]; !node.ID.IsZero() {
			node.ID, err = g.ledger.Claims().Strip(g.env, node.ID)
		}
	}
	for i := 0; i < len(old.Steps) && err == nil; i++ {
		for j, fact := range proof.Tree.Steps[i].Facts {
			if ref := old.Steps[i].Facts[j].Prop; fact.Rule == check.Known && err == nil {
				cited := theorem.Citation{Name: propose.PropName(g.env, ref)}
				cited.Claim, err = g.ledger.Key(g.env, ref)
				proof.Tree.Steps[i].Facts[j].Claim = cited.Claim
				if !slices.Contains(proof.Lemmas, cited) {
					proof.Lemmas = append(proof.Lemmas, cited)
				}
			}
		}
	}
	return proof, badCertificate(err)
}

// badCertificate blames a certificate for err, unless that is a lookup which failed.
func badCertificate(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrBadCertificate, err)
}

// rename gives c today's names for all that its proofs mention.
func (g *Goal) rename(c *theorem.Certificate) {
	proofs := map[smtlib.Mode]*theorem.Proof{smtlib.Sound: &c.Proof, smtlib.Faults: cmp.Or(c.Faults, new(theorem.Proof))}
	n := g.namer(nil, slices.Concat(c.Lemmas, proofs[smtlib.Faults].Lemmas))
	program := g.ledger.Program(context.Background(), nil, n.Names, nil)
	program.Termination = func(o1.ID) (o1.Termination, error) { return o1.Unknown, nil }
	for mode, proof := range proofs {
		g.problem(program, mode, proof.Lemmas) // for the names that it looks up, whether or not it succeeds
		if !proof.Along.IsZero() {
			n.Names(proof.Along)
		}
	}
	for i := 0; c.Tree != nil && i < len(c.Tree.Nodes); i++ {
		if id := c.Tree.Nodes[i].ID; !id.IsZero() {
			n.Names(id)
		}
	}
	c.Names = n.Used
}
