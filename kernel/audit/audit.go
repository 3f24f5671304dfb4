package audit

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/kernel/audit/internal/rule"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/smt"
)

// ErrEmpty refuses to pass a store that has no names, which is most often a
// folder that is no store.
var ErrEmpty = errors.New("the store has no names, so there is nothing to audit")

// Run audits the store in dir. It opens the folder itself, so that nothing comes
// from an earlier reading of it.
//
// The end of ctx makes the audit incomplete, and is no error. An error means that
// there was no audit: the options make no sense, a name is unknown, or the store
// does not open.
func Run(ctx context.Context, dir string, opts Options) (*Result, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	s, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	rules, err := ownership.Load(s)
	if err != nil {
		return nil, err
	}
	if opts.Workers < 1 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	facts, err := replay.Run(ctx, snap, replay.Request{
		Names: opts.Names, Profile: replay.Profile(opts.Profile), MinScore: opts.MinScore, Signed: opts.Signed, Rules: rules,
		Allow:  slices.Compact(slices.Sorted(slices.Values(opts.Allow))),
		Effort: opts.Effort, Solver: opts.Solver, Checker: opts.Checker, SecondSolver: opts.SecondSolver,
		Workers: opts.Workers, OnProgress: opts.OnProgress,
	})
	if err != nil {
		return nil, err
	}
	result := judge(facts)
	if result.Outcome == Pass && len(result.Names) == 0 {
		return nil, ErrEmpty
	}
	return result, nil
}

// judge holds the facts against every rule.
func judge(facts *replay.Facts) *Result {
	r := &Result{
		Outcome: Pass, Profile: Profile(facts.Profile), Names: append([]kernel.Target{}, facts.Targets...),
		MinScore: facts.MinScore, Signed: facts.Signed,
		Findings: []Finding{}, Gaps: []Gap{}, Replayed: count(facts), SecondSolver: facts.Second, Assumptions: assumptions(facts),
	}
	if d := facts.Doubt; d != nil {
		r.Gaps = append(r.Gaps, Gap{Reason: Reason(d.Reason), Message: d.Detail})
	}
	r.Gaps = append(r.Gaps, unbelieved(facts)...)
	seen := map[rule.Objection]bool{} // two rules may miss the same fact
	for _, each := range rule.All() {
		for _, o := range each.Check(facts) {
			if o.Reason == "" {
				r.Findings = append(r.Findings, Finding{Rule: each.ID, Culprit: culprit(o.Place), Message: o.Message})
			} else if !seen[o] {
				seen[o] = true
				r.Gaps = append(r.Gaps, Gap{Reason: Reason(o.Reason), Culprit: culprit(o.Place), Message: o.Message})
			}
		}
	}
	if len(r.Findings) > 0 {
		r.Outcome = Fail
	} else if len(r.Gaps) > 0 {
		r.Outcome = Incomplete
	}
	return r
}

// unbelieved has a gap for each solver whose word is no ground for a pass.
func unbelieved(facts *replay.Facts) (gaps []Gap) {
	for _, version := range facts.SolverVersions {
		if version != smt.PinnedVersion && facts.Profile < replay.Strict { // where it is a finding
			gaps = append(gaps, Gap{Reason: NoSolver, Message: fmt.Sprintf("Z3 %s answered, and only the pinned %s is believed; run oath solver install", version, smt.PinnedVersion)})
		}
	}
	for _, party := range facts.Intermediaries {
		gaps = append(gaps, Gap{Reason: NoSolver, Message: party + " answered, and only a solver on this machine is believed"})
	}
	if facts.SecondMissing != nil {
		gaps = append(gaps, Gap{Reason: NoSolver, Message: facts.SecondMissing.Error()})
	}
	return gaps
}

func culprit(at rule.Place) Culprit {
	c := Culprit{File: at.File, Line: at.Line}
	if at.Member == nil {
		return c
	}
	c.Name, c.Hash = at.Member.Name, at.Member.Hash
	if at.Prop != nil {
		c.Prop = at.Prop.Name
	}
	if c.File == "" {
		c.File = "meta/" + c.Hash.String() + ".json"
	}
	for m := at.Member; m != nil; m = m.Via {
		c.Path, c.AsLemma = append(c.Path, m.Name), c.AsLemma || m.AsLemma
	}
	slices.Reverse(c.Path)
	return c
}

func count(facts *replay.Facts) Counts {
	n := Counts{Definitions: len(facts.Members)}
	if facts.Journal != nil {
		n.JournalEntries = facts.Journal.Entries
	}
	for _, m := range facts.Members {
		for _, p := range m.Props {
			n.Properties++
			if p.Verdict == smt.Proven {
				n.Proven++
			}
		}
	}
	return n
}

// A Rule describes one rule of the registry.
type Rule struct {
	// ID is stable.
	ID string `json:"id"`
	// Profile is the first that applies the rule. Option, if set, names the flag
	// that must be given too.
	Profile Profile `json:"profile"`
	Option  string  `json:"option,omitempty"`
	Refuses string  `json:"refuses"`
}

// Rules returns every rule, in the order of findings.
func Rules() []Rule {
	var all []Rule
	for _, r := range rule.All() {
		all = append(all, Rule{ID: r.ID, Profile: Profile(r.Profile), Option: r.Option, Refuses: r.Refuses})
	}
	return all
}
