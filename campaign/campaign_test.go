package campaign_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/campaign"
	"github.com/oath/oath/internal/dev/testenv"
)

func sample() campaign.Description {
	return campaign.Description{
		Artifact: "aa", Kernel: "k=1", Engine: "e", Cases: 60, Fuel: 0,
		WaiverPolicy: "p", Waivers: []string{"cc", "BB", "cc", "bb"},
	}
}

const sampleText = "oath-campaign/1\nartifact=aa\nkernel=k=1\nengine=e\ncases=60\nfuel=0\nwaiver-policy=p\nwaivers=BB,bb,cc\n"

func Example() {
	d := campaign.Description{
		Artifact: strings.Repeat("5e", 32), Kernel: "oath-kernel/0.7", Engine: "mutants-1",
		Cases: 60, Fuel: 500_000, WaiverPolicy: "waived-count-as-killed",
	}
	recorded, _ := campaign.CampaignHash(d)
	fmt.Println(campaign.Freshness(true, recorded, d))

	d.Waivers = append(d.Waivers, strings.Repeat("07", 32))
	fmt.Println(campaign.Freshness(true, recorded, d))
	fmt.Println(campaign.Freshness(false, "", d))
	// Output:
	// MEASURED
	// STALE
	// UNMEASURED
}

func TestVectors(t *testing.T) {
	file := string(testenv.ReadFile(t, testenv.Suite(t, "vectors", "campaign", "vectors.txt")))
	_, file, _ = strings.Cut(file, "\n")
	blocks := strings.Split(strings.TrimSpace(file), "\n\n")
	if len(blocks) != 11 {
		t.Fatalf("found %d vectors, want 11", len(blocks))
	}
	for i, block := range blocks {
		text, digest, _ := strings.Cut(block, "digest=")
		d, err := campaign.Parse([]byte(text))
		if err != nil {
			t.Fatalf("vector %d: %v", i, err)
		}
		d.Waivers = append(d.Waivers, d.Waivers...)
		slices.Reverse(d.Waivers)
		if got, err := campaign.CampaignHash(d); got != digest || err != nil {
			t.Errorf("vector %d: got %s, %v, want %s", i, got, err, digest)
		}
	}
}

func TestEncode(t *testing.T) {
	d := sample()
	if got, err := campaign.CampaignEncode(d); string(got) != sampleText || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, sampleText)
	}
	if !slices.Equal(d.Waivers, sample().Waivers) {
		t.Errorf("encoding changed the caller's waivers to %q", d.Waivers)
	}
	if got := campaign.Freshness(true, "", d); got != campaign.Stale {
		t.Errorf("a score with no digest is %s, want STALE", got)
	}
}

func TestEncodeRefuses(t *testing.T) {
	tests := []struct {
		want   string
		damage func(*campaign.Description)
	}{
		{"engine contains a line break", func(d *campaign.Description) { d.Engine = "a\nb" }},
		{"waivers contains a line break", func(d *campaign.Description) { d.Waivers[0] = "a\r" }},
		{"kernel is not UTF-8", func(d *campaign.Description) { d.Kernel = "\xff" }},
		{"contains a comma", func(d *campaign.Description) { d.Waivers[0] = "a,b" }},
		{"is empty", func(d *campaign.Description) { d.Waivers[0] = "" }},
	}
	for _, tt := range tests {
		d := sample()
		tt.damage(&d)
		_, err := campaign.CampaignHash(d)
		if _, ok := errors.AsType[*campaign.Error](err); !ok || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got %v, want %q", err, tt.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	tests := []struct{ old, new, want string }{
		{"/1", "/2", "the first line"},
		{"engine=e\n", "", "engine is not on line 4"},
		{"engine=e\n", "engine=e\r\n", "engine contains a line break"},
		{"cases=60", "cases=060", "cases is not a shortest"},
		{"fuel=0", "fuel=+0", "fuel is not a shortest"},
		{"BB,bb", "bb,BB", "ascending"},
		{"BB,bb", "bb,bb", "ascending"},
		{"cc\n", "cc", "no final line feed"},
		{"cc\n", "cc\n\n", "after the last line"},
	}
	for _, tt := range tests {
		_, err := campaign.Parse([]byte(strings.Replace(sampleText, tt.old, tt.new, 1)))
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q for %q: got %v, want %q", tt.new, tt.old, err, tt.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sampleText))
	f.Add([]byte(strings.Replace(sampleText, "BB,bb,cc", "", 1)))
	f.Fuzz(func(t *testing.T, text []byte) {
		d, err := campaign.Parse(text)
		if err != nil {
			return
		}
		if again, err := campaign.CampaignEncode(d); err != nil || !bytes.Equal(again, text) {
			t.Errorf("%q encodes back as %q, %v", text, again, err)
		}
	})
}
