package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// An expansion gathers facts about the calls in a formula, and leaves all cases
// to the solver. That suits a formula with many cases and no need of induction.
type expansion struct {
	*Prover
	why   *rewrite.Why
	terms []*logic.Term       // the normal forms so far
	calls []*logic.Term       // those in them
	fuel  map[*logic.Term]int // with which each call was opened
}

// maxCalls bounds an expansion.
const maxCalls = 600

// Rounds of lemmas in an expansion. Each link in a chain of contracts takes one.
const fewRounds, chainRounds = 2, 4

// byExpansion returns why formula holds, if the solver finds that from the
// equations of its calls, unfolded fuel times, and some rounds of the lemmas that match them.
func (p *Prover) byExpansion(formula *logic.Term, fuel, lemmaRounds int) (*rewrite.Why, bool) {
	e := &expansion{Prover: p, fuel: map[*logic.Term]int{}}
	p.rules.Under(nil)
	e.open(formula, fuel)
	offered := map[*logic.Term]bool{}
	for range lemmaRounds {
		for _, l := range e.lemmaInstances(e.calls) {
			if !offered[l.Term] && len(offered) < maxCalls {
				offered[l.Term], e.why = true, rewrite.Join(e.why, l.Why)
				e.open(l.Term, 0)
			}
		}
	}
	for _, l := range e.divisions(e.terms) {
		e.why = rewrite.Join(e.why, l.Why)
	}
	if p.meter.Spent() {
		return nil, false
	}
	var premises []*logic.Term
	for _, fact := range p.tidy(e.why.Facts(), func(t *logic.Term) *logic.Term { return t }) {
		premises = append(premises, p.premise(fact))
	}
	if p.unsat(check.Script(check.Linear, append([]*logic.Term{p.w.Not(formula)}, premises...))) {
		return e.why, true
	}
	// Only an obligation of its own tells the solver what a product is.
	if claim := e.terms[0]; logic.Any(claim, isNonlinear) {
		if rule := p.decide(check.Skeleton(p.w, claim)); rule != "" {
			return rewrite.Join(e.why, rewrite.Because(check.Fact{Rule: rule, Term: claim})), true
		}
	}
	return nil, false
}

func isNonlinear(t *logic.Term) bool {
	return t.Op == logic.Mul || t.Op == logic.Div || t.Op == logic.Rem
}

func (e *expansion) open(t *logic.Term, fuel int) {
	t, why := e.rules.Normal(t)
	e.why, e.terms = rewrite.Join(e.why, why), append(e.terms, t)
	for _, call := range logic.Collect(isCall, t) {
		before, seen := e.fuel[call]
		if seen && before >= fuel || !seen && len(e.calls) >= maxCalls || e.meter.Spent() {
			continue
		}
		e.fuel[call] = fuel
		if !seen {
			e.calls = append(e.calls, call)
		}
		e.unfold(call, fuel)
	}
}

// unfold opens a call on each arm of an argument that has cases. Any other
// recursive call costs fuel.
func (e *expansion) unfold(call *logic.Term, fuel int) {
	f, args := logic.Callee(call)
	if f == nil {
		return
	}
	if i := slices.IndexFunc(args, func(a *logic.Term) bool {
		return (a.Op == logic.Ite || a.Op == logic.Case) && a.Sort.Kind == logic.DataSort
	}); i >= 0 && call.Op == logic.Call {
		for _, arm := range args[i].Args[1:] {
			e.open(e.w.With(call, slices.Replace(slices.Clone(args), i, i+1, arm)...), fuel)
		}
		return
	}
	if len(f.Sites) > 0 || f.Structural >= 0 {
		fuel--
	}
	if fuel >= 0 && e.rules.HasEquation(f) {
		e.why = rewrite.Join(e.why, rewrite.Because(check.Fact{Rule: check.Unfold, Term: call}))
		e.open(e.w.Subst(f.Body, f.Params, args), fuel)
	}
}

// premise returns the formula that the checker will make of a fact.
func (p *Prover) premise(fact *check.Fact) *logic.Term {
	switch fact.Rule {
	case check.Lemma:
		return p.w.Subst(fact.Step.Formula, fact.Step.Vars(), fact.Args)
	case check.Unfold:
		f, args := logic.Callee(fact.Term)
		domain := p.w.True
		if rec := p.rules.Recursion(f); rec != nil {
			domain = p.w.Subst(rec.Step.Formula, f.Params, args)
		}
		return check.Equation(p.w, fact.Term, domain)
	case check.Commute:
		return p.w.Eq(fact.Term, p.w.With(fact.Term, fact.Term.Args[1], fact.Term.Args[0]))
	}
	return fact.Term
}
