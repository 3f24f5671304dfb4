package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/discover"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Guidance is what a Prover is told besides its goal and its lemmas.
type Guidance struct {
	// Hidden, if set, picks the functions that are never unfolded.
	Hidden func(*logic.Func) bool
	// Recursion, if set, returns a termination argument for a function. If settled,
	// the Prover looks for no other.
	Recursion func(*logic.Func) (rec *rewrite.Recursion, settled bool)
	// Fuel, if set, has each stuck case put to the solver with its calls unfolded so often.
	Fuel int
	// Modular has it reason from the laws of a program's parts before it opens them.
	Modular bool
	// Effects are those of the goal. A proof also rules out their hazards, if that is easy.
	Effects logic.Effects
}

// Guide must come before any search.
func (p *Prover) Guide(g Guidance) {
	p.guidance = g
	p.reset()
}

// Cited returns the argument that rests on a theorem that f ends. Where the
// theorem's tree is about this instance of f, its measure can serve in inductions.
func Cited(w *logic.World, f *logic.Func, tree *check.Wire) *rewrite.Recursion {
	rec := &rewrite.Recursion{Step: &check.Step{
		Formula: w.True, Terminates: f, Facts: []*check.Fact{{Rule: check.Known, Claim: claim.Terminates(f.ID)}},
	}}
	if tree == nil {
		return rec
	}
	steps, _ := check.Decode(w, tree) // it has been checked
	if i := slices.IndexFunc(steps, func(s *check.Step) bool { return s.Terminates == f }); i >= 0 && !steps[i].Uses(check.Known) {
		rec.Step.Measure, rec.Descents = steps[i].Measure, Recorded(w, steps[i]).Descents
	}
	return rec
}

// Recorded returns the argument that a termination step makes.
func Recorded(w *logic.World, s *check.Step) *rewrite.Recursion {
	rec := &rewrite.Recursion{Step: s}
	for _, site := range s.Terminates.Sites {
		rec.Descents = append(rec.Descents, &check.Step{Formula: check.Descends(w, s.Terminates, s.Formula, s.Measure, site), Facts: s.Facts})
	}
	return rec
}

// Terminate looks for an argument for f, a function of the goal, with about the
// given amount of work. It returns the steps, of which the last is about f, or nil.
func (p *Prover) Terminate(f *logic.Func, amount int64) []*check.Step {
	p.prepare(p.meter.Used() + amount)
	if rec := p.rules.Recursion(f); rec != nil {
		return p.assemble(rec.Step)
	}
	return nil
}

// Simplify proves the goal by cases and rewriting alone, or returns nil.
func (p *Prover) Simplify(effort int) []*check.Step {
	p.prepare(p.meter.Used())
	if why, ok, _ := p.refutation(effort, rewrite.Literal{Term: p.w.Not(p.goal)}); ok {
		return p.assemble(&check.Step{Formula: p.goal, Facts: why.Facts()})
	}
	return nil
}

// Expand proves the goal with one question to the solver, or returns nil.
func (p *Prover) Expand(fuel int) []*check.Step {
	p.prepare(p.meter.Used())
	var why *rewrite.Why
	ok := false
	p.meter.Within(8*attemptSteps, func() { why, ok = p.byExpansion(p.goal, fuel, fewRounds) })
	if !ok {
		return nil
	}
	return p.assemble(&check.Step{Formula: p.goal, Facts: why.Facts()})
}

// refutation makes one attempt with no induction.
func (p *Prover) refutation(effort int, literals ...rewrite.Literal) (why *rewrite.Why, ok bool, cases []stuck) {
	a := &attempt{Prover: p, self: newLemma(&check.Step{Formula: p.goal}, p.w.True), effort: effort, nodes: effort * attemptNodes}
	p.meter.Within(int64(effort)*attemptSteps, func() { why, ok = a.refute(branch{literals: literals}) })
	return why, ok, a.stuck
}

// Stuck returns the first case that simplification leaves of showing conclusion from
// premises: what is known there, and the formulas of which one is left to show.
func (p *Prover) Stuck(premises []*logic.Term, conclusion *logic.Term) (known, left []*logic.Term) {
	p.prepare(p.meter.Used())
	literals := []rewrite.Literal{{Term: p.w.Not(conclusion)}}
	for _, t := range premises {
		literals = append(literals, rewrite.Literal{Term: t, Source: rewrite.FromHypothesis})
	}
	_, _, stuck := p.refutation(1, literals...)
	if len(stuck) == 0 {
		return nil, nil
	}
	for _, l := range stuck[0].literals {
		if l.Source == rewrite.FromGoal && !l.Binds() {
			left = append(left, p.w.Not(l.Term))
		} else if l.Source != rewrite.FromLemma {
			known = append(known, l.Term)
		}
	}
	return known, left
}

// Missing returns a conjecture that [Prover.Prove] has tested and could not prove,
// and from which the goal follows, or nil. left is what simplifying leaves to show.
func (p *Prover) Missing(left *logic.Term, amount int64) *logic.Term {
	g := p.agendas[p.goal]
	if g == nil {
		return nil
	}
	known := slices.Clone(p.assumed)
	for _, l := range p.lemmas {
		known = append(known, l.step)
	}
	// One that only says the stuck goal again is no news.
	same := discover.Canonical(p.w, left)
	guesses := slices.DeleteFunc(slices.Clone(g.order), func(t *task) bool {
		return t.closed || t.formula.Size >= p.goal.Size+left.Size || t.formula == same
	})
	slices.SortStableFunc(guesses, func(a, b *task) int { return int(a.formula.Size - b.formula.Size) })
	until := p.meter.Used() + amount
	for _, t := range guesses {
		if p.meter.Used() > until || p.meter.Spent() {
			break
		}
		with := New(p.w, p.meter, p.goal, append(slices.Clip(known), &check.Step{Formula: t.formula}), func(string) bool { return false })
		with.Guide(Guidance{Hidden: p.guidance.Hidden, Recursion: p.guidance.Recursion})
		if with.Simplify(1) != nil && p.machine.Refute(logic.Claim{Vars: logic.Vars(t.formula), Body: t.formula}, amount/16) == nil {
			return t.formula
		}
	}
	return nil
}
