package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Bounds on finishing a case.
const maxRounds, maxGuesses = 3, 3

// finish tries to close a branch that simplification has left open: with
// instances of lemmas, with the solver's arithmetic, and by guessing at cases.
func (a *attempt) finish(b branch, calls []*logic.Term) (*rewrite.Why, bool) {
	if b.rounds < maxRounds {
		if more := a.fresh(&b, append(a.hypotheses(calls), a.lemmaInstances(calls)...)); len(more) > 0 {
			b.rounds, b.asked = b.rounds+1, false
			return a.refute(b.with(more...))
		}
	}
	if more := a.fresh(&b, a.congruences(&b)); len(more) > 0 {
		b.asked = true
		return a.refute(b.with(more...))
	}
	if why := a.nonlinear(b); why != nil {
		return why, true
	}
	if b.guesses == maxGuesses {
		return nil, false
	}
	points := slices.Concat(a.records(b), a.emptiness(b), a.guesses(calls))
	points = points[:min(len(points), max(2-b.guesses, 1))]
	b.guesses, b.rounds = b.guesses+1, 1
	for _, point := range points {
		if why, ok := a.split(b, point); ok {
			return why, true
		}
	}
	return nil, false
}

func (p *Prover) lemmaInstances(calls []*logic.Term) []rewrite.Literal {
	var literals []rewrite.Literal
	for _, l := range slices.Backward(p.lemmas) {
		for _, args := range p.instances(l, calls) {
			t := p.w.Subst(l.step.Formula, l.vars, args)
			literals = append(literals, rewrite.Literal{Term: t, Why: cite(l.step, args), Source: rewrite.FromLemma})
		}
	}
	return literals
}

func isDivision(t *logic.Term) bool {
	return (t.Op == logic.Div || t.Op == logic.Rem) && t.Sort.Kind == logic.IntSort
}

// divisions returns what bounds each integer quotient and remainder in terms.
func (p *Prover) divisions(terms []*logic.Term) []rewrite.Literal {
	var literals []rewrite.Literal
	for _, t := range logic.Collect(isDivision, terms...) {
		fact := check.Fact{Rule: check.Arithmetic, Term: rewrite.Division(p.w, t)}
		literals = append(literals, rewrite.Literal{Term: fact.Term, Why: rewrite.Because(fact), Source: rewrite.FromLemma})
	}
	return literals
}

// nameQuotient puts a variable for the quotient of another, where the remainder is a
// known number. The dividend then becomes a polynomial in it.
func (a *attempt) nameQuotient(b branch) (branch, bool) {
	for _, t := range b.open() {
		if t.Op != logic.Eq || t.Size > 9 || logic.Any(t, func(u *logic.Term) bool { return u.Op == logic.Rem || isCall(u) }) {
			continue
		}
		quotients, vars := logic.Collect(isDivision, t), logic.Vars(t)
		if len(quotients) != 1 || len(vars) != 1 || quotients[0].Args[0] != vars[0] || !slices.Contains(t.Args, vars[0]) {
			continue
		}
		name := []*logic.Term{a.name(quotients[0])}
		b.literals, b.settled = slices.Clone(b.literals), 0
		for i, l := range b.literals {
			if renamed := a.w.Subst(l.Term, quotients, name); renamed != l.Term {
				b.literals[i] = rewrite.Literal{Term: renamed, Why: l.Why, Source: l.Source}
			}
		}
		return b, true
	}
	return b, false
}

// congruences returns what follows modulo the divisors in b, once.
func (a *attempt) congruences(b *branch) []rewrite.Literal {
	if b.reduced {
		return nil
	}
	b.reduced = true
	return a.rules.Congruences(logic.Collect(isDivision, b.open()...))
}

// emptiness returns the tests that would show the first constructor of a call which
// b says is empty, where that call only waits for another.
func (a *attempt) emptiness(b branch) (tests []*logic.Term) {
	for _, l := range b.literals {
		call, value := l.Rewrites()
		if call == nil || call.Op != logic.Call || !call.Sort.Recursive() || len(value.Args) > 0 || value.Op != logic.Ctor {
			continue
		}
		if inner := a.rules.Obstacle(call).On; inner != nil && inner.Op == logic.Call && inner.Sort != a.w.Bool {
			if test := a.rules.Obstacle(inner).On; test != nil && test.Sort == a.w.Bool {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// guesses returns the case analyses that would let some call unfold, where
// that call has something to work on.
func (a *attempt) guesses(calls []*logic.Term) []*logic.Term {
	var likely, others, sized []*logic.Term
	for _, call := range calls {
		o := a.rules.Obstacle(call)
		switch {
		case o.On == nil:
		case peeks(call):
			likely = append(likely, o.On)
		case o.Partway:
			root := o.On
			for root != nil && root.Op == logic.Call && root.Sort != a.w.Bool {
				root = a.rules.Obstacle(root).On
			}
			likely, others = append(likely, root), append(others, o.On)
		case o.On.Sort == a.w.Bool || call.Fn != nil && nested(call.Fn) || slices.ContainsFunc(call.Args, func(t *logic.Term) bool { return t.Op == logic.Ctor }):
			others = append(others, o.On)
		case call.IsSize() && o.On.Op == logic.Var:
			sized = append(sized, o.On)
		}
	}
	var points []*logic.Term
	for _, t := range slices.Concat(likely, others, sized) {
		if t != nil && !slices.Contains(points, t) {
			points = append(points, t)
		}
	}
	return points
}

// nonlinear asks the solver whether the arithmetic of b is contradictory, if it
// has any that the rewriter cannot decide and testing does not satisfy it.
func (a *attempt) nonlinear(b branch) *rewrite.Why {
	w := a.w
	var formulas []*logic.Term
	var why *rewrite.Why
	for _, l := range b.literals {
		// An equation that is solved for an opaque term constrains nothing else.
		from, _ := l.Rewrites()
		if atom := w.Not(l.Term); (from == nil || check.IsArithmetic(from)) && check.IsArithmetic(l.Term) && check.IsArithmetic(atom) {
			formulas, why = append(formulas, l.Term), rewrite.Join(why, l.Why)
		}
	}
	for _, size := range logic.Collect((*logic.Term).IsSize, formulas...) {
		formulas = append(formulas, w.Le(w.Integer(0), size))
	}
	claim := w.Not(w.And(formulas...))
	skeleton := check.Skeleton(w, claim)
	if !logic.Any(skeleton, func(t *logic.Term) bool {
		return t.Sort == w.Rat || t.Op == logic.Num || t.Op == logic.Mul || t.Op == logic.Div || t.Op == logic.Rem
	}) {
		return nil
	}
	rule, ok := a.answers[skeleton]
	if !ok {
		rule = a.decide(skeleton)
		a.answers[skeleton] = rule
	}
	if rule == "" {
		return nil
	}
	return rewrite.Join(why, rewrite.Because(check.Fact{Rule: rule, Term: claim}))
}

// decide returns a rule by which the solver accepts an arithmetic claim, or "".
func (p *Prover) decide(claim *logic.Term) check.Rule {
	if rewrite.Degree(claim) > rewrite.MaxDegree || p.machine.Column(claim).False() != 0 || p.machine.Falsify(claim) != nil {
		return ""
	}
	for _, rule := range []check.Rule{check.Real, check.Arithmetic} {
		if script, err := check.SideCondition(p.w, &check.Fact{Rule: rule, Term: claim}); err == nil && p.unsat(script) {
			return rule
		}
	}
	return ""
}
