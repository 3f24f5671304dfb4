package rule

import (
	"github.com/oath/oath/analysis"
	"github.com/oath/oath/kernel/audit/internal/replay"
)

// A waiver is only a note in meta/, so lowScore counts the kills alone.
var lowScore = Rule{
	ID:      "low-score",
	Option:  "--min-score",
	Refuses: "A function whose properties kill too small a share of its mutants (SPEC §6.3).",
	check: eachMember(func(facts *replay.Facts, m *replay.Member, j *judge) {
		killed, total := analysis.Killed(m.Mutants), len(m.Mutants)
		if total > 0 && float64(killed)/float64(total) < facts.MinScore {
			j.refuse(member(m), "its properties kill %d of %d mutants, which is under %v", killed, total, facts.MinScore)
		}
	}),
}
