package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var unauthorizedBinding = Rule{
	ID:      "unauthorized-binding",
	Refuses: "A name that was last bound by someone who had no right to it.",
	check: func(facts *replay.Facts, j *judge) {
		for _, b := range facts.Bindings {
			if b.Breach != nil {
				j.refuse(Place{Member: b.Member, File: "log.jsonl", Line: b.Breach.Line}, "the journal shows no right to bind %s: %s", b.Name, b.Breach.Why)
			}
		}
	},
}
