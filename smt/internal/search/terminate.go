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
	return !slices.Contains(logic.Funcs(t), f) &&
		!slices.ContainsFunc(logic.Vars(t), func(v *logic.Term) bool { return !slices.Contains(f.Params, v) })
}

func (p *Prover) seemsToDescend(f *logic.Func, domain *logic.Term, measure []*logic.Term) bool {
	var claims []*logic.Term
	for _, site := range f.Sites {
		claim := check.Descends(p.w, f, domain, measure, site)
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
		descent := p.solve(check.Descends(p.w, f, domain, measure, site), until)
		if descent == nil {
			return
		}
		rec.Descents = append(rec.Descents, descent)
		rec.Step.Facts = append(rec.Step.Facts, cite(descent, descent.Vars()).Facts()...)
	}
	p.rules.Admit(rec)
	if measure != nil && domain != p.w.True {
		p.machine.Restrict(f, domain)
	}
}

// terminationGuesses returns domains and measures for f, the simplest first.
// They come from the numbers and sizes in its parameters, and from the
// comparisons in its guards.
func (p *Prover) terminationGuesses(f *logic.Func) (domains []*logic.Term, measures [][]*logic.Term) {
	const maxQuantities = 12
	w, zero := p.w, p.w.Integer(0)
	sizes, ints := p.quantities(f.Params)
	singles := slices.Concat(sizes, ints)
	domains = []*logic.Term{w.True}
	var signs []*logic.Term
	for _, n := range ints {
		signs = append(signs, w.Le(zero, n))
	}
	domains = append(append(domains, signs...), w.And(signs...))
	for _, n := range singles {
		domains = append(domains, w.Less(zero, n), w.And(w.Less(zero, n), w.And(signs...)), w.Less(w.Integer(1), n))
	}
	if len(sizes) > 1 {
		singles = append(singles, w.Add(sizes...))
	}
	for _, site := range f.Sites {
		for _, c := range logic.Collect(func(t *logic.Term) bool {
			return (t.Op == logic.Le || t.Op == logic.Eq) && t.Args[0].Sort == w.Int && overParams(f, t)
		}, site.Guard) {
			for _, gap := range []*logic.Term{w.Sub(c.Args[0], c.Args[1]), w.Sub(c.Args[1], c.Args[0])} {
				if !slices.Contains(singles, gap) {
					singles, domains = append(singles, gap), append(domains, w.Le(zero, gap))
				}
			}
		}
	}
	for _, n := range ints {
		singles = append(singles, w.Ite(w.Le(zero, n), n, w.Scale(-1, n)))
	}
	if len(ints) > 1 {
		singles = append(singles, w.Add(ints...))
	}
	singles = singles[:min(len(singles), maxQuantities)]
	for _, m := range singles {
		measures = append(measures, []*logic.Term{m})
	}
	for _, first := range singles {
		for _, second := range singles {
			if first != second {
				measures = append(measures, []*logic.Term{first, second})
			}
		}
	}
	if len(singles) > 2 {
		measures = append(measures, slices.Concat(sizes, ints))
	}
	return slices.Compact(domains), measures
}

// quantities returns the sizes and the integers among values, and among the
// fields of those that are records.
func (p *Prover) quantities(values []*logic.Term) (sizes, ints []*logic.Term) {
	for values = slices.Clone(values); len(values) > 0 && len(sizes)+len(ints) < 8; values = values[1:] {
		switch v := values[0]; {
		case v.Sort == p.w.Int:
			ints = append(ints, v)
		case v.Sort.Recursive():
			sizes = append(sizes, p.w.SizeOf(v))
		case len(v.Sort.Ctors) == 1 && v.Size < 4:
			for i := range v.Sort.Ctors[0].Fields {
				values = append(values, p.w.Sel(v.Sort.Ctors[0], i, v))
			}
		}
	}
	return sizes, ints
}
