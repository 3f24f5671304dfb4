package rule

import (
	"github.com/oath/oath/kernel/audit/internal/hazard"
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var hiddenPanic = Rule{
	ID:      "hidden-panic",
	Profile: replay.Strict,
	Refuses: "A division, modulo, narrowing or comparison of functions that is not proved safe under its guards.",
	check: eachMember(func(_ *replay.Facts, m *replay.Member, j *judge) {
		for _, h := range m.Hazards {
			at := member(m)
			if h.Prop != hazard.InBody {
				at = prop(m.Props[h.Prop])
			}
			switch {
			case h.Doubt != nil:
				j.doubt(at, h.Doubt)
			case h.Input != "":
				j.refuse(at, "%s can happen: %s", h.Kind, h.Input)
			default:
				j.refuse(at, "%s is not proved impossible", h.Kind)
			}
		}
	}),
}
