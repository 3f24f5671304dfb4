// Package mutation measures how much a function's properties say, by how many of its
// mutants they kill (SPEC §6.3), and keeps the score and the waivers in its metadata.
package mutation

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/campaign"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

// A Score is a function's recorded spec strength (SPEC §6.3). One that is
// [campaign.Unmeasured] has no counts, which is not a score of zero.
type Score struct {
	Status   campaign.Status `json:"status"`
	Killed   int             `json:"killed"` // waivers are not kills
	Total    int             `json:"total"`
	Waived   int             `json:"waived,omitempty"`
	Campaign string          `json:"campaign,omitempty"` // the digest that it was recorded with
}

// MarshalJSON leaves out the counts of a score that was never measured.
func (s Score) MarshalJSON() ([]byte, error) {
	if s.Status == campaign.Unmeasured {
		return json.Marshal(map[string]campaign.Status{"status": s.Status})
	}
	type plain Score
	return json.Marshal(plain(s))
}

// currentCampaign describes the campaign now in force for a function (SPEC §11).
func currentCampaign(id o1.ID, meta *o1.Meta) campaign.Description {
	d := campaign.Description{
		Artifact: id.String(), Kernel: journal.KernelVersion, Engine: analysis.MutationEngine,
		Cases: analysis.MutantCases, Fuel: analysis.MutantFuel, WaiverPolicy: "waived-count-as-killed",
	}
	for _, w := range meta.Waivers {
		d.Waivers = append(d.Waivers, w.Hash)
	}
	return d
}

// ScoreOf returns the score in the metadata of the function id, and whether it was
// measured under the campaign now in force.
func ScoreOf(id o1.ID, meta *o1.Meta) *Score {
	return &Score{
		Status: campaign.Freshness(meta.MutantsTotal > 0, meta.MutationCampaign, currentCampaign(id, meta)),
		Killed: meta.MutantsKilled, Total: meta.MutantsTotal, Waived: len(meta.Waivers), Campaign: meta.MutationCampaign,
	}
}

// Suffix returns what follows a guarantee in get and context: nothing where no
// score is recorded.
func (s *Score) Suffix() string {
	if s == nil || s.Status == campaign.Unmeasured {
		return ""
	}
	return fmt.Sprintf(" · spec strength %d/%d mutants killed (%s)", s.Killed, s.Total, s.Status)
}

// RecordScore writes the score of the function id into its metadata, under the
// campaign now in force. With no mutants there is none to write.
func RecordScore(meta *o1.Meta, id o1.ID, mutants []analysis.Mutant) {
	if len(mutants) == 0 {
		return
	}
	meta.MutantsKilled, meta.MutantsTotal = analysis.Killed(mutants), len(mutants)
	// A damaged waiver has no encoding. The score then has no digest, and is stale.
	meta.MutationCampaign, _ = campaign.CampaignHash(currentCampaign(id, meta))
}

// waiverOf returns the waiver that excuses m, or nil. Only a survivor has one.
func waiverOf(meta *o1.Meta, m analysis.Mutant) *o1.Waiver {
	if m.Killed || len(meta.Waivers) == 0 {
		return nil
	}
	hash := m.ID.String()
	if i := slices.IndexFunc(meta.Waivers, func(w o1.Waiver) bool { return w.Hash == hash }); i >= 0 {
		return &meta.Waivers[i]
	}
	return nil
}

// WaivedSurvivors counts the mutants that a waiver excuses.
func WaivedSurvivors(meta *o1.Meta, mutants []analysis.Mutant) (n int) {
	for _, m := range mutants {
		if waiverOf(meta, m) != nil {
			n++
		}
	}
	return n
}
