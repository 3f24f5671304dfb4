package rule

import (
	"slices"

	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/o1"
)

var unexplainedBinding = Rule{
	ID:      "unexplained-binding",
	Refuses: "A name that is not where the journal leaves it.",
	check: func(facts *replay.Facts, j *judge) {
		state := func(id o1.ID) string {
			if id.IsZero() {
				return "unbound"
			}
			return "bound to #" + id.Short()
		}
		for _, b := range facts.Bindings {
			if !slices.Contains(b.Journaled, b.Hash) {
				j.refuse(Place{Member: b.Member, File: "names.json"}, "%s is %s, but the journal leaves it %s",
					b.Name, state(b.Hash), state(b.Last()))
			}
		}
	},
}
