package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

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
