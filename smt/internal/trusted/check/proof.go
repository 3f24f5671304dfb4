// Package check turns a proof of the extended tier into obligations for the
// solver. It is trusted; whatever found the proof is not.
//
// A proof is a list of steps, each of which may cite only those before it, so
// there is no cycle. A step has a formula and some facts. Its obligation is that
// the facts, which are free of quantifiers, imply the formula. The solver does
// all case analysis and equational reasoning, so the rules are only the ways of
// obtaining a fact: see [Rule].
//
// The rules are sound for one reason: a theorem holds however the calls that never
// return, and the divisions by zero, are given values. So any theorem can serve any
// other proof, and a function has no equation until a step shows that it terminates.
//
// A generic claim is proven at Int. A generic term can only compare the values of a
// type variable, so numbering the values of another type turns an evaluation there
// into one at Int with the same result. That needs values that can be numbered, which
// functions are not, and a proof that every function in the claim is total.
package check

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Step establishes one lemma, or one function's equation.
type Step struct {
	// Formula holds for all values of its variables. In a termination step it
	// is instead the domain: a condition on the parameters of Terminates.
	Formula *logic.Term
	// Terminates, if set, is a function whose every recursive call from the
	// domain stays in the domain and lowers Measure. Its equation then holds there.
	Terminates *logic.Func
	// Measure is a lexicographic tuple of integers.
	Measure []*logic.Term
	Facts   []*Fact
}

// A Rule is a way to obtain a fact.
type Rule string

// The rules.
const (
	// Unfold equates the call Term with the callee's body.
	Unfold Rule = "unfold"
	// Lemma is an instance of an earlier step.
	Lemma Rule = "lemma"
	// Hypothesis is an instance of the step's own formula, on condition that
	// the instance has a lower measure.
	Hypothesis Rule = "hypothesis"
	// Known is a claim that is proven already, as it stands at the types given.
	Known Rule = "known"
	// Arithmetic is Term, which gets an obligation of its own. Only there does
	// the solver see what products and quotients mean, since they slow it down.
	Arithmetic Rule = "arithmetic"
	// Real is Arithmetic for a polynomial Term, with its integers relaxed to reals.
	Real Rule = "real"
	// Commute equates Term, a sum or a product of floats, with the one in the other order.
	Commute Rule = "commute"
	// Elements states nothing. It lets a termination step assume [logic.World.Smaller].
	Elements Rule = "elements"
)

// A Fact is one use of a rule.
type Fact struct {
	Rule Rule
	Term *logic.Term // for Unfold, Arithmetic, Real and Commute
	Step *Step       // for Lemma
	// Claim and Types are for Known.
	Claim claim.Key
	Types []*logic.Sort
	// Args replace the [Step.Vars], for Lemma and Hypothesis.
	Args []*logic.Term
}

// Vars returns the variables over which s is quantified.
func (s *Step) Vars() []*logic.Term {
	return logic.Vars(append([]*logic.Term{s.Formula}, s.Measure...)...)
}

// Uses reports whether some fact of s comes from a rule.
func (s *Step) Uses(rule Rule) bool {
	return slices.ContainsFunc(s.Facts, func(f *Fact) bool { return f.Rule == rule })
}

// Lower claims that the tuple next is below now: some component falls from a
// value that is not negative, and none before it rises. No chain of such falls
// is infinite. With no component it is false.
func Lower(w *logic.World, next, now []*logic.Term) *logic.Term {
	if len(now) == 0 {
		return w.False
	}
	falls := w.And(w.Less(next[0], now[0]), w.Le(w.Integer(0), now[0]))
	if len(now) == 1 {
		return falls
	}
	return w.Or(falls, w.And(w.Le(next[0], now[0]), Lower(w, next[1:], now[1:])))
}

// Descends is what a termination step must show at one recursive call of f.
func Descends(w *logic.World, f *logic.Func, domain *logic.Term, measure []*logic.Term, site logic.Site) *logic.Term {
	return w.Implies(w.And(domain, site.Guard), w.And(
		w.Subst(domain, f.Params, site.Args),
		Lower(w, w.SubstAll(measure, f.Params, site.Args), measure)))
}
