package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/o1"
)

var unknownTermination = Rule{
	ID:      "unknown-termination",
	Profile: replay.Total,
	Refuses: "A function that neither SPEC §6.1 nor a replayed termination argument shows to be total.",
	check: eachMember(func(_ *replay.Facts, m *replay.Member, j *judge) {
		switch t := m.Termination; {
		case t.Verdict != o1.Unknown || t.Argued:
		case t.Doubt != nil:
			j.doubt(member(m), t.Doubt)
		default:
			j.refuse(member(m), "it is not known to terminate: %s", t.Reason)
		}
	}),
}
