package rule

import (
	"slices"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit/internal/replay"
)

var unsigned = Rule{
	ID:      "unsigned",
	Option:  "--signed",
	Refuses: "An audited name, or a definition below it, that has no signed publication.",
	check: func(facts *replay.Facts, j *judge) {
		if !facts.Signed || facts.Journal == nil {
			return
		}
		// A dependency is used by its hash, so any name's publication will do.
		for _, m := range facts.Members {
			if !m.Signed {
				j.refuse(member(m), "no key has signed its publication")
			}
		}
		for _, b := range facts.Bindings {
			if !b.Signed && b.Member != nil && b.Member.Signed && slices.Contains(facts.Targets, kernel.Target{Name: b.Name, Hash: b.Hash}) {
				j.refuse(member(b.Member), "no key has signed the publication that bound %s to it", b.Name)
			}
		}
	},
}
