package theorem

import (
	"cmp"
	"slices"

	"github.com/oath/oath/o1"
)

// Standalone returns a certificate for t that needs no proof file: it carries the
// lemmas that one gave, and the definitions that they mention.
func (t *Theorem) Standalone() *Certificate {
	whole := t.Certificate()
	whole.With = nil
	known, seen := []o1.ID{t.subject()}, map[Key]bool{}
	var carry func(lemmas []*Theorem)
	carry = func(lemmas []*Theorem) {
		for _, lemma := range lemmas {
			part := lemma.Certificate()
			if !part.Guided || seen[lemma.key] {
				continue
			}
			seen[lemma.key] = true
			carry(lemma.lemmas)
			stated, _ := t.claims.Encode([]o1.ID{lemma.subject()}, known) // it has been checked, so all are there
			part.Defs, part.With = slices.Concat(stated, part.Defs), nil
			whole.With, known = append(whole.With, part), append(known, lemma.subject())
		}
	}
	carry(t.lemmas)
	return whole
}

// subject returns the definition that states t's claim.
func (t *Theorem) subject() o1.ID { return cmp.Or(t.certificate.Terminates, o1.ID(t.key)) }
