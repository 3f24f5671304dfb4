package rule

import (
	"maps"
	"slices"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/campaign"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/kernel/internal/mutation"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

var overclaim = Rule{
	ID:      "overclaim",
	Refuses: "A record in meta/ or evidence/ that claims more than the replay finds.",
	check: eachMember(func(facts *replay.Facts, m *replay.Member, j *judge) {
		if m.Def == nil {
			return
		}
		claimedLevel(m, j)
		claimedAnalyses(m, j)
		claimedScore(m, j)
		for _, p := range m.Props {
			claimedProof(facts, p, j)
		}
	}),
}

func claimedLevel(m *replay.Member, j *judge) {
	g := m.Record.Guarantee
	proven := 0
	for _, i := range slices.Compact(slices.Sorted(slices.Values(m.Record.ProvenProps))) {
		proven++
		if i < 0 || i >= len(m.Props) {
			j.refuse(member(m), "a proof is recorded for property %d, which does not exist", i)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(m.Evidence.Props)) {
		if i < 0 || i >= len(m.Props) {
			j.refuse(member(m), "there is evidence on property %d, which does not exist", i)
		}
	}
	passes := g.Level == o1.Tested || g.Level == o1.Proven
	switch {
	case passes && len(m.Props) == 0:
		j.refuse(member(m), "it is recorded as %s, but has no properties", g.Level)
	case passes && slices.ContainsFunc(m.Props, func(p *replay.Prop) bool { return p.Verdict == smt.Falsified }):
		j.refuse(member(m), "it is recorded as %s, but fails its tests", g.Level)
	case g.Level == o1.Proven && proven < len(m.Props):
		j.refuse(member(m), "it is recorded as proven, but proven_props has %d of its %d properties", proven, len(m.Props))
	case g.Proven > proven:
		j.refuse(member(m), "%d proofs are recorded, but proven_props has %d", g.Proven, proven)
	case g.Cases > gen.Cases:
		j.refuse(member(m), "%d test cases are recorded, but a property gets %d", g.Cases, gen.Cases)
	}
}

func claimedAnalyses(m *replay.Member, j *judge) {
	switch found := m.Termination; {
	case !m.Record.Termination.Total() || found.Verdict != o1.Unknown:
	case found.Doubt != nil:
		j.doubt(member(m), found.Doubt)
	default:
		j.refuse(member(m), "its termination is recorded as %s, but %s", m.Record.Termination, found.Reason)
	}
	for i, found := range m.Capabilities {
		if found.Verdict == o1.Escapes && i < len(m.Record.Confinement) && m.Record.Confinement[i] == o1.Confined {
			j.refuse(member(m), "parameter %d is recorded as confined, but %s", i+1, found.Reason)
		}
	}
}

// claimedScore holds a score to its counts. One from another campaign may have had
// other mutants, and may count waivers as kills (SPEC §11), so only its share matters.
func claimedScore(m *replay.Member, j *judge) {
	score, killed, total := mutation.ScoreOf(m.Hash, m.Record), analysis.Killed(m.Mutants), len(m.Mutants)
	var inflated bool
	switch {
	case !m.Scored:
	case score.Status == campaign.Measured:
		inflated = score.Killed > killed || score.Total != total
	case score.Status == campaign.Stale:
		inflated = total == 0 || float64(score.Killed)/float64(score.Total) > float64(min(killed+score.Waived, total))/float64(total)
	}
	if inflated {
		j.refuse(member(m), "its score is recorded as %d/%d, but is %d/%d", score.Killed, score.Total, killed, total)
	}
}

func claimedProof(facts *replay.Facts, p *replay.Prop, j *judge) {
	at := prop(p)
	at.File = "evidence/" + p.Owner.Hash.String() + ".json"
	for _, bad := range p.BadEvidence {
		j.refuse(at, "%s", bad)
	}
	stored := p.Stored()
	noFault := stored.Certificate != nil && stored.Certificate.Safety.NoFault || stored.Extended != nil && stored.Extended.Safety.NoFault
	// In a replay that was cut short, some way to prove it may not have been tried.
	unprovable := facts.Doubt == nil && (p.Verdict == smt.Unproven || p.Verdict == smt.Unsupported)
	switch {
	case !p.RecordedProven():
	case p.False() || unprovable:
		j.refuse(prop(p), "it is recorded as proven, but is %s", p.Verdict)
	case p.Doubt != nil:
		j.doubt(prop(p), p.Doubt)
	case p.Verdict == smt.Faults && noFault:
		j.refuse(at, "its certificate says that no fault is possible, but it faults")
	}
}
