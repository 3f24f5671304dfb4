package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var counterexample = Rule{
	ID:      "counterexample",
	Refuses: "A property that the evaluator has seen to be false, or to fault.",
	check: eachProp(func(_ *replay.Facts, p *replay.Prop, j *judge) {
		if p.Verdict.HasCounterexample() {
			j.refuse(prop(p), "%s, counterexample: %s", p.Verdict, p.Detail)
		}
	}),
}
