package guide

import (
	"slices"

	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// givenMeasure translates the author's measure. A datum counts by its size.
func (p *proof) givenMeasure() (measure []*logic.Term) {
	for i, expr := range p.measure {
		part := p.term(expr.Term, p.goal.Vars)
		switch {
		case part.Sort.Recursive():
			part = p.w.SizeOf(part)
		case part.Sort != p.w.Int:
			p.fail(p.file.Errorf(p.measureAt.Items[1+i].Span, "a measure is an Int, or a value of a recursive datatype"))
		}
		if p.subject != nil && slices.Contains(logic.Funcs(part), p.subject) {
			p.fail(p.file.Errorf(p.measureAt.Items[1+i].Span, "the measure of %s cannot call it", p.name))
		}
		measure = append(measure, part)
	}
	return measure
}

// descend adds the obligation of each use of the claim itself, and returns the
// measure: the given one, or else a guess.
func (p *proof) descend(measure []*logic.Term) []*logic.Term {
	about := "the measure is not shown to fall here"
	if measure == nil {
		measure, about = p.guessMeasure(), "no measure was found that falls here"
	}
	// A wrong induction is worth hearing of before its cases are.
	p.obligations = append(p.falling(measure, about), p.obligations...)
	return measure
}

func (p *proof) falling(measure []*logic.Term, about string) (all []*obligation) {
	for _, d := range p.descents {
		d.goals = []*logic.Term{check.Lower(p.w, p.w.SubstAll(measure, p.goal.Vars, d.args), measure)}
		o := p.resolved(obligation{situation: d.situation, at: d.at, about: about})
		o.descent = true
		all = append(all, o)
	}
	return all
}

// guessMeasure returns the first candidate that plainly falls, or else the first
// that no test shows not to.
func (p *proof) guessMeasure() []*logic.Term {
	candidates := p.candidateMeasures()
	p.questions = p.budget.questions
	machine := trial.NewMachine(p.w, p.meter, p.goal.Body)
	var plausible [][]*logic.Term
	for _, measure := range candidates {
		all := p.falling(measure, "")
		if slices.ContainsFunc(all, func(o *obligation) bool { return machine.Falsify(o.formula(p.w)) != nil }) {
			continue
		}
		if !slices.ContainsFunc(all, func(o *obligation) bool {
			p.admit(o.formula(p.w))
			return p.prover(o, nil, search.Guidance{}).Simplify(1) == nil && p.prover(o, p.offered(o), search.Guidance{}).Expand(1) == nil
		}) {
			return measure
		}
		plausible = append(plausible, measure)
		if len(plausible) == 8 {
			break
		}
	}
	return append(slices.Concat(plausible, candidates), nil)[0]
}

// candidateMeasures are made of the binders that some use changes, and of the
// measures of the functions that the claim calls.
func (p *proof) candidateMeasures() (all [][]*logic.Term) {
	var sizes, ints []*logic.Term
	for i, v := range p.goal.Vars {
		switch changed := slices.ContainsFunc(p.descents, func(d descent) bool { return d.args[i] != v }); {
		case changed && v.Sort.Recursive():
			sizes = append(sizes, p.w.SizeOf(v))
		case changed && v.Sort == p.w.Int:
			ints = append(ints, v)
		}
	}
	singles := slices.Concat(sizes, ints)
	for _, m := range singles {
		all = append(all, []*logic.Term{m})
	}
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && p.recursions[t.Fn] != nil }, p.goal.Body) {
		if own := p.recursions[call.Fn].Step.Measure; own != nil {
			all = append(all, p.w.SubstAll(own, call.Fn.Params, call.Args))
		}
	}
	if len(sizes) > 1 {
		all = append(all, []*logic.Term{p.w.Add(sizes...)})
	}
	for _, n := range ints {
		for _, bound := range p.goal.Vars {
			if bound != n && bound.Sort == p.w.Int {
				all = append(all, []*logic.Term{p.w.Sub(bound, n)}, []*logic.Term{p.w.Sub(n, bound)})
			}
		}
	}
	for _, first := range singles {
		for _, second := range singles {
			if first != second {
				all = append(all, []*logic.Term{first, second})
			}
		}
	}
	return all[:min(len(all), 200)]
}
