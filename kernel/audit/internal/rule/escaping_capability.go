package rule

import (
	"fmt"

	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/o1"
)

var escapingCapability = Rule{
	ID:      "escaping-capability",
	Profile: replay.Total,
	Refuses: "A function that may keep, or hand on, a function that it is given.",
	check: eachMember(func(_ *replay.Facts, m *replay.Member, j *judge) {
		names := m.Record.Naming(m.Name).Params
		for i, c := range m.Confinement {
			if c.Verdict != o1.Escapes {
				continue
			}
			name := fmt.Sprint(i + 1)
			if i < len(names) {
				name = names[i]
			}
			j.refuse(member(m), "parameter %s escapes: %s", name, c.Reason)
		}
	}),
}
