package admit

import (
	"github.com/oath/oath/analysis"
	"github.com/oath/oath/kernel/internal/mutation"
	"github.com/oath/oath/o1"
)

// checkOwner asks whether the submitter may have the name.
func (a *Attempt) checkOwner() error {
	why, err := a.Tx.batch.rules.Refusal(a.Tx, a.Name, a.By.Pubkey)
	if why != "" {
		return Blocked("%s", why)
	}
	return err
}

// checkPolicy asks whether the definition is good enough for the name.
func (a *Attempt) checkPolicy() error {
	rule := a.Rule
	_, isFunc := a.Def.(*o1.Func)
	caught, total := analysis.Killed(a.mutants)+mutation.WaivedSurvivors(a.Meta, a.mutants), len(a.mutants)
	switch {
	case rule.ForbidFalsified && a.Meta.Guarantee.Level == o1.Falsified:
		return Blocked("policy: a falsified definition may not hold this name (forbid_falsified)")
	case rule.RequireTotal && isFunc && !a.Meta.Termination.Total() && !a.Ends:
		return Blocked("policy: this name needs a function that is shown to terminate (require_total)")
	case rule.RequireAuthorshipSeparation && a.Meta.SpecAuthor == a.Meta.BodyAuthor:
		return Blocked("policy: %s would be the author of both the properties and the body (require_authorship_separation)", a.Meta.SpecAuthor)
	case total > 0 && float64(caught)/float64(total) < rule.MinMutationScore:
		return Blocked("policy: spec strength is %d/%d mutants killed or waived, below %v (min_mutation_score); `oath mutate %s` shows the survivors",
			caught, total, rule.MinMutationScore, a.ID.Short())
	}
	return nil
}
