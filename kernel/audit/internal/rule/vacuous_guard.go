package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var vacuousGuard = Rule{
	ID:      "vacuous-guard",
	Profile: replay.Proven,
	Refuses: "A property whose guard can never hold or, under strict, is not known to.",
	check: eachProp(func(facts *replay.Facts, p *replay.Prop, j *judge) {
		switch {
		case p.Vacuous:
			j.refuse(prop(p), "its guard can never hold, so it says nothing")
		case p.Unwitnessed && facts.Profile >= replay.Strict && facts.Doubt == nil:
			j.refuse(prop(p), "no input is known to satisfy its guard; if there is one, give it to oath explore --witness")
		}
	}),
}
