package rule

import "github.com/oath/oath/kernel/audit/internal/replay"

var solversDisagree = Rule{
	ID:      "solvers-disagree",
	Option:  "--second-solver",
	Refuses: "An obligation that Z3 finds unsatisfiable, and of which cvc5 finds a model.",
	check: func(facts *replay.Facts, j *judge) {
		if facts.Second != nil && facts.Second.Refuted > 0 {
			j.refuse(Place{}, "%s: one of the two solvers is wrong, so the proofs that need those do not count", facts.Second)
		}
	},
}
