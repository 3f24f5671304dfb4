package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var damagedJournal = Rule{
	ID:      "damaged-journal",
	Refuses: "A journal that does not verify, at whatever entry, or that no chain protects.",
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
		// SPEC §8 allows old entries with no chain, which the first chained one seals.
		if n := facts.Journal.Entries; n > 0 && facts.Journal.Unchained == n {
			j.refuse(Place{File: "log.jsonl"}, "no entry has a chain, so any of them may have been changed")
		}
	},
}
