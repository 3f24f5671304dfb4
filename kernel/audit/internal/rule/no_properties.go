package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var noProperties = Rule{
	ID:      "no-properties",
	Refuses: "A function that the audit names, and that has no properties.",
	check: eachMember(func(_ *replay.Facts, m *replay.Member, j *judge) {
		if m.Named && m.Func != nil && len(m.Props) == 0 {
			j.refuse(member(m), "it has no properties, so there is no claim to check")
		}
	}),
}
