// Package gate holds a name back until its definition is proven (SPEC §8.5): the
// check that a put makes, the queue of names that wait, and the worker that decides them.
//
// The gate believes no record, cache or farm. A name moves only on certificates that
// it has just replayed, on the pinned solver and on this machine.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/policy"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// New returns the gate of one submission. It replays the certificates that came with
// that, whatever the policy. A name that needs a proof and has none waits in the queue.
func New(config examine.Config, offer proving.Offer) admit.Gate {
	replayer := proving.NewReplayer(config, offer)
	return func(ctx context.Context, snap *store.Snapshot, env o1.Env, c *examine.Candidate, rule policy.Rule) (admit.Check, error) {
		if !rule.RequireProven && !replayer.Offers() && !mustArgue(c, rule) {
			return nil, nil
		}
		replay, err := replay(ctx, replayer, snap, env, c, rule)
		if ctx.Err() != nil || err != nil && !errors.Is(err, smt.ErrNoSolver) {
			return nil, err
		}
		return func(a *admit.Attempt) error {
			if !rule.RequireProven {
				return replay.Record(a.Tx.Tx, a.Meta)
			}
			if err := refuseHopeless(a, replay.Results); err != nil {
				return err
			}
			if err := replay.Record(a.Tx.Tx, a.Meta); err != nil || shortfall(a, replay.Results) == "" {
				return err
			}
			return admit.Pending("policy: this name waits for a proof (require_proven); `oath prove-worker` will decide",
				func(position int64) error { return enqueue(a.Tx.Tx, newJob(a, position)) })
		}, nil
	}
}

// lastTry returns the worker's gate, which binds or blocks. verdicts are those of its
// search. They can only explain a refusal.
func lastTry(config examine.Config, verdicts []evidence.PropVerdict) admit.Gate {
	return func(ctx context.Context, snap *store.Snapshot, env o1.Env, c *examine.Candidate, rule policy.Rule) (admit.Check, error) {
		replay, err := &proving.Replay{}, error(nil)
		searched := unproved(verdicts)
		if verdicts != nil && searched == "" || mustArgue(c, rule) {
			replay, err = replayAll(ctx, proving.NewReplayer(config, proving.Offer{}), snap, env, c, rule)
		}
		if err != nil {
			return nil, err
		}
		for _, result := range replay.Results {
			if result.Verdict == smt.Aborted {
				return nil, fmt.Errorf("the replay of its proofs was aborted: %s", result.Detail)
			}
		}
		return func(a *admit.Attempt) error {
			if err := refuseHopeless(a, replay.Results); err != nil {
				return err
			}
			if why := cmp.Or(searched, shortfall(a, replay.Results)); why != "" {
				return refuse(why)
			}
			return nil
		}, nil
	}
}

// replay checks the certificates of c, if a proof could be of any use to it.
func replay(ctx context.Context, replayer *proving.Replayer, snap *store.Snapshot, env o1.Env, c *examine.Candidate, rule policy.Rule) (*proving.Replay, error) {
	if (len(c.Tests) == 0 || c.Meta.Guarantee.Level == o1.Falsified) && !mustArgue(c, rule) {
		return &proving.Replay{}, nil
	}
	return replayAll(ctx, replayer, snap, env, c, rule)
}

// replayAll checks the certificates of c and, where its rule asks, notes whether they show that it ends.
func replayAll(ctx context.Context, replayer *proving.Replayer, snap *store.Snapshot, env o1.Env, c *examine.Candidate, rule policy.Rule) (*proving.Replay, error) {
	replay, err := replayer.Replay(ctx, snap, env, c.ID)
	if err == nil && mustArgue(c, rule) {
		c.Ends, _ = replayer.Ends(ctx, env, c.ID) // with no answer it is not shown to
	}
	return replay, err
}

// mustArgue reports whether only a proof of termination could let c meet its rule.
func mustArgue(c *examine.Candidate, rule policy.Rule) bool {
	_, isFunc := c.Def.(*o1.Func)
	return rule.RequireTotal && isFunc && !c.Meta.Termination.Total()
}

func refuse(why string) error {
	return admit.Blocked("policy: this name needs a proof, but %s (require_proven)", why)
}

// refuseHopeless refuses what no further proof could help.
func refuseHopeless(a *admit.Attempt, results []prover.Result) error {
	ev, err := evidence.Read(a.Tx, a.ID)
	if err != nil {
		return err
	}
	switch findings := ev.Findings(a.Naming); {
	case len(a.Tests) == 0:
		return refuse("the definition has no properties to prove")
	case a.Meta.Guarantee.Level == o1.Falsified:
		return refuse("the definition is falsified")
	case len(findings) > 0:
		return refuse(fmt.Sprintf("%s fails on %.200s", findings[0].Prop, findings[0].Text))
	}
	for i, result := range results {
		if result.Vacuous || result.Witness != nil {
			return refuse(describe(a.Naming.PropName(i), result.Verdict, result.Vacuous))
		}
	}
	return nil
}

// shortfall says how the results of a replay fall short of what a's rule asks, if they do.
func shortfall(a *admit.Attempt, results []prover.Result) string {
	if len(results) != len(a.Tests) {
		return "its proofs were not replayed"
	}
	for i, result := range results {
		switch {
		case !result.Proven():
			return a.Naming.PropName(i) + " has no certificate that replays"
		case result.Theorem.Tier() != theorem.Spec && !a.Rule.AcceptExtendedProofs:
			return a.Naming.PropName(i) + " has none by the strategies of SPEC §7.2, which every kernel can repeat; accept_extended_proofs would take the one that it has"
		}
	}
	return ""
}

// unproved lists the properties that a search did not prove, as in "p is open".
func unproved(props []evidence.PropVerdict) string {
	var parts []string
	for _, p := range props {
		if p.Verdict != smt.Proven || p.Vacuous {
			parts = append(parts, describe(p.Name, p.Verdict, p.Vacuous))
		}
	}
	return strings.Join(parts, ", ")
}

func describe(prop string, verdict smt.Verdict, vacuous bool) string {
	if vacuous {
		return prop + " is vacuous: its guard can never hold"
	}
	return fmt.Sprintf("%s is %s", prop, verdict)
}
