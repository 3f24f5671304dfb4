package evidence

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// Certificates returns the proofs that p has for the property ref, none of them
// checked, and tells the ledger which properties their lemmas are. The error is
// about one of format 1 that could not be converted.
func (p *PropEvidence) Certificates(env o1.Env, ledger *theorem.Ledger, ref o1.PropRef) (all []*theorem.Certificate, err error) {
	if p.Proof != nil {
		for _, lemma := range p.Lemmas() {
			ledger.Key(env, lemma) // one that is gone is missed by the replay
		}
		return []*theorem.Certificate{p.Proof}, nil
	}
	migrate := func(report *smt.Certificate, tree json.RawMessage) {
		c, failure := smt.Migrate(env, ledger, ref, report, tree)
		if failure != nil {
			err = failure
			return
		}
		all = append(all, c)
	}
	if p.Certificate != nil {
		migrate(p.Certificate, nil)
	}
	if p.Extended != nil {
		migrate(&p.Extended.Certificate, append(json.RawMessage{}, p.Extended.Tree...))
	}
	return all, err
}

// Lemmas returns the properties that p's reports say its proofs rest on.
func (p *PropEvidence) Lemmas() (lemmas []o1.PropRef) {
	reports := []*smt.Certificate{p.Certificate}
	if p.Extended != nil {
		reports = append(reports, &p.Extended.Certificate)
	}
	for _, report := range slices.DeleteFunc(reports, func(c *smt.Certificate) bool { return c == nil }) {
		lemmas = append(lemmas, report.Lemmas...)
		if report.Safety.Proof != nil {
			lemmas = append(lemmas, report.Safety.Proof.Lemmas...)
		}
	}
	return lemmas
}

// claimPath names the file that says which property last had a proof of a claim.
// That is how a proof outlives the hash that it was found under. The folder is an
// index: deleting it costs only searches.
func claimPath(key theorem.Key) string { return fmt.Sprintf("claims/%s.json", key) }

// NoteClaim records that the evidence on ref has a proof of the claim key.
func NoteClaim(tx *store.Tx, key theorem.Key, ref o1.PropRef) error {
	raw, err := json.Marshal(ref)
	if err == nil {
		tx.WriteFile(claimPath(key), raw)
	}
	return err
}

// FindClaim returns a property whose evidence may have a proof of the claim key.
func FindClaim(from store.Reader, key theorem.Key) (ref o1.PropRef, found bool) {
	raw, err := from.ReadFile(claimPath(key))
	found = err == nil && json.Unmarshal(raw, &ref) == nil
	return ref, found
}
