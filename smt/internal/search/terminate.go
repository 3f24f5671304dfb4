package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// terminate admits the equation of f on the widest domain for which it can
// find a measure. The narrowest is where f makes no recursive call.
func (p *Prover) terminate(f *logic.Func, until int64) {
	const maxAttempts = 3
	domains, measures := p.terminationGuesses(f)
	attempts := 0
	for _, domain := range domains {
		for _, measure := range measures {
			if attempts == maxAttempts || !p.seemsToDescend(f, domain, measure) {
				continue
			}
			attempts++
			limit := p.share(until)
			if p.admit(f, domain, measure, limit); p.rules.HasEquation(f) {
				return
			}
			p.provisional = p.provisional || p.meter.Used() >= limit
		}
	}
	var stops []*logic.Term
	for _, site := range f.Sites {
		stops = append(stops, p.w.Not(site.Guard))
	}
	if domain := p.w.And(stops...); overParams(f, domain) {
		p.admit(f, domain, nil, until)
	}
}

// overParams reports whether t may stand in a termination argument for f.
func overParams(f *logic.Func, t *logic.Term) bool {
	return !slices.Contains(logic.Funcs(t), f) && ownVariables(f, t)
}

// ownVariables reports whether the variables of t are all parameters of f.
func ownVariables(f *logic.Func, t *logic.Term) bool {
	return !slices.ContainsFunc(logic.Vars(t), func(v *logic.Term) bool { return !slices.Contains(f.Params, v) })
}

func (p *Prover) seemsToDescend(f *logic.Func, domain *logic.Term, measure []*logic.Term) bool {
	var claims []*logic.Term
	for _, site := range f.Sites {
		claim := check.Descends(p.w, f, domain, measure, p.w.Smaller(site))
		if p.meter.Spent() || p.machine.Column(claim).False() != 0 {
			return false
		}
		claims = append(claims, claim)
	}
	return !slices.ContainsFunc(claims, func(claim *logic.Term) bool { return p.machine.Falsify(claim) != nil })
}

// admit proves that measure falls at every site, and if so gives f its equation.
func (p *Prover) admit(f *logic.Func, domain *logic.Term, measure []*logic.Term, until int64) {
	rec := &rewrite.Recursion{Step: &check.Step{Formula: domain, Terminates: f, Measure: measure}}
	for _, site := range f.Sites {
		descent := p.solve(check.Descends(p.w, f, domain, measure, p.w.Smaller(site)), until)
		if descent == nil {
			return
		}
		// What it says of a closed function is only a clumsy form of that function's laws.
		p.lemmas = slices.DeleteFunc(p.lemmas, func(l *lemma) bool {
			return l.rule == nil && (l.step == descent || slices.ContainsFunc(l.step.Facts, func(f *check.Fact) bool { return f.Step == descent })) &&
				slices.ContainsFunc(l.triggers, func(t *logic.Term) bool { return p.rules.Closed(t.Fn) })
		})
		rec.Descents = append(rec.Descents, descent)
		rec.Step.Facts = append(rec.Step.Facts, cite(descent, descent.Vars()).Facts()...)
	}
	if nested(f) {
		rec.Step.Facts = append(rec.Step.Facts, &check.Fact{Rule: check.Elements})
	}
	p.rules.Admit(rec)
	if measure != nil && domain != p.w.True {
		p.machine.Restrict(f, domain)
	}
}

// nested reports whether f recurs through another function, on the elements that it is given.
func nested(f *logic.Func) bool {
	return slices.ContainsFunc(f.Sites, func(s logic.Site) bool { return s.Elements != nil })
}
