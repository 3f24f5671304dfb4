package search

import (
	"cmp"
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A scheme is an induction that follows the recursion of some calls. With no
// calls it is no induction.
type scheme struct {
	measure []*logic.Term
	calls   []*logic.Term
	// inner is a variable that a second loop walks, between the steps of the first.
	inner *logic.Term
	// once says that its one call unfolds a single time. Cases on what that passes to
	// its recursive calls would otherwise unfold those too, out of the reach of lemmas.
	once bool
}

// schemes returns the inductions that the calls in a normal formula suggest,
// those with the most calls first.
func (p *Prover) schemes(formula *logic.Term) []scheme {
	const maxSchemes = 5
	var all []scheme
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call }, formula) {
		measure := p.measureOf(call)
		if measure == nil {
			continue
		}
		i := slices.IndexFunc(all, func(s scheme) bool { return slices.Equal(s.measure, measure) })
		if i < 0 {
			i, all = len(all), append(all, scheme{measure: measure})
		}
		all[i].calls = append(all[i].calls, call)
	}
	// A function that looks ahead stays stuck on a constructor, until cases on what is inside.
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && t.Fn.Structural >= 0 }, formula) {
		if all != nil {
			break
		}
		if o := p.rules.Obstacle(call); o.Partway && o.On.Op == logic.Var && o.On.Sort.Recursive() {
			all = append(all, scheme{measure: []*logic.Term{p.w.SizeOf(o.On)}, calls: []*logic.Term{call}})
		}
	}
	for i, s := range all {
		for _, call := range s.calls {
			if v := walked(call); v != nil {
				all[i].measure, all[i].inner = append(s.measure, p.w.SizeOf(v)), v
			}
		}
	}
	slices.SortStableFunc(all, func(a, b scheme) int { return cmp.Compare(len(b.calls), len(a.calls)) })
	for i, s := range all {
		if calls := slices.DeleteFunc(slices.Clone(s.calls), func(call *logic.Term) bool { return call.Fn.Evident() }); len(calls) == 1 && p.recursOnComputed(calls[0].Fn) {
			all = slices.Insert(all, i, scheme{measure: s.measure, calls: calls, once: true})
			break
		}
	}
	return all[:min(len(all), maxSchemes)]
}

// recursOnComputed reports whether f is total, takes a value apart, and passes what
// another function makes of the whole.
func (p *Prover) recursOnComputed(f *logic.Func) bool {
	rec := p.rules.Recursion(f)
	return rec != nil && rec.Step.Formula == p.w.True && f.Body.Op == logic.Case && slices.ContainsFunc(f.Sites, func(site logic.Site) bool {
		return slices.ContainsFunc(site.Args, func(arg *logic.Term) bool { return arg.Op == logic.Call && slices.Contains(arg.Args, f.Body.Args[0]) })
	})
}

// walked returns a variable among the arguments of a call, in whose place a
// recursive call has the argument of a lambda, or nil.
func walked(call *logic.Term) *logic.Term {
	f := call.Fn
	for _, site := range f.Sites {
		for i, arg := range site.Args {
			if v := call.Args[i]; f.Structural >= 0 && arg.Op == logic.Var && !slices.Contains(f.Params, arg) && v.Op == logic.Var && v.Sort.Recursive() {
				return v
			}
		}
	}
	return nil
}

// measureOf returns what falls when a call recurs, or nil if cases on
// variables would not make it recur.
func (p *Prover) measureOf(call *logic.Term) []*logic.Term {
	f := call.Fn
	if f.Structural >= 0 {
		if v := call.Args[f.Structural]; v.Op == logic.Var {
			return []*logic.Term{p.w.SizeOf(v)}
		}
		return nil
	}
	rec := p.rules.Recursion(f)
	if rec == nil || slices.ContainsFunc(logic.Vars(rec.Step.Measure...), func(v *logic.Term) bool { return logic.Any(call.Args[v.N], isCall) }) {
		return nil
	}
	measure := p.w.SubstAll(rec.Step.Measure, f.Params, call.Args)
	if len(logic.Vars(measure...)) == 0 {
		return nil
	}
	return measure
}

// A candidate is an instance of the induction hypothesis.
type candidate struct {
	args    binding
	measure *logic.Term // identifies the value of the measure
	lower   *rewrite.Why
	score   int
	central bool // it follows the recursion, or one of its large outer calls is in the goal
}

// hypotheses returns the instances of the induction hypothesis that bear on the
// calls of a branch, whose literals the rewriter has assumed.
func (a *attempt) hypotheses(calls []*logic.Term) []rewrite.Literal {
	const perMeasure, maxHypotheses = 4, 10
	if a.scheme.measure == nil {
		return nil
	}
	self := a.self
	seeds, descents := a.recursiveCalls()
	followed := len(seeds)
	for _, b := range slices.Concat(a.subterms(), a.matches(self, make(binding, len(self.vars)), self.triggers, calls)) {
		seeds = addBinding(seeds, b)
	}
	var candidates []candidate
	for i, b := range a.extend(self, seeds, self.triggers, calls) {
		c, ok := a.candidate(b, descents, calls)
		if ok && !slices.ContainsFunc(candidates, func(d candidate) bool { return slices.Equal(c.args, d.args) }) {
			c.central = c.central || i < followed
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(c, d candidate) int { return cmp.Compare(d.score, c.score) })
	var literals []rewrite.Literal
	taken := map[*logic.Term]int{}
	for _, c := range candidates {
		if n := taken[c.measure]; len(literals) < maxHypotheses && (n == 0 || c.central && n < perMeasure) {
			taken[c.measure]++
			literals = append(literals, a.hypothesis(c))
		}
	}
	return literals
}

// earlyHypotheses returns the hypotheses for the calls that a scheme makes on
// computed arguments. Cases on those arguments could unfold the calls away.
func (a *attempt) earlyHypotheses(b branch) (literals []rewrite.Literal) {
	if b.early || b.finishing || !slices.ContainsFunc(a.scheme.calls, func(call *logic.Term) bool { return !call.Fn.Evident() }) {
		return nil
	}
	seeds, descents := a.recursiveCalls()
	for _, seed := range seeds {
		if c, ok := a.candidate(seed, descents, nil); ok && slices.ContainsFunc(c.args, func(t *logic.Term) bool { return t.Branches }) {
			literals = append(literals, a.hypothesis(c))
		}
	}
	return literals
}

func (a *attempt) hypothesis(c candidate) rewrite.Literal {
	return rewrite.Literal{
		Term:   a.w.Subst(a.self.step.Formula, a.self.vars, c.args),
		Why:    rewrite.Join(c.lower, rewrite.Because(check.Fact{Rule: check.Hypothesis, Args: c.args})),
		Source: rewrite.FromHypothesis,
	}
}

// candidate completes b with the variables' own values, and reports whether
// the hypothesis may be assumed there.
func (a *attempt) candidate(b binding, descents map[*logic.Term]*rewrite.Why, calls []*logic.Term) (candidate, bool) {
	w, self := a.w, a.self
	c := candidate{args: slices.Clone(b)}
	for i, t := range b {
		if t == nil {
			c.args[i], _ = a.rules.Normal(self.vars[i])
		}
	}
	next := w.SubstAll(a.scheme.measure, self.vars, c.args)
	var same *rewrite.Why
	c.measure, same = a.identify(next)
	if descent, ok := descents[c.measure]; ok {
		c.lower = rewrite.Join(same, descent)
	} else {
		var lower *logic.Term
		lower, c.lower = a.rules.Normal(check.Lower(w, next, a.scheme.measure))
		if lower != w.True {
			return c, false
		}
	}
	a.meter.Spend(8 * len(self.triggers))
	for _, trigger := range self.triggers {
		if slices.Contains(calls, w.Subst(trigger, self.vars, c.args)) {
			c.score += int(trigger.Size)
			c.central = c.central || slices.Contains(self.outer, trigger) && 2*trigger.Size > self.triggers[0].Size
		}
	}
	return c, true
}

// identify returns one term for the normal forms of a measure's components.
func (a *attempt) identify(measure []*logic.Term) (key *logic.Term, why *rewrite.Why) {
	var parts []*logic.Term
	for _, m := range measure {
		part, because := a.rules.Normal(m)
		parts, why = append(parts, part), rewrite.Join(why, because)
	}
	return a.w.Add(parts...), why
}

// recursiveCalls returns a binding for each recursive call that the scheme's
// calls make in this branch. descents says why a measure, by its identity, is lower.
func (a *attempt) recursiveCalls() (seeds []binding, descents map[*logic.Term]*rewrite.Why) {
	descents = map[*logic.Term]*rewrite.Why{}
	for _, call := range a.scheme.calls {
		f, rec := call.Fn, a.rules.Recursion(call.Fn)
		at := func(t *logic.Term) *logic.Term { return a.w.Subst(t, f.Params, call.Args) }
		for i, site := range f.Sites {
			guard := site.Guard
			if rec != nil {
				guard = a.w.And(rec.Step.Formula, guard)
			}
			made, why := a.rules.Normal(at(guard))
			if made != a.w.True || site.Elements != nil {
				continue
			}
			b := make(binding, len(a.self.vars))
			for j, arg := range call.Args {
				if !ownVariables(f, site.Args[j]) {
					continue
				}
				next, _ := a.rules.Normal(at(site.Args[j]))
				if wider := slices.Clone(b); rewrite.Match(a.w, arg, next, a.self.vars, wider) {
					b = wider
				}
			}
			seeds = addBinding(seeds, b)
			if rec != nil && rec.Descents != nil {
				next := a.w.SubstAll(a.w.SubstAll(rec.Step.Measure, f.Params, site.Args), f.Params, call.Args)
				key, same := a.identify(next)
				descent := rec.Descents[i]
				descents[key] = rewrite.Join(why, same, cite(descent, a.w.SubstAll(descent.Vars(), f.Params, call.Args)))
			}
		}
	}
	return seeds, descents
}

// subterms returns a binding for each part of a measured variable's value.
func (a *attempt) subterms() []binding {
	var seeds []binding
	for _, v := range logic.Vars(a.scheme.measure...) {
		value, _ := a.rules.Normal(v)
		logic.Walk(value, func(part *logic.Term) bool {
			if part != value && part.Sort == v.Sort && !part.Ground {
				b := make(binding, len(a.self.vars))
				b[slices.Index(a.self.vars, v)] = part
				seeds = append(seeds, b)
			}
			return part.Op == logic.Ctor
		})
	}
	return seeds
}
