package search

import (
	"cmp"
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A lemma is a formula with what is needed to find its useful instances.
type lemma struct {
	step     *check.Step
	vars     []*logic.Term
	triggers []*logic.Term // its calls, the largest first
	outer    []*logic.Term // of those, the ones inside no other
	key      *logic.Term   // an inner one that has every variable, if the outer ones compute with its result
	rule     *rewrite.Rule
	// equates is its conclusion, if that equates its only two variables. Then it bears
	// just on a conjecture that concludes such an equation.
	equates *logic.Term
}

func isCall(t *logic.Term) bool { return t.Op == logic.Call || t.Op == logic.Apply }

func isGhost(t *logic.Term) bool { return t.Op == logic.Call && t.Fn.Kind == logic.Helper }

// newLemma describes step, whose formula has the given normal form.
func newLemma(step *check.Step, normal *logic.Term) *lemma {
	l := &lemma{step: step, vars: step.Vars()}
	l.triggers = logic.Collect(func(t *logic.Term) bool { return isCall(t) && !t.Ground }, normal)
	slices.SortStableFunc(l.triggers, func(a, b *logic.Term) int { return cmp.Compare(b.Size, a.Size) })
	l.triggers = l.triggers[:min(len(l.triggers), 24)]
	for i, t := range l.triggers {
		if !slices.ContainsFunc(l.triggers[:i], func(u *logic.Term) bool { return logic.Occurs(t, u) }) {
			l.outer = append(l.outer, t)
		} else if len(logic.Vars(t)) == len(l.vars) && slices.ContainsFunc(l.outer, func(u *logic.Term) bool { return computesWith(u, t) || reads(u, t) }) {
			l.key = t
		}
	}
	return l
}

// computesWith reports whether t has part inside a sum, where matching loses it.
func computesWith(t, part *logic.Term) bool {
	return logic.Any(t, func(u *logic.Term) bool { return u.Op == logic.Add && logic.Occurs(part, u) })
}

// reads reports whether t has a field of part, which cases on part replace.
func reads(t, part *logic.Term) bool {
	return logic.Any(t, func(u *logic.Term) bool { return u.Op == logic.Sel && u.Args[0] == part })
}

func cite(step *check.Step, args []*logic.Term) *rewrite.Why {
	return rewrite.Because(check.Fact{Rule: check.Lemma, Step: step, Args: args})
}

// learn puts a proven step to use, and restates the lemmas that it simplifies.
func (p *Prover) learn(step *check.Step) {
	p.rules.Under(nil)
	normal, why := p.rules.Normal(step.Formula)
	derive := func(formula *logic.Term) *check.Step {
		return &check.Step{Formula: formula, Facts: rewrite.Join(why, cite(step, step.Vars())).Facts()}
	}
	switch {
	case normal.Op == logic.Bool || p.onlySizes(normal) || p.meter.Spent():
		return
	case normal.Op == logic.Ite && normal.Args[2] == p.w.False:
		p.learn(derive(normal.Args[0]))
		p.learn(derive(normal.Args[1]))
		return
	case why != nil || len(logic.Vars(normal)) < len(step.Vars()):
		step = derive(normal)
	}
	l := newLemma(step, normal)
	l.rule = p.rules.AddRule(step, normal)
	if l.rule != nil && p.strays(l.rule) {
		p.rules.RemoveRule(l.rule)
		l.rule = nil
	}
	conditions, conclusion := rewrite.Implication(p.w, normal)
	if conclusion.Op == logic.Eq && len(l.vars) == 2 && slices.Equal(logic.Vars(conclusion), conclusion.Args) && logic.Any(normal, isGhost) {
		l.equates = conclusion
	}
	for _, size := range logic.Collect((*logic.Term).IsSize, conditions...) {
		p.sized[size.Args[0].Sort] = true
	}
	var outdated []*lemma
	p.lemmas = slices.DeleteFunc(p.lemmas, func(old *lemma) bool {
		if l.rule == nil || len(l.rule.Conditions) > 0 || !slices.ContainsFunc(old.triggers, func(t *logic.Term) bool {
			return rewrite.Match(p.w, l.rule.From, t, l.vars, make([]*logic.Term, len(l.vars)))
		}) {
			return false
		}
		if old.rule != nil {
			p.rules.RemoveRule(old.rule)
		}
		outdated = append(outdated, old)
		return true
	})
	p.lemmas = append(p.lemmas, l)
	p.learnt++
	for _, old := range outdated {
		p.learn(old.step)
	}
}

// onlySizes reports whether a formula is arithmetic on the sizes of its variables. Every
// size in a goal would match it, to no purpose.
func (p *Prover) onlySizes(formula *logic.Term) bool {
	return p.w.Map(formula, func(t *logic.Term) *logic.Term {
		if t.IsSize() && t.Args[0].Op == logic.Var {
			return p.w.Integer(1)
		}
		return nil
	}).Ground && !formula.Ground && !logic.Any(formula, func(t *logic.Term) bool { return isCall(t) && !t.IsSize() })
}

// A binding gives a term, or nil, for each variable of a lemma.
type binding = []*logic.Term

// maxBindings bounds the instances of one lemma that are considered at once.
const maxBindings = 40

// matches returns the ways to extend b so that one of triggers becomes one of calls.
func (p *Prover) matches(l *lemma, b binding, triggers, calls []*logic.Term) []binding {
	var all []binding
	p.meter.Spend(len(triggers) * len(calls) / 4)
	for _, trigger := range triggers {
		for _, call := range calls {
			if trigger.Fn != call.Fn || len(all) >= maxBindings {
				continue
			}
			p.meter.Spend(4)
			if wider := slices.Clone(b); rewrite.Match(p.w, trigger, call, l.vars, wider) {
				all = addBinding(all, wider)
			}
		}
	}
	return all
}

func addBinding(all []binding, b binding) []binding {
	if slices.ContainsFunc(all, func(other binding) bool { return slices.Equal(other, b) }) {
		return all
	}
	return append(all, b)
}

// extend returns seeds and their extensions by further matches.
func (p *Prover) extend(l *lemma, seeds []binding, triggers, calls []*logic.Term) []binding {
	all := slices.Clip(seeds)
	for i := 0; i < len(all) && len(all) < len(seeds)+maxBindings; i++ {
		if slices.Contains(all[i], nil) {
			for _, b := range p.matches(l, all[i], triggers, calls) {
				all = addBinding(all, b)
			}
		}
	}
	return all
}

// instances returns the instances of l that bear on calls.
func (p *Prover) instances(l *lemma, calls []*logic.Term) []binding {
	if l.equates != nil {
		return nil
	}
	triggers := l.outer
	if l.rule != nil {
		if len(l.rule.Conditions) == 0 {
			return nil // rewriting has used it wherever it applies
		}
		triggers = []*logic.Term{l.rule.From}
	}
	if l.rule == nil && l.key != nil {
		triggers = append(slices.Clip(triggers), l.key)
	}
	// A law about any call of a closed function bears only on such calls.
	first := slices.DeleteFunc(slices.Clone(triggers), func(t *logic.Term) bool {
		return !logic.Any(t, func(u *logic.Term) bool { return p.rules.Closed(u.Fn) && slices.Equal(u.Args, l.vars) })
	})
	if len(first) == 0 {
		first = triggers
	}
	seeds := p.matches(l, make(binding, len(l.vars)), first, calls)
	var all []binding
	for _, b := range p.extend(l, seeds, triggers, calls) {
		i := slices.Index(b, nil)
		if i < 0 {
			all = append(all, b)
		} else if !slices.Contains(b[i+1:], nil) && !slices.ContainsFunc(l.outer, func(t *logic.Term) bool { return logic.Occurs(l.vars[i], t) }) {
			// No call says what this variable should be: try those of the goal.
			for _, v := range logic.Vars(calls...) {
				if v.Sort == l.vars[i].Sort {
					all = append(all, slices.Replace(slices.Clone(b), i, i+1, v))
				}
			}
		}
	}
	return all
}

// equalities returns the instances of the lemmas that could show the conclusion of a
// normal formula, where that is an equation. They must come before any cases.
func (p *Prover) equalities(formula *logic.Term) (literals []rewrite.Literal) {
	_, conclusion := rewrite.Implication(p.w, formula)
	for _, l := range p.lemmas {
		if args := make(binding, len(l.vars)); l.equates != nil && rewrite.Match(p.w, l.equates, conclusion, l.vars, args) {
			literals = append(literals, p.instance(l, args))
		}
	}
	return literals
}
