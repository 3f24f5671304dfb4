package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var damagedJournal = Rule{
	ID:      "damaged-journal",
	Refuses: "A journal that does not verify, at whatever entry.",
	check: func(facts *replay.Facts, j *judge) {
		if facts.Journal == nil {
			return
		}
		for _, f := range facts.Journal.Findings {
			j.refuse(Place{File: "log.jsonl", Line: f.Line}, "%v", f)
		}
		if n := facts.Journal.Omitted; n > 0 {
			j.refuse(Place{File: "log.jsonl"}, "and %d more", n)
		}
	},
}
