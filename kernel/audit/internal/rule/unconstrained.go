package rule

import (
	"reflect"
	"slices"

	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/o1"
)

var unconstrained = Rule{
	ID:      "unconstrained",
	Profile: replay.Strict,
	Refuses: "A function that no property but a tautology calls, directly or through other functions.",
	check: func(facts *replay.Facts, j *judge) {
		constrained := o1.RefSet{}
		// A function comes before all that it mentions, so one pass will do.
		for _, m := range slices.Backward(facts.Members) {
			if m.Func == nil {
				continue
			}
			for _, p := range m.Props {
				if p.TautologyDoubt != nil {
					j.doubt(prop(p), p.TautologyDoubt)
				}
				if !p.Tautology {
					addSubjects(constrained, m.Hash, m.Func.Props[p.Index].Body)
				}
			}
			if constrained[m.Hash] {
				constrained.AddTerm(m.Func.Body)
			}
		}
		for _, m := range facts.Members {
			if m.Func != nil && !constrained[m.Hash] {
				j.refuse(member(m), "no property constrains it, neither its own nor a caller's")
			}
		}
	},
}

// addSubjects adds the functions that a property of self speaks of. To say that
// a term equals itself is to say nothing of those in it.
func addSubjects(subjects o1.RefSet, self o1.ID, claim o1.Term) {
	o1.Inspect(claim, func(t o1.Term) bool {
		switch t := t.(type) {
		case *o1.Self:
			subjects[self] = true
		case *o1.Ref:
			subjects[t.ID] = true
		case *o1.Prim:
			return t.Op != o1.OpEq || !reflect.DeepEqual(t.Args[0], t.Args[1])
		}
		return true
	})
}
