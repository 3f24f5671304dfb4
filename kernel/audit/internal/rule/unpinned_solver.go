package rule

import (
	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/smt"
)

var unpinnedSolver = Rule{
	ID:      "unpinned-solver",
	Profile: replay.Strict,
	Refuses: "An answer from a solver other than the pinned one.",
	check: func(facts *replay.Facts, j *judge) {
		for _, version := range facts.SolverVersions {
			if version != smt.PinnedVersion {
				j.refuse(Place{}, "Z3 %s answered, and the pinned version is %s; run oath solver install", version, smt.PinnedVersion)
			}
		}
	},
}
