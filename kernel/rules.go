package kernel

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/authority"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/policy"
	"github.com/oath/oath/o1"
)

const policyFile = "policy.json"

// rules is what decides who may bind what. One serves all of a draft's
// candidates, so a long file reads the policy and replays authority once.
type rules struct {
	policy policy.Policy

	authority *authority.State
	replayed  store.Reader // the view of the store that authority is of
}

func (k *Kernel) loadRules() (*rules, error) {
	p, err := policy.Load(filepath.Join(k.store.Dir(), policyFile))
	return &rules{policy: p}, err
}

// control returns who may bind name, which has the given entries, in one view of
// the store.
func (r *rules) control(from store.Reader, name string, history []journal.Entry) (authority.Control, error) {
	state := authority.Replay(nil)
	if len(envelope.Covering(name)) > 0 {
		if r.replayed != from {
			replayed, err := replayAuthority(from)
			if err != nil {
				return authority.Control{}, err
			}
			r.authority, r.replayed = replayed, from
		}
		state = r.authority
	}
	return state.Control(name, history), nil
}

func replayAuthority(from store.Reader) (*authority.State, error) {
	statements, err := from.Statements()
	return authority.Replay(statements), err
}

// soleKey returns the one key that the policy admits to a name, if it names one.
//
// Trust on first publish gives way where that publication was made for a namespace.
// Otherwise a revoked delegate would keep its names against the holder
// (DEL-REVOCATION-RECOVERS). A later reservation, which anyone may make, does not end it.
func (r *rules) soleKey(control authority.Control, history []journal.Entry) string {
	rule := r.policy.For(control.Name)
	if rule.OwnerPubkey == "" && rule.TrustOnFirstPublish {
		if first := authority.FirstSigned(history); first != nil && !control.Claims(first) {
			return first.AuthorPubkey
		}
	}
	return rule.OwnerPubkey
}

// An admission is what admit needs to know of a candidate besides its verdicts.
type admission struct {
	rules   *rules
	mutants []analysis.Mutant // if the policy asks for a score

	// proved is set by the proof worker, whose try is the last (SPEC §8.5), and
	// unproved then says how it fell short.
	proved   bool
	unproved string
}

// prepareAdmission does, outside the lock, the slow work that admit needs.
func (d *draft) prepareAdmission(ctx context.Context, c *candidate) (err error) {
	if d.rules == nil {
		if d.rules, err = d.k.loadRules(); err != nil {
			d.rules = nil
			return err
		}
	}
	c.rules = d.rules
	if pattern := d.rules.policy.NearMiss(c.Name); pattern != "" {
		c.warn(nil, "the policy's rule for %q does not apply to %s", pattern, c.Name).Hint = "a pattern is one exact name, prefix/* or *; any other * is part of a name"
	}
	if len(c.tests) > 0 && c.rule().MinMutationScore > 0 {
		// A stored score is not taken on trust (SPEC §8.5).
		c.mutants, err = analysis.Mutate(ctx, d.compiler, c.ID, d.k.workers)
	}
	return err
}

func (c *candidate) rule() policy.Rule { return c.rules.policy.For(c.Name) }

// checkAuthority asks whether the submitter may have the name. Reservations need
// no configuration (SPEC §8.7.3a), and a policy can only narrow what they allow.
func (a *attempt) checkAuthority() error {
	control, err := a.rules.control(a.tx, a.Name, a.history)
	if err != nil {
		return err
	}
	if err := control.Permit(a.by.pubkey()); err != nil {
		return blocked("namespace: %v", err)
	}
	if owner := a.rules.soleKey(control, a.history); owner != "" && owner != a.by.pubkey() {
		return blocked("policy: %s is owned by key %.12s, and this submission is not signed by it", a.Name, owner)
	}
	a.entitled = true
	return nil
}

// checkPolicy asks whether the definition is good enough for the name.
func (a *attempt) checkPolicy() error {
	rule := a.rule()
	_, isFunc := a.Def.(*o1.Func)
	caught, total := analysis.Killed(a.mutants)+waivedSurvivors(a.meta, a.mutants), len(a.mutants)
	switch {
	case rule.ForbidFalsified && a.meta.Guarantee.Level == o1.Falsified:
		return blocked("policy: a falsified definition may not hold this name (forbid_falsified)")
	case rule.RequireTotal && isFunc && !a.meta.Termination.Total():
		return blocked("policy: this name needs a function that is shown to terminate (require_total)")
	case rule.RequireAuthorshipSeparation && a.meta.SpecAuthor == a.meta.BodyAuthor:
		return blocked("policy: %s would be the author of both the properties and the body (require_authorship_separation)", a.meta.SpecAuthor)
	case total > 0 && float64(caught)/float64(total) < rule.MinMutationScore:
		return blocked("policy: spec strength is %d/%d mutants killed or waived, below %v (min_mutation_score); `oath mutate %s` shows the survivors",
			caught, total, rule.MinMutationScore, a.ID.Short())
	}
	return nil
}

// checkProof is the proof gate (SPEC §8.5).
func (a *attempt) checkProof() error {
	if !a.rule().RequireProven && !a.proved {
		return nil
	}
	refuse := func(why string) error {
		return blocked("policy: this name needs a proof, but %s (require_proven)", why)
	}
	evidence, err := ReadEvidence(a.tx, a.ID)
	if err != nil {
		return err
	}
	switch findings := evidence.findings(a.Naming); {
	case len(a.tests) == 0:
		return refuse("the definition has no properties to prove")
	case a.meta.Guarantee.Level == o1.Falsified:
		return refuse("the definition is falsified")
	case len(findings) > 0:
		return refuse(fmt.Sprintf("%s fails on %.200s", findings[0].Prop, findings[0].Text))
	case a.unproved != "":
		return refuse(a.unproved)
	}
	if proven, err := a.fullyProven(); proven || err != nil {
		return err
	}
	if a.proved {
		return refuse("it has none by the strategies of SPEC §7.2, which every kernel can repeat")
	}
	return &refusal{journal.Pending, "policy: this name waits for a proof (require_proven); `oath prove-worker` will decide"}
}

// fullyProven asks for the level proven, and for this kernel's own verdict on each
// property. The level alone may be another kernel's word, or that of a proof that
// was stopped before it asked whether evaluation can fault.
func (a *attempt) fullyProven() (bool, error) {
	if a.meta.Guarantee.Level != o1.Proven {
		return false, nil
	}
	verdicts, err := Verdicts(a.tx, Target{Name: a.Name, Hash: a.ID})
	return err == nil && shortfall(verdicts) == "", err
}
