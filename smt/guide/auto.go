package guide

import (
	"errors"
	"slices"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// A budget is the work that an effort allows for one obligation.
type budget struct {
	step, bare int64  // steps of search: for a step, and for a claim that the author gave no cases
	rlimit     uint64 // for each question to the solver
	questions  int    // of those, how many may go unanswered
}

var budgets = map[smt.Effort]budget{
	smt.Quick:  {step: 2e6, bare: 8e6, rlimit: 500_000, questions: 3},
	smt.Normal: {step: 6e6, bare: 25e6, rlimit: 2_000_000, questions: 6},
	smt.Full:   {step: 200e6, bare: 1200e6, rlimit: 20_000_000, questions: 30},
}

// auto proves an obligation and returns its step, or says what is in the way.
//
// It first tries with no more than the author gave, so that other lemmas can
// neither slow nor spoil such a proof.
func (p *proof) auto(o *obligation) (*check.Step, *Failure) {
	formula := o.formula(p.w)
	p.admit(formula)
	given := search.Relevant(p.w, p.ledger.Claims(), formula, o.hints, nil)
	question := p.question(formula, nil)
	steps, _ := p.recall(question)
	if steps != nil {
		return p.take(steps), nil
	}
	p.questions = p.budget.questions
	alone := p.prover(o, given, search.Guidance{})
	offered := p.offered(o)
	helped, thorough := p.prover(o, offered, search.Guidance{}), p.prover(o, offered, search.Guidance{Fuel: 1})
	closest := search.Near(p.w, p.ledger.Claims(), formula, o.hints, p.ambient)
	near := p.prover(o, closest, search.Guidance{})
	amount := p.amount
	machine, claim := trial.NewMachine(p.w, p.meter, formula), logic.Claim{Vars: logic.Vars(formula), Body: formula}
	slices.SortFunc(claim.Vars, func(a, b *logic.Term) int { return int(a.N - b.N) })
	var breaks *trial.Input
	for _, try := range []func(){
		func() { steps = alone.Simplify(1) },
		func() { steps = helped.Simplify(1) },
		func() { breaks = machine.Refute(claim, 100_000) },
		func() { steps = alone.Expand(1) },
		func() { steps = near.Prove(amount / 8) },
		func() { steps = helped.Expand(2) },
		func() { steps = helped.Prove(amount / 8) },
		func() { steps = thorough.Simplify(8) },
		func() { steps = near.Prove(amount) },
	} {
		try()
		if steps != nil {
			p.remember(question, steps)
			return p.take(steps), nil
		}
		if breaks != nil || p.err != nil || p.ctx.Err() != nil {
			break
		}
	}
	if p.err != nil || p.ctx.Err() != nil {
		return nil, nil
	}
	// A new search, as the lemmas that the others found are in no words of the author's.
	failure, left := p.stuck(o, p.prover(o, closest, search.Guidance{}))
	if breaks != nil {
		failure.Values = p.values(breaks.Vars, machine.Literals(claim, breaks))
	} else if missing := near.Missing(left, amount/4); missing != nil {
		failure.Lemma = p.printer().lemma(missing)
	}
	return nil, failure
}

// offered returns all that may bear on an obligation. That a measure falls often
// follows from the termination of some function in the claim.
func (p *proof) offered(o *obligation) []search.Known {
	known := search.Relevant(p.w, p.ledger.Claims(), o.formula(p.w), o.hints, p.ambient)
	for _, f := range logic.Funcs(p.goal.Body) {
		if rec := p.recursions[f]; rec != nil && o.descent {
			known = append(known, rec.Descents...)
		}
	}
	return known
}

func (p *proof) take(steps []*check.Step) *check.Step {
	p.add(lemmasOf(steps)...)
	return steps[len(steps)-1]
}

// prover returns a search for an obligation, which looks for no termination argument.
func (p *proof) prover(o *obligation, known []search.Known, guidance search.Guidance) *search.Prover {
	prover := search.New(p.w, p.meter, o.formula(p.w), known, p.unsat)
	guidance.Hidden = o.hides
	guidance.Recursion = func(f *logic.Func) (*rewrite.Recursion, bool) { return p.recursions[f], true }
	prover.Guide(guidance)
	return prover
}

// unsat puts one of the search's questions to the solver, unless too many have gone
// unanswered.
func (p *proof) unsat(script string) bool {
	const questionSteps = 50_000 // about what the search could do meanwhile
	if p.questions <= 0 || p.err != nil {
		return false
	}
	attempt := smt.Bounded(script, p.budget.rlimit)
	answer, err := p.solver.Solve(p.ctx, attempt)
	j := smt.Judge(attempt, answer)
	p.meter.Spend(questionSteps)
	switch {
	case errors.Is(err, smt.ErrOverran):
		p.questions--
	case err != nil:
		p.fail(&theorem.AbortedError{Err: err})
	case j.Finding != smt.Sat && j.Finding != smt.Unsat:
		p.questions--
	}
	return err == nil && j.Finding == smt.Unsat
}
