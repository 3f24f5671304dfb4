package guide

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// callees returns funcs and all that they call, each after its own callees.
func callees(funcs []*logic.Func) (order []*logic.Func) {
	seen := map[*logic.Func]bool{}
	var visit func([]*logic.Func)
	visit = func(funcs []*logic.Func) {
		for _, f := range funcs {
			if !seen[f] {
				seen[f] = true
				visit(f.Callees)
				order = append(order, f)
			}
		}
	}
	visit(funcs)
	return order
}

// admit gives the functions of t their equations, where it can.
func (p *proof) admit(t *logic.Term) { p.admitAll(logic.Funcs(t)) }

func (p *proof) admitAll(funcs []*logic.Func) {
	for _, f := range callees(funcs) {
		if _, tried := p.recursions[f]; !tried && !f.Evident() {
			p.recursions[f] = p.terminate(f)
		}
	}
}

// domain returns where f has its equation, or nil if nowhere.
func (p *proof) domain(f *logic.Func) *logic.Term {
	if f.Evident() {
		return p.w.True
	}
	if rec := p.recursions[f]; rec != nil {
		return rec.Step.Formula
	}
	return nil
}

// terminate cites the theorem that f ends, or else looks for an argument.
func (p *proof) terminate(f *logic.Func) *rewrite.Recursion {
	if t := p.ledger.Lookup(claim.Terminates(f.ID)); t != nil {
		rec := search.Cited(p.w, f, t.Certificate().Tree)
		p.add(rec.Step)
		return rec
	}
	call := p.w.Call(f, f.Params...)
	goal := p.w.Eq(call, call)
	known := search.Relevant(p.w, p.ledger.Claims(), goal, nil, p.ambient)
	question := p.question(goal, known)
	question[0] ^= byte(p.Effort) // a failure is remembered too, and more effort might do
	steps, asked := p.recall(question)
	if !asked {
		p.questions = p.budget.questions
		prover := search.New(p.w, p.meter, goal, known, p.unsat)
		prover.Guide(search.Guidance{Recursion: func(g *logic.Func) (*rewrite.Recursion, bool) { return p.recursions[g], g != f }})
		steps = prover.Terminate(f, p.budget.step)
		p.remember(question, steps)
	}
	if steps == nil {
		return nil
	}
	last := steps[len(steps)-1]
	p.add(append(lemmasOf(steps), last)...)
	return search.Recorded(p.w, last)
}

// lemmasOf leaves out the termination steps, of which a proof has its own.
func lemmasOf(steps []*check.Step) []*check.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *check.Step) bool { return s.Terminates != nil })
}

func (p *proof) terminatesHint(f *logic.Func) string {
	return "add (terminates " + p.printer().function(f) + " (decreases ...))"
}
