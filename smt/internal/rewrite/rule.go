package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Rule is a lemma read from left to right.
type Rule struct {
	From, To   *logic.Term // From is a call, and has every variable
	Conditions []*logic.Term

	lemma *check.Step
	vars  []*logic.Term
}

// Implication takes a formula apart into its conditions and its conclusion.
func Implication(w *logic.World, t *logic.Term) (conditions []*logic.Term, conclusion *logic.Term) {
	for t.Op == logic.Ite {
		if t.Args[2] == w.True {
			conditions, t = append(conditions, t.Args[0]), t.Args[1]
		} else if t.Args[1] == w.True {
			conditions, t = append(conditions, w.Not(t.Args[0])), t.Args[2]
		} else {
			break
		}
	}
	return conditions, t
}

// AddRule rewrites by a lemma from now on, if that makes terms simpler.
// Otherwise it returns nil. normal is the lemma's formula, tidied by no fact.
func (r *Rewriter) AddRule(lemma *check.Step, normal *logic.Term) *Rule {
	conditions, conclusion := Implication(r.w, normal)
	vars := lemma.Vars()
	for _, way := range r.readings(conclusion) {
		from, to := way[0], way[1]
		if from.Op == logic.Call && len(logic.Vars(from)) == len(vars) && r.Simpler(to, from) &&
			!slices.ContainsFunc(conditions, func(c *logic.Term) bool { return !r.Simpler(c, from) }) {
			rule := &Rule{from, to, conditions, lemma, vars}
			r.rules[from.Fn] = append(r.rules[from.Fn], rule)
			return rule
		}
	}
	return nil
}

// RemoveRule undoes AddRule.
func (r *Rewriter) RemoveRule(rule *Rule) {
	r.rules[rule.From.Fn] = slices.DeleteFunc(r.rules[rule.From.Fn], func(other *Rule) bool { return other == rule })
}

// readings lists the pairs of terms that t says are equal.
func (r *Rewriter) readings(t *logic.Term) [][2]*logic.Term {
	switch {
	case t.Op == logic.Not:
		return [][2]*logic.Term{{t.Args[0], r.w.False}}
	case t.Op != logic.Eq:
		return [][2]*logic.Term{{t, r.w.True}}
	case t.Args[0].Sort != r.w.Int:
		return [][2]*logic.Term{{t.Args[0], t.Args[1]}, {t.Args[1], t.Args[0]}}
	}
	var ways [][2]*logic.Term
	p := difference(t.Args[0], t.Args[1])
	for _, m := range p.terms {
		if m.k == 1 || m.k == -1 {
			ways = append(ways, [2]*logic.Term{m.atom, p.solved(m.atom).term(r.w)})
		}
	}
	return ways
}

func (r *Rewriter) applyRules(t *logic.Term) *logic.Term {
	for _, rule := range r.rules[t.Fn] {
		r.meter.Spend(1)
		args := make([]*logic.Term, len(rule.vars))
		if !Match(r.w, rule.From, t, rule.vars, args) || !r.satisfied(rule, args) {
			continue
		}
		// Matching can solve for an integer, so the instance need not be t itself.
		r.use(Because(check.Fact{Rule: check.Lemma, Step: rule.lemma, Args: args}))
		return r.w.Subst(rule.To, rule.vars, args)
	}
	return nil
}

func (r *Rewriter) satisfied(rule *Rule, args []*logic.Term) bool {
	if len(rule.Conditions) == 0 {
		return true
	}
	if r.backchain >= maxBackchain {
		return false
	}
	r.backchain++
	defer func() { r.backchain-- }()
	return r.holds(r.w.Subst(r.w.And(rule.Conditions...), rule.vars, args))
}

// Match extends args, which gives a term or nil for each of vars, so that
// pattern becomes t. If it fails, args is spoilt.
func Match(w *logic.World, pattern, t *logic.Term, vars, args []*logic.Term) bool {
	switch {
	case pattern.Ground || pattern.Sort != t.Sort:
		return pattern == t
	case pattern.Op == logic.Var:
		i := slices.Index(vars, pattern)
		if args[i] == nil {
			args[i] = t
		}
		return args[i] == t
	case pattern.Op == logic.Add && len(pattern.Args) == 2 && pattern.Args[1].Op == logic.Int:
		return Match(w, pattern.Args[0], polyOf(t).shifted(-pattern.Args[1].N).term(w), vars, args)
	case !pattern.SameHead(t) || pattern.Size > 500:
		return false
	}
	for i, p := range pattern.Args {
		if !Match(w, p, t.Args[i], vars, args) {
			return false
		}
	}
	return true
}
