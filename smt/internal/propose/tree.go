package propose

import (
	"cmp"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// TreeRlimit is the budget of each obligation of a tree. They have no
// quantifiers, and most take a few thousand.
const TreeRlimit = 20_000_000

// Cite returns how a certificate names a lemma.
func (n *Namer) Cite(key theorem.Key) theorem.Citation {
	cited := theorem.Citation{Claim: key}
	if refs := n.ledger.Props(key); len(refs) > 0 {
		cited.Name = PropName(n.env, refs[0])
	} else if t := n.ledger.Lookup(key); t != nil {
		cited.Name = t.Name()
	}
	return cited
}

// Cited returns the theorems that steps use, each once.
func Cited(steps []*check.Step) (keys []theorem.Key) {
	for _, s := range steps {
		for _, f := range s.Facts {
			if f.Rule == check.Known && !slices.Contains(keys, f.Claim) {
				keys = append(keys, f.Claim)
			}
		}
	}
	return keys
}

// Tree makes steps the proof of c, whose claim is set.
func (n *Namer) Tree(c *theorem.Certificate, steps []*check.Step) (err error) {
	c.Format, c.Proof = theorem.Format, theorem.Proof{Rlimit: TreeRlimit, Tree: check.Encode(steps)}
	known := []o1.ID{cmp.Or(c.Terminates, o1.ID(c.Claim))}
	for _, key := range Cited(steps) {
		c.Lemmas, known = append(c.Lemmas, n.Cite(key)), append(known, o1.ID(key))
	}
	var cited []o1.ID
	for _, node := range c.Tree.Nodes {
		if !node.ID.IsZero() {
			n.Names(node.ID)
			cited = append(cited, node.ID)
		}
	}
	// A report may have to say which of these could fail to return.
	for _, f := range logic.Funcs(steps[len(steps)-1].Formula) {
		if len(f.Sites) > 0 {
			n.Names(f.ID)
		}
	}
	c.Names = n.Used
	c.Defs, err = n.ledger.Claims().Encode(cited, known)
	return err
}
