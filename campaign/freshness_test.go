package campaign_test

import (
	"testing"

	"github.com/oath/oath/campaign"
)

func TestFreshness(t *testing.T) {
	current := campaign.Description{Artifact: "ab", Cases: 60}
	digest, err := campaign.CampaignHash(current)
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		name     string
		scored   bool
		recorded string
		current  campaign.Description
		want     campaign.Status
	}{
		{"the same campaign", true, digest, current, campaign.Measured},
		{"a waiver since", true, digest, campaign.Description{Artifact: "ab", Cases: 60, Waivers: []string{"cd"}}, campaign.Stale},
		{"a score with no digest", true, "", current, campaign.Stale},
		{"nor any for the description", true, "", campaign.Description{Kernel: "a\nb"}, campaign.Stale},
		{"a digest with no score", false, digest, current, campaign.Unmeasured},
	}
	for _, tt := range tests {
		if got := campaign.Freshness(tt.scored, tt.recorded, tt.current); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}
