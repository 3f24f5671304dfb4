// Package search looks for inductive proofs. It is not trusted: what it finds
// goes to package check.
//
// An attempt on one conjecture tries each induction that its calls suggest. It
// splits cases, simplifies, and uses hypotheses and lemmas, but proves no new
// lemma. Where it sticks, package discover guesses some. An agenda then always
// works on the cheapest guess that could help the goal, and returns to a
// conjecture whenever one of its guesses is proven.
package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
)

// A Prover searches for the proof of one goal.
type Prover struct {
	w     *logic.World
	meter *work.Meter
	goal  *logic.Term

	// unsat asks the solver about a script.
	unsat   func(script string) bool
	answers map[*logic.Term]check.Rule // by skeleton; empty if it failed

	guidance Guidance
	assumed  []Known
	foreign  map[*logic.Func]bool // the recursive functions that only lemmas mention
	knowledge
}

// knowledge is what a Prover has found out so far.
type knowledge struct {
	rules   *rewrite.Rewriter
	machine *trial.Machine
	// provisional says that a termination argument was given up for lack of work.
	provisional bool
	prepared    bool

	known   []Known // those that are not yet in use
	lemmas  []*lemma
	proven  map[*logic.Term]*check.Step
	agendas map[*logic.Term]*agenda
	sized   map[*logic.Sort]bool // the sorts on whose sizes some lemma depends
	learnt  int                  // lemmas so far, those since replaced included

	// fields and origins map between a selector and the variable that names
	// its value in a case.
	fields, origins map[*logic.Term]*logic.Term
	counters        map[*logic.Constructor]*logic.Func // see occurrences
}

// New returns a Prover for goal, which may assume the known properties. It calls
// unsat only for arithmetic that it cannot decide and has tested.
func New(w *logic.World, meter *work.Meter, goal *logic.Term, known []Known, unsat func(script string) bool) *Prover {
	p := &Prover{w: w, meter: meter, goal: goal, assumed: known, unsat: unsat, answers: map[*logic.Term]check.Rule{}}
	p.foreign = foreignFuncs(goal, known)
	p.reset()
	return p
}

// reset forgets everything but the known properties.
func (p *Prover) reset() {
	p.knowledge = knowledge{
		rules: rewrite.New(p.w, p.meter), machine: trial.NewMachine(p.w, p.meter, p.goal),
		proven:  map[*logic.Term]*check.Step{},
		agendas: map[*logic.Term]*agenda{}, sized: map[*logic.Sort]bool{},
		fields: map[*logic.Term]*logic.Term{}, origins: map[*logic.Term]*logic.Term{},
		counters: map[*logic.Constructor]*logic.Func{},
	}
	p.known = slices.Clone(p.assumed)
	p.rules.Hide(p.guidance.Hidden)
	if p.guidance.Modular {
		p.rules.Close(parts(p.goal, p.assumed))
	}
}

// Prove searches for about the given amount of work, and returns the steps of a
// proof, or nil. A later call carries on from where this one stopped, unless
// more work might give some function a better equation.
func (p *Prover) Prove(amount int64) []*check.Step {
	if p.provisional {
		p.reset()
	}
	until := p.meter.Used() + amount
	p.prepare(until)
	if last := p.solve(p.goal, until); last != nil {
		return p.assemble(last)
	}
	return nil
}

// prepare gives the goal's functions their equations, and learns the known theorems.
func (p *Prover) prepare(until int64) {
	if p.prepared {
		return
	}
	p.prepared = true
	funcs := logic.Funcs(p.goal)
	open := slices.DeleteFunc(slices.Clone(funcs), func(f *logic.Func) bool {
		if f.Evident() || p.guidance.Recursion == nil {
			return f.Evident()
		}
		rec, settled := p.guidance.Recursion(f)
		if rec != nil {
			p.rules.Admit(rec)
		}
		return settled
	})
	p.machine.Enrich(logic.Funcs(append(formulas(p.assumed), p.goal)...))
	p.learnKnown(p.rules.HasEquation)
	p.learnInjectivity(funcs)
	for _, f := range open {
		p.terminate(f, p.share(until))
		p.learnKnown(p.rules.HasEquation)
	}
	p.learnKnown(func(*logic.Func) bool { return true })
	p.learnEmptyCases()
	p.learnInstances()
}

// share returns the meter's reading after most of the work that is left before until.
func (p *Prover) share(until int64) int64 { return until - (until-p.meter.Used())/4 }

// learnInjectivity proves, for each unary number sort in use, that its values
// are known by their sizes.
func (p *Prover) learnInjectivity(funcs []*logic.Func) {
	for _, f := range funcs {
		for _, s := range append(f.Operands(), f.Result) {
			if !trial.Peano(s) {
				continue
			}
			w, a, b := p.w, p.w.Var(0, s), p.w.Var(1, s)
			formula := w.Implies(w.Eq(w.SizeOf(a), w.SizeOf(b)), w.Eq(a, b))
			if p.proven[formula] == nil {
				p.proven[formula] = p.attempt(formula, 1).step
				p.rules.Injective(s, p.proven[formula])
			}
		}
	}
}

// caseVariables starts the numbers of the variables that cases introduce.
const caseVariables = 1 << 20

// field returns the variable that stands for a field of t in the case of c.
func (p *Prover) field(c *logic.Constructor, i int, t *logic.Term) *logic.Term {
	return p.name(p.w.Sel(c, i, t))
}

// name returns the variable that stands for a term in a case.
func (p *Prover) name(t *logic.Term) *logic.Term {
	if p.fields[t] == nil {
		v := p.w.Var(caseVariables+len(p.fields), t.Sort)
		p.fields[t], p.origins[v] = v, t
	}
	return p.fields[t]
}

// built returns the value of t in the case of c.
func (p *Prover) built(c *logic.Constructor, t *logic.Term) *logic.Term {
	fields := make([]*logic.Term, len(c.Fields))
	for i := range fields {
		fields[i] = p.field(c, i, t)
	}
	return p.w.Ctor(c, fields...)
}
