// Package gate holds a name back until its definition is proven (SPEC §8.5): the
// check that a put makes, the queue of names that wait, and the worker that decides them.
package gate

import (
	"context"
	"fmt"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/kernel/policy"
	"github.com/oath/oath/o1"
)

// Check is the [admit.Gate] of a put: a name that needs a proof and has none waits
// in the queue.
func Check(_ context.Context, _ *store.Snapshot, _ o1.Env, _ *examine.Candidate, rule policy.Rule) (admit.Check, error) {
	if !rule.RequireProven {
		return nil, nil
	}
	return func(a *admit.Attempt) error {
		if proven, err := judge(a, ""); proven || err != nil {
			return err
		}
		return admit.Pending("policy: this name waits for a proof (require_proven); `oath prove-worker` will decide",
			func(position int64) error { return enqueue(a.Tx.Tx, newJob(a, position)) })
	}, nil
}

// decide returns the worker's gate, whose try is the last. unproved says how its
// proof fell short.
func decide(unproved string) admit.Gate {
	return func(context.Context, *store.Snapshot, o1.Env, *examine.Candidate, policy.Rule) (admit.Check, error) {
		return func(a *admit.Attempt) error {
			if proven, err := judge(a, unproved); proven || err != nil {
				return err
			}
			return refuse("it has none by the strategies of SPEC §7.2, which every kernel can repeat")
		}, nil
	}
}

func refuse(why string) error {
	return admit.Blocked("policy: this name needs a proof, but %s (require_proven)", why)
}

// judge refuses what no proof could help. Otherwise it asks for the level proven, and
// for this kernel's own verdict on each property. The level alone may be another
// kernel's word, or that of a proof that was stopped before it asked whether
// evaluation can fault.
func judge(a *admit.Attempt, unproved string) (proven bool, _ error) {
	ev, err := evidence.Read(a.Tx, a.ID)
	if err != nil {
		return false, err
	}
	switch findings := ev.Findings(a.Naming); {
	case len(a.Tests) == 0:
		return false, refuse("the definition has no properties to prove")
	case a.Meta.Guarantee.Level == o1.Falsified:
		return false, refuse("the definition is falsified")
	case len(findings) > 0:
		return false, refuse(fmt.Sprintf("%s fails on %.200s", findings[0].Prop, findings[0].Text))
	case unproved != "":
		return false, refuse(unproved)
	case a.Meta.Guarantee.Level != o1.Proven:
		return false, nil
	}
	verdicts, err := evidence.Verdicts(a.Tx, target.Target{Name: a.Name, Hash: a.ID})
	return err == nil && shortfall(verdicts) == "", err
}
