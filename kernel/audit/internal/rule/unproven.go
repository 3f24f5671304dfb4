package rule

import (
	"strings"

	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/smt"
)

var unproven = Rule{
	ID:      "unproven",
	Profile: replay.Proven,
	Refuses: "A property that ends unproven, unsupported or with a real witness.",
	check: eachProp(func(facts *replay.Facts, p *replay.Prop, j *judge) {
		switch {
		case p.Verdict == smt.Proven || p.Verdict.HasCounterexample(): // the second fails every profile
		case p.Doubt != nil:
			j.doubt(prop(p), p.Doubt)
		case facts.Doubt != nil && p.Verdict != smt.RealWitness: // some way to prove it may not have been tried
			j.doubt(prop(p), facts.Doubt)
		default:
			j.refuse(prop(p), "%s", strings.TrimSuffix(p.Verdict.String()+": "+p.Detail, ": "))
		}
	}),
}
