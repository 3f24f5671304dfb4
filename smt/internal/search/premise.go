package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// premises returns what the lemmas that match a stuck goal ask of its calls, and the
// signs of the calls that it multiplies or divides. It leaves out those that the goal
// settles, or that a test of its assumptions breaks.
func (p *Prover) premises(stuck []rewrite.Literal) (all []*logic.Term) {
	const maxPremises = 4
	var asked []*logic.Term
	assumed := branch{literals: stuck}.open()
	for _, l := range p.lemmaInstances(logic.Collect(isCall, assumed...)) {
		conditions, _ := rewrite.Implication(p.w, l.Term)
		asked = append(asked, conditions...)
	}
	for _, t := range logic.Collect(isNonlinear, assumed...) {
		for _, call := range logic.Collect(func(u *logic.Term) bool { return isCall(u) && u.Sort == p.w.Int }, t) {
			asked = append(asked, p.w.Le(p.w.Integer(0), call))
		}
	}
	p.rules.Under(stuck)
	for i := 0; i < len(asked) && len(all) < maxPremises; i++ {
		c, _ := p.rules.Normal(asked[i])
		if c.Op == logic.Ite && c.Args[2] == p.w.False {
			asked = append(asked, c.Args[:2]...)
		} else if logic.Any(c, isCall) && !slices.Contains(all, c) && p.expected(c, assumed) {
			all = append(all, c)
		}
	}
	return all
}

// wanted returns the conditions of the lemmas that match a stuck goal, as far as it leaves them open.
func (p *Prover) wanted(stuck []rewrite.Literal) (all []*logic.Term) {
	calls := logic.Collect(isCall, branch{literals: stuck}.open()...)
	p.rules.Under(stuck)
	for _, l := range p.lemmaInstances(calls) {
		if conditions, _ := rewrite.Implication(p.w, l.Term); len(conditions) > 0 {
			c, _ := p.rules.Normal(p.w.And(conditions...))
			all = append(all, c)
		}
	}
	return all
}

// expected reports whether the standing tests that meet all but one of assumed,
// which contradict each other, also meet a condition.
func (p *Prover) expected(condition *logic.Term, assumed []*logic.Term) bool {
	for i := range assumed {
		rows := p.machine.Column(p.w.And(slices.Delete(slices.Clone(assumed), i, i+1)...)).True
		if rows != 0 && rows&p.machine.Column(condition).False() == 0 {
			return true
		}
	}
	return false
}

// learnEmptyCases specialises each lemma that speaks of a call with anything after
// it, such as a decoder's rest, to the case in which nothing comes after.
func (p *Prover) learnEmptyCases() {
	for _, l := range slices.Clone(p.lemmas) {
		for _, inner := range l.triggers {
			if inner.Op != logic.Call || slices.Contains(l.outer, inner) || inner.Fn.Structural < 0 || inner.Args[inner.Fn.Structural].Op != logic.Call {
				continue
			}
			for _, v := range inner.Args {
				if v.Op != logic.Var || !v.Sort.Recursive() || len(v.Sort.Base.Fields) > 0 {
					continue
				}
				from, to := []*logic.Term{v}, []*logic.Term{p.w.Ctor(v.Sort.Base)}
				if p.rules.Plain(p.w.Subst(inner, from, to)) == inner.Args[inner.Fn.Structural] {
					p.learn(&check.Step{Formula: p.w.Subst(l.step.Formula, from, to), Facts: cite(l.step, p.w.SubstAll(l.vars, from, to)).Facts()})
				}
			}
		}
	}
}
