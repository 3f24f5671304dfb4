package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var damagedObject = Rule{
	ID:      "damaged-object",
	Refuses: "An object that is missing, has the wrong hash or fails the gate, or a record of it that cannot be read.",
	check: eachMember(func(_ *replay.Facts, m *replay.Member, j *judge) {
		for _, d := range m.Damage {
			j.refuse(Place{Member: m, File: d.File}, "%s is damaged: %v", d.File, d.Err)
		}
		if m.Doubt != nil {
			j.doubt(member(m), m.Doubt)
		}
	}),
}
