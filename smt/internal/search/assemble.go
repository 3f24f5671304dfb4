package search

import (
	"fmt"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// assemble lists last after the steps on which it rests.
func (p *Prover) assemble(last *check.Step) []*check.Step {
	var steps []*check.Step
	done := map[*check.Step]bool{}
	var add func(s *check.Step)
	needs := func(f *logic.Func) {
		if rec := p.rules.Recursion(f); rec != nil {
			add(rec.Step)
		}
	}
	add = func(s *check.Step) {
		if done[s] {
			return
		}
		done[s] = true
		s.Facts = p.tidy(s.Facts, p.resolve)
		for _, fact := range s.Facts {
			switch fact.Rule {
			case check.Lemma:
				add(fact.Step)
			case check.Unfold:
				f, _ := logic.Callee(fact.Term)
				needs(f)
			}
		}
		steps = append(steps, s)
	}
	// Every termination argument is worth keeping, for what it shows total.
	for _, f := range logic.Funcs(last.Formula) {
		needs(f)
	}
	for _, s := range p.safety(p.guidance.Effects) {
		if s != last {
			add(s)
		}
	}
	add(last)
	return steps
}

// tidy restates facts without the variables that cases introduced, so that the
// checker needs no rule for cases. It drops repeats, and joins the identities
// between polynomials into one.
func (p *Prover) tidy(facts []*check.Fact, resolve func(*logic.Term) *logic.Term) []*check.Fact {
	var tidied []*check.Fact
	var identities []*logic.Term
	seen := map[string]bool{}
	for _, raw := range facts {
		f := *raw
		f.Args = slices.Clone(f.Args)
		if f.Term != nil {
			f.Term = resolve(f.Term)
		}
		key := fmt.Sprintf("%s %p %p %v %v", f.Rule, f.Term, f.Step, f.Claim, f.Types)
		for i, a := range f.Args {
			f.Args[i] = resolve(a)
			key += fmt.Sprint(" ", f.Args[i].ID)
		}
		switch {
		case seen[key]:
		case f.Rule == check.Real && f.Term.Op == logic.Eq && check.Polynomial(check.Skeleton(p.w, f.Term)):
			identities = append(identities, f.Term)
		case f.Rule == check.Real && f.Term.Op == logic.Eq:
			tidied = append(tidied, &check.Fact{Rule: check.Arithmetic, Term: f.Term})
		default:
			tidied = append(tidied, &f)
		}
		seen[key] = true
	}
	if len(identities) > 0 {
		tidied = append(tidied, &check.Fact{Rule: check.Real, Term: p.w.And(identities...)})
	}
	return tidied
}

func (p *Prover) resolve(t *logic.Term) *logic.Term {
	return p.w.Map(t, func(u *logic.Term) *logic.Term {
		if selector := p.origins[u]; selector != nil {
			return p.resolve(selector)
		}
		return nil
	})
}
