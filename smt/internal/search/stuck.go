package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// lastTry gives a stuck branch to finish, and records it if that fails.
func (a *attempt) lastTry(b branch, calls []*logic.Term) (why *rewrite.Why, ok bool) {
	outer, quarters := a.nodes, a.quarters()
	a.nodes, b.finishing, b.rounds = finishNodes*quarters/4, true, 0
	a.meter.Within(int64(finishSteps*quarters/4), func() {
		why, ok = a.finish(b, calls)
		a.cutShort = a.cutShort || !ok && len(a.stuck) == 0 && (a.nodes < 0 || a.meter.Spent())
	})
	a.nodes = outer
	if fuel := a.fuel(b, calls); !ok && fuel > 0 && len(a.stuck) == 0 {
		why, ok = a.bySolver(b, fuel)
	}
	if !ok {
		a.stuck = append(a.stuck, stuck{literals: b.literals, inside: b.opened != nil})
	}
	return why, ok
}

// quarters returns the effort that one stuck case is worth, in quarters of a unit.
func (a *attempt) quarters() int {
	if len(a.stuck) > 0 {
		return 1 // the attempt has failed, and only gathers cases
	}
	return 4 * a.effort
}

// fuel returns how deep the solver should unfold a stuck case, or 0 if it is not worth asking.
func (a *attempt) fuel(b branch, calls []*logic.Term) int {
	const digits = 21 // of a 64-bit number in base ten, and one more
	limits := func(t *logic.Term) bool {
		return logic.Any(t, func(u *logic.Term) bool { return u.Op == logic.Num || u.Op == logic.Int && u.N > 1<<10 })
	}
	switch inductive := a.scheme.measure != nil; {
	case !inductive && a.guidance.Fuel > 0:
		return a.guidance.Fuel
	case !a.guidance.Modular || a.self.step.Formula != a.goal:
	case inductive && slices.ContainsFunc(calls, peeks):
		return 1 // the tops of several trees have more cases than guessing can try
	case !inductive && slices.ContainsFunc(calls, takesDigits) && slices.ContainsFunc(b.open(), limits):
		return digits
	}
	return 0
}

// takesDigits reports whether a call recurs once, on a quotient by a constant.
func takesDigits(call *logic.Term) bool {
	return call.Op == logic.Call && len(call.Fn.Sites) == 1 &&
		slices.ContainsFunc(call.Fn.Sites[0].Args, func(t *logic.Term) bool { return t.Op == logic.Div && t.Args[1].NonZeroLiteral() })
}

// bySolver gives a stuck branch to byExpansion.
func (a *attempt) bySolver(b branch, fuel int) (*rewrite.Why, bool) {
	rounds := fewRounds
	if a.outlining {
		rounds = chainRounds
	}
	why, ok := a.byExpansion(a.w.Not(a.w.And(b.open()...)), fuel, rounds)
	for _, l := range b.literals {
		why = rewrite.Join(why, l.Why)
	}
	return why, ok
}
