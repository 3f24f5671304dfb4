package search

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Known is a theorem at some types: a step that cites it and states its formula.
type Known = *check.Step

// Instances returns a claim at each list of types that makes a generic function
// which it mentions one of funcs. One that has no translation is merely no help.
func Instances(w *logic.World, claims *claim.Index, key claim.Key, funcs []*logic.Func) (all []Known) {
	stated, err := claims.Claim(key)
	if err != nil {
		return nil
	}
	for _, types := range typings(stated, funcs) {
		if instance, err := check.Instantiate(w, claims, key, types); err == nil {
			all = append(all, &check.Step{Formula: instance.Body, Facts: []*check.Fact{{Rule: check.Known, Claim: key, Types: types}}})
		}
	}
	return all
}

func typings(stated claim.Claim, funcs []*logic.Func) [][]*logic.Sort {
	const maxTypings = 32
	all := [][]*logic.Sort{make([]*logic.Sort, stated.TypeVars)}
	o1.Inspect(stated.Body, func(t o1.Term) bool {
		ref, ok := t.(*o1.Ref)
		for i, n := 0, len(all); ok && i < n; i++ {
			for _, f := range funcs {
				wider := slices.Clone(all[i])
				if f.ID == ref.ID && len(all) < maxTypings && matchTypes(ref.TypeArgs, f.TypeArgs, wider) &&
					!slices.ContainsFunc(all, func(other []*logic.Sort) bool { return slices.Equal(other, wider) }) {
					all = append(all, wider)
				}
			}
		}
		return stated.TypeVars > 0
	})
	return slices.DeleteFunc(all, func(types []*logic.Sort) bool { return slices.Contains(types, nil) })
}

// matchTypes extends found so that patterns may become sorts.
func matchTypes(patterns []o1.Type, sorts, found []*logic.Sort) bool {
	return slices.EqualFunc(patterns, sorts, func(pattern o1.Type, s *logic.Sort) bool {
		v, isVar := pattern.(o1.TypeVar)
		if !isVar {
			return matchTypes(o1.TypeChildren(pattern), s.Args, found) && o1.EqualTypes(o1.RebuildType(pattern, logic.Types(s.Args)), s.Type)
		}
		if found[v] == nil {
			found[v] = s
		}
		return found[v] == s
	})
}

// Relevant returns the instances of hints, and of those lemmas that can bear on a
// goal. A lemma about functions that the goal lacks may still connect two that it
// has, so a few of those are kept, with what is known of the functions between.
func Relevant(w *logic.World, claims *claim.Index, goal *logic.Term, hints, lemmas []claim.Key) []Known {
	return relevant(w, claims, goal, hints, lemmas, 32)
}

// Near is [Relevant] with no lemma about a function that the goal lacks.
func Near(w *logic.World, claims *claim.Index, goal *logic.Term, hints, lemmas []claim.Key) []Known {
	return relevant(w, claims, goal, hints, lemmas, 0)
}

func relevant(w *logic.World, claims *claim.Index, goal *logic.Term, hints, lemmas []claim.Key, maxForeign int) (known []Known) {
	const rounds = 2
	own, reached, foreign := logic.Funcs(goal), logic.Funcs(goal), 0
	taken := map[*logic.Term]bool{}
	take := func(key claim.Key, funcs []*logic.Func, hinted bool) {
		for _, k := range Instances(w, claims, key, funcs) {
			strangers := slices.DeleteFunc(logic.Funcs(k.Formula), func(f *logic.Func) bool { return f.Kind != logic.Defined || slices.Contains(own, f) })
			if taken[k.Formula] || len(strangers) > 0 && !hinted && foreign == maxForeign {
				continue
			}
			if len(strangers) > 0 && !hinted {
				foreign++
			}
			known, reached, taken[k.Formula] = append(known, k), append(reached, strangers...), true
		}
	}
	for round := range rounds {
		funcs, ids := slices.Clone(reached), map[o1.ID]bool{}
		if round > 0 && len(funcs) == len(own) {
			break
		}
		for _, f := range funcs {
			ids[f.ID] = f.Kind == logic.Defined
		}
		for _, key := range hints {
			take(key, funcs, true)
		}
		for _, key := range lemmas {
			if mentions(claims, key, ids) {
				take(key, funcs, false)
			}
		}
	}
	return known
}

// mentions reports whether a claim calls one of some functions, or no function at all.
func mentions(claims *claim.Index, key claim.Key, ids map[o1.ID]bool) bool {
	stated, err := claims.Claim(key)
	if err != nil {
		return false
	}
	calls, found := false, false
	o1.Inspect(stated.Body, func(t o1.Term) bool {
		if ref, ok := t.(*o1.Ref); ok {
			calls, found = true, found || ids[ref.ID]
		}
		return !found
	})
	return found || !calls
}

// learnKnown starts to use the theorems whose functions in the goal are all ready.
func (p *Prover) learnKnown(ready func(*logic.Func) bool) {
	p.known = slices.DeleteFunc(p.known, func(s Known) bool {
		if p.meter.Spent() || slices.ContainsFunc(logic.Funcs(s.Formula), func(f *logic.Func) bool { return f.Body != nil && !p.foreign[f] && !ready(f) }) {
			return false
		}
		p.learn(s)
		return true
	})
}

func formulas(known []Known) (all []*logic.Term) {
	for _, k := range known {
		all = append(all, k.Formula)
	}
	return all
}

func foreignFuncs(goal *logic.Term, known []Known) map[*logic.Func]bool {
	foreign := map[*logic.Func]bool{}
	for _, f := range logic.Funcs(append([]*logic.Term{goal}, formulas(known)...)...)[len(logic.Funcs(goal)):] {
		foreign[f] = len(f.Sites) > 0
	}
	return foreign
}

// strays reports whether a rule would rewrite the goal's terms into ones about
// functions that it lacks.
func (p *Prover) strays(rule *rewrite.Rule) bool {
	foreign := func(t *logic.Term) bool { return p.foreign[t.Fn] }
	return logic.Any(rule.To, foreign) && !logic.Any(rule.From, foreign)
}

// learnInstances specialises the known theorems to the goal's own calls, where rewriting
// inside a call would leave nothing for them to match.
func (p *Prover) learnInstances() {
	const maxInstances = 8
	w, learnt := p.w, 0
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && p.rules.Inlined(t.Fn) }, p.goal) {
		var args []*logic.Term
		for _, arg := range call.Args {
			args = append(args, p.rules.Plain(arg))
		}
		if w.Subst(p.rules.Plain(w.Call(call.Fn, call.Fn.Params...)), call.Fn.Params, args) == p.rules.Plain(call) || !logic.Any(p.rules.Plain(call), isCall) {
			continue
		}
		for _, known := range p.assumed {
			vars := known.Vars()
			for _, pattern := range logic.Collect(call.SameHead, known.Formula) {
				instance := make(binding, len(vars))
				if learnt == maxInstances || !rewrite.Match(w, pattern, call, vars, instance) {
					continue
				}
				for i, v := range vars {
					if instance[i] == nil {
						instance[i] = w.Var(caseVariables/4+i, v.Sort)
					}
				}
				p.learn(&check.Step{Formula: w.Subst(known.Formula, vars, instance), Facts: cite(known, instance).Facts()})
				learnt++
			}
		}
	}
}
