package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var vacuousGuard = Rule{
	ID:      "vacuous-guard",
	Profile: replay.Strict,
	Refuses: "A property whose guard nothing is known to satisfy.",
	check: eachProp(func(_ *replay.Facts, p *replay.Prop, j *judge) {
		if p.GuardDoubt != nil {
			j.doubt(prop(p), p.GuardDoubt)
		} else if p.Vacuous {
			j.refuse(prop(p), "no input is known to satisfy its guard; if there is one, give it to oath explore --witness")
		}
	}),
}
